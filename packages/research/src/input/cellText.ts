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
