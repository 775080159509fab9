import type { BatchRecord } from '../records.ts';
import type { Store } from '../store.ts';
import { pages } from './pages.ts';
import { cancelling, ending, patchAll, unfinishedStates } from './sessionChanges.ts';

const rowsKey = (batchId: string) => `rows:${batchId}`;

/** Applies `change` to the latest version of the batch. It returns null to leave the batch as it is. */
export async function changeBatch(
  store: Store,
  id: string,
  change: (batch: BatchRecord) => Partial<BatchRecord> | null,
): Promise<BatchRecord | null> {
  for (;;) {
    const batch = await store.batches.get(id);
    if (!batch || batch.phase === 'staging') return null;
    const changes = change(batch);
    if (!changes) return batch;
    const next = { ...batch, ...changes, version: batch.version + 1 };
    if (await store.batches.replace(next, batch.version)) return next;
  }
}

export function pauseBatch(store: Store, id: string, pausedReason: string): Promise<BatchRecord | null> {
  return changeBatch(store, id, (batch) => (batch.status === 'running' ? { status: 'paused', pausedReason } : null));
}

/** Closes an open batch once no row is left to run. A cancelled batch has its remaining rows cancelled first. */
export async function settleBatch(store: Store, batch: BatchRecord): Promise<void> {
  const unfinished = { batchId: batch.id, states: unfinishedStates };
  const cancelled = batch.status === 'cancelled';
  if (cancelled) await patchAll(store, unfinished, cancelling({ webhookUrl: null }));
  if ((await store.sessions.marks(unfinished, { limit: 1 })).length > 0) return;
  // A retry opens the batch before it puts rows back in line.
  if (await store.claims.holder(rowsKey(batch.id))) return;

  const finalCounts = await store.sessions.count(batch);
  if (finalCounts.queued + finalCounts.running > 0) return;
  const settled: BatchRecord = {
    ...batch,
    ...ending(batch),
    status: cancelled ? 'cancelled' : 'completed',
    pausedReason: null,
    phase: 'settled',
    finalCounts,
    version: batch.version + 1,
  };
  await store.batches.replace(settled, batch.version);
}

/**
 * Says that `holder` is at work on many of a batch's rows, and whether it is alone in that.
 * Once the claim lapses, the dispatcher finishes or undoes what was left.
 */
export async function claimRows(store: Store, batchId: string, holder: string): Promise<boolean> {
  return (await store.claims.claim(rowsKey(batchId), holder, 15_000)) === holder;
}

export function releaseRows(store: Store, batchId: string, holder: string): Promise<void> {
  return store.claims.release(rowsKey(batchId), holder);
}

/** Removes a batch in the staging phase. Its own record goes last, so that a crash leaves it to be found. */
export async function purgeBatch(store: Store, batchId: string): Promise<void> {
  for await (const page of pages(2_000, (paging) => store.sessions.marks({ batchId }, paging))) {
    await store.sessions.delete(page.map((mark) => mark.id));
  }
  await store.cache.deleteOwnedBy([batchId]);
  await store.batches.delete(batchId);
}
