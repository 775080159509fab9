import { type Block, type Inline, parseAnswer } from '@footnote/contract/render';
import { Scroller } from '../ui/Scroller.tsx';
import { Marks } from '../ui/Value.tsx';
import { Mark } from './citations.tsx';

/** An answer of more characters is set smaller. */
const LONG_ANSWER = 600;

function marked(content: Inline[]) {
  return content.map((part, index) => (typeof part === 'number' ? <Mark key={index} index={part} /> : part));
}

const bare = (text: string) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

/** The short answer as a headline. If the text opens with just that, it moves up with its marks. */
function withHeadline(blocks: Block[], shortAnswer: string): [Inline[], Block[]] {
  const [first, ...others] = blocks;
  if (first?.kind !== 'paragraph' || bare(String(first.content[0])) !== bare(shortAnswer))
    return [[shortAnswer], blocks];
  const next = first.content.findIndex((part, at) => at > 0 && typeof part === 'string' && part.trim() !== '');
  if (next < 0) return [first.content, others];
  return [first.content.slice(0, next), [{ ...first, content: first.content.slice(next) }, ...others]];
}

export function Answer({ text, report, shortAnswer }: { text: string; report: boolean; shortAnswer: string | null }) {
  const parsed = parseAnswer(text, report);
  const [headline, blocks] = shortAnswer ? withHeadline(parsed, shortAnswer) : [null, parsed];
  return (
    <section class={text.length > LONG_ANSWER ? 'answer long' : 'answer'} aria-label="Answer">
      {headline && (
        <p class="short-answer" dir="auto">
          {marked(headline)}
        </p>
      )}
      {blocks.map((block, index) => (
        <AnswerBlock key={index} block={block} />
      ))}
    </section>
  );
}

function AnswerBlock({ block }: { block: Block }) {
  if ('content' in block) {
    const Tag = block.kind === 'heading' ? 'h2' : 'p';
    return <Tag dir="auto">{marked(block.content)}</Tag>;
  }
  if ('items' in block) {
    const Tag = block.kind === 'steps' ? 'ol' : 'ul';
    return (
      <Tag dir="auto">
        {block.items.map((item, position) => (
          <li key={position}>{marked(item)}</li>
        ))}
      </Tag>
    );
  }
  const [header = [], ...rows] = block.rows;
  return (
    <Scroller label="Table">
      <table dir="auto">
        <thead>
          <tr>
            {header.map((cell, column) => (
              <th key={column} scope="col">
                {marked(cell)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, position) => (
            <tr key={position}>
              {row.map((cell, column) => (
                <td key={column}>{marked(cell)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

/** An answer in one line, with marks that are only shown. */
export function AnswerLine({ text, report }: { text: string; report: boolean }) {
  const parts = parseAnswer(text, report)
    .flatMap((block) => ('content' in block ? [block.content] : 'items' in block ? block.items : block.rows.flat()))
    .flatMap((content) => [...content, ' ']);
  return <>{parts.map((part, index) => (typeof part === 'number' ? <Marks key={index} numbers={[part]} /> : part))}</>;
}
