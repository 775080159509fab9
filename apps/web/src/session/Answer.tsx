import { Mark } from './citations.tsx';
import { type Inline, parseAnswer } from './parseAnswer.ts';

/** An answer of more characters is set smaller. */
const LONG_ANSWER = 600;

function marked(content: Inline[]) {
  return content.map((part, index) => (typeof part === 'number' ? <Mark key={index} index={part} /> : part));
}

export function Answer({ text, report }: { text: string; report: boolean }) {
  return (
    <section class={text.length > LONG_ANSWER ? 'answer long' : 'answer'} aria-label="Answer">
      {parseAnswer(text, report).map((block, index) => {
        if (block.kind === 'list') {
          return (
            <ul key={index} dir="auto">
              {block.items.map((item, position) => (
                <li key={position}>{marked(item)}</li>
              ))}
            </ul>
          );
        }
        const Tag = block.kind === 'heading' ? 'h2' : 'p';
        return (
          <Tag key={index} dir="auto">
            {marked(block.content)}
          </Tag>
        );
      })}
    </section>
  );
}

/** An answer in one line, with marks that are only shown. */
export function AnswerLine({ text, report }: { text: string; report: boolean }) {
  const parts = parseAnswer(text, report)
    .flatMap((block) => (block.kind === 'list' ? block.items : [block.content]))
    .flatMap((content) => [...content, ' ']);
  return <>{parts.map((part, index) => (typeof part === 'number' ? <sup key={index}>{part}</sup> : part))}</>;
}
