import { setTimeout as sleep } from 'node:timers/promises';
import type { Pruned } from '@footnote/contract';
import { Refusal, statesOf } from '@footnote/contract';
import { parseDuration } from '@footnote/contract/input';
import type { BatchRecord } from '@footnote/research/records';
import { changeBatch, purgeBatch } from '../lifecycle/batchChanges.ts';
import { forgetInFollowUps } from '../lifecycle/followUps.ts';
import { whenRowsAreFree } from '../lifecycle/rowsLock.ts';
import { cancelling, patchAll, stoppedStates, unfinishedStates } from '../lifecycle/sessionChanges.ts';
import type { SessionFilter, Store } from '../store.ts';
import { pages } from '../store.ts';
import { findBatch, findSession } from './lookUp.ts';

/** Time for workers to notice a cancellation. Until then, they may still add to the cache. */
const ABORT_NOTICE_MS = 750;

async function stop(store: Store, filter: SessionFilter): Promise<void> {
  if ((await patchAll(store, filter, cancelling({ webhookUrl: null }))) > 0) await sleep(ABORT_NOTICE_MS);
}

/** The sessions go last: after a crash in between, they are still there to be deleted again. */
async function deleteSingles(store: Store, ids: string[]): Promise<void> {
  await store.cache.deleteOwnedBy(ids);
  await forgetInFollowUps(store, ids);
  await store.sessions.delete(ids);
}

export async function deleteSession(store: Store, id: string): Promise<void> {
  const { batchId } = await findSession(store, id);
  if (batchId)
    throw new Refusal('conflict', `Session ${id} is a row of a batch. Delete the batch, ${batchId}, instead.`);
  await store.freeing(async () => {
    await stop(store, { ids: [id], states: unfinishedStates });
    await deleteSingles(store, [id]);
  });
}

export async function deleteBatch(store: Store, id: string): Promise<void> {
  await findBatch(store, id);
  await store.freeing(() => removeBatch(store, id));
}

/** Says whether it did. `isDue` is asked under the lock, since the batch may have changed since it was chosen. */
async function removeBatch(store: Store, id: string, isDue = (_batch: BatchRecord) => true): Promise<boolean> {
  let isSpared = false;
  await whenRowsAreFree(store, id, async () => {
    const batch = await changeBatch(store, id, (latest) => (isDue(latest) ? { phase: 'staging' } : null));
    isSpared = batch !== null && batch.phase !== 'staging';
    if (isSpared) return;
    await stop(store, { batchId: id, states: ['running'] });
    await purgeBatch(store, id);
  });
  return !isSpared;
}

export async function prune(store: Store, olderThan: string): Promise<Pruned> {
  const endedBefore = new Date(Math.max(0, Date.now() - (parseDuration(olderThan) ?? Infinity))).toISOString();
  const pruned = { sessions: 0, batches: 0 };
  const isOld = ({ phase, completedAt, correctedAt = '' }: BatchRecord) =>
    phase === 'settled' && completedAt !== null && completedAt < endedBefore && correctedAt < endedBefore;
  // A batch that a full disk left half deleted is no longer listed, so it is remembered for the second attempt.
  let begun: string | null = null;
  async function pruneBatch(id: string): Promise<void> {
    begun = id;
    if (await removeBatch(store, id, isOld)) pruned.batches++;
    begun = null;
  }

  await store.freeing(async () => {
    if (begun) await pruneBatch(begun);
    // The age is checked here, so that no single call to the store scans a million young sessions.
    const singles = { batchId: null, states: [...statesOf('completed'), ...stoppedStates] };
    for await (const page of pages(500, (paging) => store.sessions.heads(singles, paging))) {
      const ids = page.filter(({ completedAt }) => completedAt && completedAt < endedBefore).map(({ id }) => id);
      if (ids.length > 0) await deleteSingles(store, ids);
      pruned.sessions += ids.length;
      if (page.every(({ createdAt }) => createdAt >= endedBefore)) break;
    }
    for await (const page of pages(100, (paging) => store.batches.list({ phases: ['settled'], endedBefore }, paging))) {
      for (const batch of page) await pruneBatch(batch.id);
    }
  });
  return pruned;
}
