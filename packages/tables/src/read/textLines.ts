export interface TextLine {
  /** From 1. */
  number: number;
  text: string;
}

/** The lines that are not blank, trimmed. Lazy, so that too many are refused before they are all in memory. */
export function* textLines(content: string): Generator<TextLine> {
  for (let start = 0, number = 1; start < content.length; number++) {
    const lineBreak = content.indexOf('\n', start);
    const end = lineBreak === -1 ? content.length : lineBreak;
    const text = content.slice(start, end).trim();
    if (text !== '') yield { number, text };
    start = end + 1;
  }
}
