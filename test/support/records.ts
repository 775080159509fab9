import { rowId } from '@footnote/engine';
import type { Store } from '@footnote/engine/store';
import type { BatchRecord } from '@footnote/research/records';
import { defaultOptions, newSession, untouchedBatch } from '@footnote/research/records';

export function batchRecord(given: Partial<BatchRecord> & { id: string }): BatchRecord {
  return {
    ...untouchedBatch,
    name: 'A batch',
    total: 0,
    columns: [],
    template: null,
    siteColumn: null,
    model: null,
    options: defaultOptions,
    source: 'web',
    createdAt: new Date().toISOString(),
    version: 1,
    phase: 'open',
    fingerprint: given.id,
    webhookUrl: null,
    ...given,
  };
}

/** Stores a running batch of queued rows, and gives their ids. */
export async function storeBatch(store: Store, id: string, total: number, given: Partial<BatchRecord> = {}) {
  const rows = Array.from({ length: total }, (_, index) =>
    newSession({ id: rowId(id, index), query: `Row ${index}?`, batchId: id, row: { index, cells: {} } }),
  );
  await store.sessions.insert(rows);
  await store.batches.insert(batchRecord({ id, total, ...given }));
  return rows.map((row) => row.id);
}
