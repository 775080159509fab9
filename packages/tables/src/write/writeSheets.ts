import type { Writable } from 'node:stream';
import type { Sheet } from './outputCell.ts';
import { writeCsv } from './writeCsv.ts';

/** A CSV file has the first sheet alone. */
export async function writeSheets(format: 'csv' | 'xlsx', sheets: [Sheet, ...Sheet[]], out: Writable): Promise<void> {
  if (format === 'csv') return writeCsv(sheets[0], out);
  const { writeWorkbook } = await import('./writeWorkbook.ts');
  return writeWorkbook(sheets, out);
}
