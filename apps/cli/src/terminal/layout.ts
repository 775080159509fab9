import { stripVTControlCharacters } from 'node:util';
import { Help } from 'commander';

const WIDEST_PROSE = 100;

/** Indents prose and, on a terminal, wraps it. In a pipe a paragraph stays one line, for `grep`. */
export function prose(text: string, indent = 0): string {
  const { isTTY, columns } = process.stdout;
  const wrapped = isTTY ? new Help().boxWrap(text, Math.min(columns, WIDEST_PROSE) - indent) : text;
  return wrapped.replace(/^(?=.)/gm, ' '.repeat(indent));
}

/** Lines up rows of cells. The last column is left ragged, so it may hold any text. */
export function table(rows: string[][]): string {
  const width = (cell = '') => stripVTControlCharacters(cell).length;
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => width(row[column]))));
  const pad = (cell: string, column: number) => cell + ' '.repeat((widths[column] ?? 0) - width(cell));
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export function shorten(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : text;
}

export function number(value: number): string {
  return value.toLocaleString('en');
}

/** Such as `1 row` or `1,200 rows`. */
export function count(value: number, one: string, many = `${one}s`): string {
  return `${number(value)} ${value === 1 ? one : many}`;
}
