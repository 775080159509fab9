import { statesOf } from '@footnote/contract';
import type { BatchRecord } from '@footnote/research/records';
import type { SessionMark, Store } from '../store.ts';
import { pages, sumOf } from '../store.ts';
import { rowTags } from './facets.ts';
import { forgetInFollowUps } from './followUps.ts';
import { spreadFields } from './redos.ts';
import { ifRowsAreFree } from './rowsLock.ts';
import { cancelling, ending, patchAll, unfinishedStates } from './sessionChanges.ts';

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

/** The change that pauses a batch. Its webhook falls due in the same write, so it cannot be lost. */
export function pausing({ webhookUrl }: BatchRecord, pausedReason: string): Partial<BatchRecord> {
  const pausedAt = new Date().toISOString();
  const webhookDueAt = webhookUrl ? pausedAt : null;
  return { status: 'paused', pausedReason, pausedAt, choice: null, webhookDueAt, webhookAttempts: 0 };
}

/** Word of a pause that is over would mislead, so its webhook is no longer due. */
export const unpausing = { pausedReason: null, choice: null, webhookDueAt: null } as const;

/** Opens a batch that had ended. */
export const reopening = {
  status: 'running',
  phase: 'open',
  finalCounts: null,
  failedRedos: 0,
  completedAt: null,
  webhookDueAt: null,
} as const;

/** A paused batch still admits the rows that a retry chose. */
export function admitsRows({ status, choice }: BatchRecord): boolean {
  return status === 'running' || choice !== null;
}

/** The next rows in line. Once a paused batch has none of its chosen ones left, it is simply paused again. */
export async function rowsToAdmit(store: Store, batch: BatchRecord, limit: number): Promise<SessionMark[]> {
  const { id, choice } = batch;
  if (choice === null) return store.sessions.marks({ batchId: id, states: ['queued'] }, { limit });
  const chosen = () => store.rows.choose(batch, { states: ['queued'], tags: [[choice]] }, { offset: 0, limit });
  const ids = await chosen();
  if (ids.length > 0) return store.sessions.marks({ ids, states: ['queued'] }, { limit });
  // A retry holds the lock while it is still choosing rows.
  await ifRowsAreFree(store, id, async () => {
    if ((await chosen()).length > 0) return;
    await changeBatch(store, id, (latest) => (latest.choice === choice ? { choice: null } : null));
  });
  return [];
}

export function pauseBatch(store: Store, id: string, pausedReason: string): Promise<BatchRecord | null> {
  return changeBatch(store, id, (batch) => (admitsRows(batch) ? pausing(batch, pausedReason) : null));
}

/**
 * One state after the other, in the order in which rows pass through them. MongoDB reads each state's part of the index
 * at another moment, so a single query for both can miss a row that is admitted meanwhile.
 */
export async function hasUnfinishedRows(store: Store, batchId: string): Promise<boolean> {
  for (const state of ['queued', 'running', 'queued'] as const) {
    if ((await store.sessions.marks({ batchId, states: [state] }, { limit: 1 })).length > 0) return true;
  }
  return false;
}

/** The completed rows whose last redo failed or was cancelled. */
export async function countFailedRedos(store: Store, batch: BatchRecord): Promise<number> {
  if (!batch.hasRedos) return 0;
  return sumOf(await store.rows.count(batch, { states: statesOf('completed'), tags: [[rowTags.redo]] }));
}

/** Needs the rows' lock. */
export async function finishAddingFields(store: Store, batch: BatchRecord): Promise<void> {
  if (!batch.added?.isPending) return;
  await spreadFields(store, batch);
  await changeBatch(store, batch.id, ({ added }) => ({ added: added && { ...added, isPending: false } }));
}

async function cancelRows(store: Store, batchId: string): Promise<void> {
  // An admission that was under way may move a row past both passes.
  do {
    // The rows that are spending money go first.
    for (const states of [['running' as const], unfinishedStates])
      await patchAll(store, { batchId, states }, cancelling({ webhookUrl: null }));
  } while (await hasUnfinishedRows(store, batchId));
}

/** Closes an open batch if no row is left to run, first cancelling a cancelled batch's. Needs the rows' lock. */
export async function settleBatch(store: Store, id: string): Promise<void> {
  const batch = await store.batches.get(id);
  if (batch?.phase !== 'open') return;
  await finishAddingFields(store, batch);
  if (batch.status === 'cancelled') await cancelRows(store, id);
  else if (await hasUnfinishedRows(store, id)) return;

  const settled = {
    ...ending(batch),
    phase: 'settled',
    pausedReason: null,
    choice: null,
    added: null,
    finalCounts: await store.sessions.count(batch),
    failedRedos: await countFailedRedos(store, batch),
  } as const;
  await changeBatch(store, id, ({ status }) => ({ ...settled, status: status === 'cancelled' ? status : 'completed' }));
}

/** Removes a batch in the staging phase, its own record last, so that a crash leaves it to be found. Needs the lock. */
export async function purgeBatch(store: Store, id: string): Promise<void> {
  const batch = await store.batches.get(id);
  // The raised version keeps a writer that was only frozen from opening the batch after all.
  if (
    batch?.phase !== 'staging' ||
    !(await store.batches.replace({ ...batch, version: batch.version + 1 }, batch.version))
  )
    return;
  for await (const page of pages(2_000, (paging) => store.sessions.marks({ batchId: id }, paging))) {
    const ids = page.map((mark) => mark.id);
    await forgetInFollowUps(store, ids);
    await store.sessions.delete(ids);
  }
  await store.cache.deleteOwnedBy([id]);
  await store.batches.delete(id);
}
