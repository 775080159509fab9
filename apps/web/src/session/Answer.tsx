import { type Block, type Inline, parseAnswer } from '@footnote/contract/render';
import { Marks } from '../ui/Value.tsx';
import { Mark } from './citations.tsx';

/** An answer of more characters is set smaller. */
const LONG_ANSWER = 600;

function marked(content: Inline[]) {
  return content.map((part, index) => (typeof part === 'number' ? <Mark key={index} index={part} /> : part));
}

export function Answer({ text, report }: { text: string; report: boolean }) {
  return (
    <section class={text.length > LONG_ANSWER ? 'answer long' : 'answer'} aria-label="Answer">
      {parseAnswer(text, report).map((block, index) => (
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
  );
}

/** An answer in one line, with marks that are only shown. */
export function AnswerLine({ text, report }: { text: string; report: boolean }) {
  const parts = parseAnswer(text, report)
    .flatMap((block) => ('content' in block ? [block.content] : 'items' in block ? block.items : block.rows.flat()))
    .flatMap((content) => [...content, ' ']);
  return <>{parts.map((part, index) => (typeof part === 'number' ? <Marks key={index} numbers={[part]} /> : part))}</>;
}
