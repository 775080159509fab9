/** Text, or the number that stood in brackets. */
export type Inline = string | number;

export type Block = { kind: 'heading' | 'paragraph'; content: Inline[] } | { kind: 'list'; items: Inline[][] };

const MARK = / ?\[(\d+)\]/;
const ESCAPE = /\\([!-/:-@[-`{-~])/g;

export function inlines(text: string, clean: (text: string) => string = String): Inline[] {
  // A split puts what the pattern captured at the odd places.
  return text.split(MARK).map((part, index) => (index % 2 ? Number(part) : clean(part)));
}

/** An answer is plain text. A report is Markdown of headings, paragraphs and list items, one to a line. */
export function parseAnswer(answer: string, report: boolean): Block[] {
  if (!report) return answer.split('\n\n').map((text) => ({ kind: 'paragraph', content: inlines(text) }));

  const blocks: Block[] = [];
  for (const line of answer.split('\n')) {
    const prefix = /^(?:##?|-) /.exec(line)?.[0] ?? '';
    // The report's title is the question, which is shown anyway.
    if (line === '' || prefix === '# ') continue;
    const content = inlines(line.slice(prefix.length), (text) => text.replace(ESCAPE, '$1'));
    const previous = blocks.at(-1);
    if (prefix !== '- ') blocks.push({ kind: prefix ? 'heading' : 'paragraph', content });
    else if (previous?.kind === 'list') previous.items.push(content);
    else blocks.push({ kind: 'list', items: [content] });
  }
  return blocks;
}
