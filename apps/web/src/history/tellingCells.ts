import type { SessionBrief } from '@footnote/client';
import { cellText } from '@footnote/contract/input';
import { shortened } from '../format.ts';

const MOST_CELLS = 3;
const CELL_CHARS = 80;

const folded = (text: string) => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

/** The cells that tell a row from its neighbours: its subject, then those that the search found, then the first. */
export function tellingCells({ row, subject, query }: SessionBrief, search: string): string[] {
  const words = folded(search).split(/\s+/).filter(Boolean);
  const cells = Object.values(row?.cells ?? {}).map(cellText);
  const found = cells.filter((cell) => words.some((word) => folded(cell).includes(word)));
  return [...new Set([subject ?? '', ...found, ...cells].map((cell) => cell.trim()))]
    .filter((cell) => cell && cell !== query)
    .slice(0, MOST_CELLS)
    .map((cell) => shortened(cell, CELL_CHARS));
}
