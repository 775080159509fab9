import type { Writable } from 'node:stream';
import type { Batch, Change, SessionBrief } from '@footnote/contract';
import { resultLayout } from './write/resultLayout.ts';
import { writeCsv } from './write/writeCsv.ts';

export interface WriteOptions {
  /** Leaves out sources, quotes, confidence and candidates. */
  valuesOnly?: boolean;
  /** Of a rerun. A workbook has a sheet for them. */
  changes?: AsyncIterable<Change>;
}

/**
 * Streams a batch's rows as a table and ends `out`. If the rows or `out` fail, it destroys `out` and rejects.
 * A workbook calls `rows` again for its evidence sheet.
 */
export async function writeResults(
  format: 'csv' | 'xlsx',
  batch: Pick<Batch, 'columns' | 'options'>,
  rows: () => AsyncIterable<SessionBrief>,
  out: Writable,
  { valuesOnly = false, changes }: WriteOptions = {},
): Promise<void> {
  const layout = resultLayout(batch.columns, batch.options.fieldSpecs ?? [], valuesOnly);
  if (format === 'csv') return writeCsv(layout, rows(), out);
  const { writeWorkbook } = await import('./write/writeWorkbook.ts');
  return writeWorkbook({ layout, rows, hasEvidence: !valuesOnly, changes }, out);
}
