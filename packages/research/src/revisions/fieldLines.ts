import type { FieldValue } from '@footnote/contract';
import { citationMarks, escapeMarkdown, inlines, oneLine, valueText } from '@footnote/contract/render';
import { withoutMarks } from '@footnote/text';
import type { SessionHead } from '../records.ts';
import { fieldOf, hasEvidence } from './result.ts';

/** A report opens with its title, the summary's heading and the summary. Its fields come next. */
const REPORT_OPENING_BLOCKS = 3;

const escaped = (row: SessionHead, text: string) => (row.report ? escapeMarkdown : oneLine)(withoutMarks(text));
const labelOf = (row: SessionHead, name: string) => `${escaped(row, name)}: `;
const startOf = (row: SessionHead, name: string) => (row.report ? '- ' : '') + labelOf(row, name);
const blocksOf = (row: SessionHead) => (row.finalAnswer ?? '').split('\n\n').map((block) => block.split('\n'));

function isLineOf(row: SessionHead, name: string, line: string): boolean {
  const isConflict = fieldOf(row, name)?.reason === 'sources_conflict';
  return line.startsWith(startOf(row, name)) || (isConflict && line.includes(` ${labelOf(row, name)}`));
}

function isOfFields(row: SessionHead, block: string[]): boolean {
  return block.every((line) => Object.keys(row.fields ?? {}).some((name) => isLineOf(row, name, line)));
}

function textOf(blocks: string[][]): string {
  return blocks
    .map((block) => block.join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

/** What a row's answer says beside its fields' lines, and the citations that this rests on. */
export function statementsOf(row: SessionHead): { text: string; citations: number[] } {
  const text = hasEvidence(row) ? textOf(blocksOf(row).filter((block) => !isOfFields(row, block))) : '';
  return { text, citations: [...new Set(inlines(text).filter((part) => typeof part === 'number'))] };
}

/** A row's answer, with a line for each of `cells` in place of the line that the field had, if it had one. */
export function withFieldLines(row: SessionHead, cells: [name: string, field: FieldValue][]): string | null {
  function lineOf(name: string, { value, citations, corrected }: FieldValue): string[] {
    if (value === null && !corrected) return [];
    const text = value === null ? 'none' : escaped(row, valueText(value));
    const words = [text, citationMarks(citations), corrected && '(corrected)'].filter(Boolean);
    return [startOf(row, name) + words.join(' ')];
  }

  // "Not found" is no longer true of a row that has a value.
  if (!hasEvidence(row)) {
    const hasValue = cells.some(([, { value }]) => value !== null);
    return hasValue ? cells.flatMap(([name, field]) => lineOf(name, field)).join('\n') : row.finalAnswer;
  }

  const blocks = blocksOf(row);
  let lines = blocks.findLast((block) => isOfFields(row, block));
  if (!lines) {
    lines = [];
    blocks.splice(row.report ? REPORT_OPENING_BLOCKS : blocks.length, 0, lines);
  }
  for (const [name, field] of cells) {
    const at = lines.findIndex((line) => isLineOf(row, name, line));
    lines.splice(at < 0 ? lines.length : at, 1, ...lineOf(name, field));
  }
  return textOf(blocks);
}
