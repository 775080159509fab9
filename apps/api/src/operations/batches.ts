import { Refusal } from '@footnote/research/failure';
import { changeBatch, pauseBatch, settleBatch } from '@footnote/research/lifecycle/batchChanges';
import { whenRowsAreFree } from '@footnote/research/lifecycle/rowsLock';
import { patchAll, requeueing, stoppedStates } from '@footnote/research/lifecycle/sessionChanges';
import { blankProgress } from '@footnote/research/newSession';
import type { BatchRecord } from '@footnote/research/records';
import type { RetryBatchRequest } from '@footnote/research/requests';
import type { Runtime } from '@footnote/runtime/createRuntime';
import { findBatch } from './lookUp.ts';
import { requireSource } from './options.ts';

function ended({ id, status }: BatchRecord, action: string): Refusal {
  return new Refusal(
    'conflict',
    `Batch ${id} is ${status}, so there is nothing to ${action}. Retry runs its unfinished rows.`,
  );
}

export async function pauseByRequest({ store }: Runtime, id: string): Promise<void> {
  const batch = (await pauseBatch(store, id, 'Paused on request.')) ?? (await findBatch(store, id));
  if (batch.status !== 'paused') throw ended(batch, 'pause');
}

export async function resumeBatch(runtime: Runtime, id: string): Promise<void> {
  const batch = await findBatch(runtime.store, id);
  requireSource(runtime, batch);
  if (batch.status === 'cancelled') throw ended(batch, 'resume');
  await runtime.adopt(id);
  const pausedReason = await runtime.modelObjection();
  await changeBatch(runtime.store, id, ({ status }) =>
    status === 'paused' ? { status: pausedReason ? 'paused' : 'running', pausedReason } : null,
  );
  runtime.wakeDispatcher();
}

export async function cancelBatch({ store, adopt }: Runtime, id: string): Promise<void> {
  const cancel = ({ phase }: BatchRecord) =>
    phase === 'open' ? ({ status: 'cancelled', pausedReason: null } as const) : null;
  const batch = (await changeBatch(store, id, cancel)) ?? (await findBatch(store, id));
  if (batch.status !== 'cancelled') throw ended(batch, 'cancel');
  if (batch.phase === 'settled') return;
  if (batch.webhookUrl) await adopt(id);
  await whenRowsAreFree(store, id, () => settleBatch(store, id));
}

/** Opens the batch if it had ended, and keeps it open while `requeue` puts rows back in line. */
export async function reopenBatch({ store, wakeDispatcher }: Runtime, id: string, requeue: () => Promise<unknown>) {
  await whenRowsAreFree(store, id, async () => {
    // A cancel that was cut short would otherwise leave its queued rows to run.
    if ((await findBatch(store, id)).status === 'cancelled') await settleBatch(store, id);
    const reopened = {
      status: 'running',
      phase: 'open',
      finalCounts: null,
      completedAt: null,
      webhookDueAt: null,
    } as const;
    await changeBatch(store, id, ({ phase }) => (phase === 'settled' ? reopened : null));
    await requeue();
  });
  wakeDispatcher();
}

export async function retryBatch(runtime: Runtime, id: string, { include = [] }: RetryBatchRequest): Promise<void> {
  const { store } = runtime;
  const batch = await findBatch(store, id);
  requireSource(runtime, batch);
  await runtime.adopt(id);
  const again = [...new Set(include)];
  const candidates = await store.sessions.marks({ batchId: id, states: [...stoppedStates, ...again] }, { limit: 1 });
  if (candidates.length > 0) {
    await reopenBatch(runtime, id, async () => {
      // The cache would only give the same answer again.
      const restart = { ...requeueing, ...blankProgress(batch.options), cacheNotBefore: new Date().toISOString() };
      if (again.length > 0) await patchAll(store, { batchId: id, states: again }, restart);
      await patchAll(store, { batchId: id, states: stoppedStates }, requeueing);
    });
  }
  if (batch.status === 'paused') await resumeBatch(runtime, id);
}
