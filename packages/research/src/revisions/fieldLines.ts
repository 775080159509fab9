import type { FieldValue } from '@footnote/contract';
import { citationMarks, escapeMarkdown, oneLine, valueText } from '@footnote/contract/render';
import { withoutMarks } from '@footnote/text';
import type { SessionHead } from '../records.ts';
import { fieldOf, hasEvidence } from './result.ts';

/** A report opens with its title, the summary's heading and the summary. Its fields come next. */
const REPORT_OPENING_BLOCKS = 3;

/** A row's answer, with a line for each of `cells` in place of the line that the field had, if it had one. */
export function withFieldLines(row: SessionHead, cells: [name: string, field: FieldValue][]): string | null {
  const escaped = (text: string) => (row.report ? escapeMarkdown : oneLine)(withoutMarks(text));
  const bullet = row.report ? '- ' : '';
  const labelOf = (name: string) => `${escaped(name)}: `;
  function lineOf(name: string, { value, citations, corrected }: FieldValue): string[] {
    if (value === null && !corrected) return [];
    const text = value === null ? 'none' : escaped(valueText(value));
    const words = [text, citationMarks(citations), corrected && '(corrected)'].filter(Boolean);
    return [bullet + labelOf(name) + words.join(' ')];
  }

  // "Not found" is no longer true of a row that has a value.
  if (!hasEvidence(row)) {
    const hasValue = cells.some(([, { value }]) => value !== null);
    return hasValue ? cells.flatMap(([name, field]) => lineOf(name, field)).join('\n') : row.finalAnswer;
  }

  const isLineOf = (name: string) => (line: string) =>
    line.startsWith(bullet + labelOf(name)) ||
    (fieldOf(row, name)?.reason === 'sources_conflict' && line.includes(` ${labelOf(name)}`));
  const blocks = (row.finalAnswer ?? '').split('\n\n').map((block) => block.split('\n'));
  const names = Object.keys(row.fields ?? {});
  let lines = blocks.findLast((block) => block.every((line) => names.some((name) => isLineOf(name)(line))));
  if (!lines) {
    lines = [];
    blocks.splice(row.report ? REPORT_OPENING_BLOCKS : blocks.length, 0, lines);
  }
  for (const [name, field] of cells) {
    const at = lines.findIndex(isLineOf(name));
    lines.splice(at < 0 ? lines.length : at, 1, ...lineOf(name, field));
  }
  return blocks
    .map((block) => block.join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
