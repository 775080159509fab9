import type { Writable } from 'node:stream';
import type { Batch, Change, SessionBrief } from '@footnote/contract';
import { changesSheet } from './write/changes.ts';
import { Evidence, evidenceColumns } from './write/evidence.ts';
import { resultLayout } from './write/resultLayout.ts';
import { writeSheets } from './write/writeSheets.ts';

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
  const evidence = format === 'xlsx' && !valuesOnly ? new Evidence(layout) : null;
  async function* lines() {
    for await (const session of rows()) {
      evidence?.noteWritten(session);
      yield layout.cellsOf(session);
    }
  }
  return writeSheets(
    format,
    [
      { name: 'Results', columns: layout.columns, lines: lines() },
      ...(evidence ? [{ name: 'Evidence', columns: evidenceColumns, lines: evidence.lines(rows) }] : []),
      ...(changes ? [{ name: 'Changes', ...changesSheet(layout, changes, !valuesOnly) }] : []),
    ],
    out,
  );
}
