// How a file's text is written, whatever its format.
import { Failure } from '@footnote/contract';

export const ticked = '☒';
export const unticked = '☐';

/** White space other than a single space. Replacing each of those too is several times as slow. */
const oddSpace = /(?:[^\S ]|\p{Cc}| (?=[\s\p{Cc}]))[\s\p{Cc}]*/gu;

export function oneLine(text: string): string {
  return text
    .replace(/[\u00ad\u200b\ufeff]/g, '')
    .replace(oddSpace, ' ')
    .trim();
}

/** Written flat, 10⁶ would be quoted as 106, and 212 with a footnote as 2121. */
export function superscript(text: string): string {
  if (!/\d|^[-−–+]$/.test(text)) return text;
  return text.replace(/[\d+−–-]/g, (sign) => '⁰¹²³⁴⁵⁶⁷⁸⁹'[Number(sign)] ?? (sign === '+' ? '⁺' : '⁻'));
}

/** A line for each row. An empty cell keeps its place, and a row or column with nothing in it goes. */
export function tableText(rows: string[][]): string {
  const isUsed: boolean[] = [];
  for (const row of rows) for (const [column, cell] of row.entries()) isUsed[column] ||= cell !== '';
  return rows
    .map((row) => row.slice(0, row.findLastIndex((cell) => cell !== '') + 1).filter((_, column) => isUsed[column]))
    .filter((row) => row.length > 0)
    .map((row) => row.join(' | ').trim())
    .join('\n');
}

/** Joins a header of two rows, whose first has been repeated over the columns that it spans. */
export function withOneHeader(rows: string[][]): string[][] {
  const [groups = [], names = [], ...body] = rows;
  const hasSpan = groups.some((text, at) => text !== '' && text === groups[at + 1] && names[at] !== names[at + 1]);
  const hasFigure = names.some((text) => /^\W*\d[\d\W]*$/.test(text) && !/^(19|20)\d\d$/.test(text));
  const isUnderSpan = (at: number) => groups[at] === groups[at - 1] || groups[at] === groups[at + 1];
  const isData = names.some((text, at) => text !== '' && groups[at] && groups[at] !== text && !isUnderSpan(at));
  if (!hasSpan || hasFigure || isData || body.length === 0) return rows;
  const header = Array.from({ length: Math.max(groups.length, names.length) }, (_, at) =>
    [...new Set([groups[at], names[at]])].filter(Boolean).join(' '),
  );
  return [header, ...body];
}

export function joinPages(pages: string[]): { text: string; pageStarts: number[] } {
  let text = '';
  const pageStarts = pages.map((page) => {
    if (text !== '' && page !== '') text += '\n\n';
    const start = text.length;
    text += page;
    return start;
  });
  return { text, pageStarts };
}

export function firstHeading(text: string): string {
  return (/^# (.+)/m.exec(text) ?? /^#+ (.+)/m.exec(text))?.[1] ?? '';
}

/** Native code comes in an optional package for each system, which an install may lack. */
export async function loadNative<Library>(name: string, loading: Promise<Library>): Promise<Library> {
  try {
    return await loading;
  } catch {
    const cause = `This kind of file is read by ${name}, whose build for ${process.platform}-${process.arch} did not load`;
    const fix = 'Install Footnote again, with its optional dependencies, on a system that has such a build.';
    throw new Failure('transient', 'parser_missing', `${cause}. ${fix}`);
  }
}
