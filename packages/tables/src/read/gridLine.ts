export type GridCell = string | number | boolean;

export interface GridLine {
  /** The line or row where the user finds it, from 1. */
  number: number;
  /** A workbook leaves holes for its empty cells. */
  cells: (GridCell | undefined)[];
  /** The positions of the cells that were workbook dates. */
  dates?: number[];
}

export function isFilled(cell: GridCell | undefined): boolean {
  return typeof cell === 'string' ? cell.trim() !== '' : cell !== undefined;
}
