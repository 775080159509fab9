import type { Cells } from '../table.ts';

/** A row's own cell: a column named `constructor` must not find the object's. */
export function cellOf(cells: Cells, column: string): unknown {
  return Object.hasOwn(cells, column) ? cells[column] : undefined;
}

/** A cell as it reads in a question or a text file. */
export function cellText(cell: unknown): string {
  if (cell === null || cell === undefined) return '';
  return typeof cell === 'object' ? JSON.stringify(cell) : String(cell);
}

export function endsAsQuestion(text: string): boolean {
  return /[?？؟]$/.test(text.trimEnd());
}

/** Tells a question from a name or a column's label: by its mark, or by being four words or more. */
export function readsAsQuestion(text: string): boolean {
  const unspacedWords = (text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu)?.length ?? 0) / 3;
  return endsAsQuestion(text) || text.trim().split(/\s+/).length + unspacedWords >= 4;
}
