import type { RetryBatchRequest } from '@footnote/contract';
import { Refusal } from '@footnote/contract';
import type { BatchRecord } from '@footnote/research/records';
import { blankProgress } from '@footnote/research/records';
import { changeBatch, pauseBatch, settleBatch, unpausing } from '../lifecycle/batchChanges.ts';
import { whenRowsAreFree } from '../lifecycle/rowsLock.ts';
import { patchAll, requeueing, stoppedStates } from '../lifecycle/sessionChanges.ts';
import type { Engine } from './engine.ts';
import { findBatch } from './lookUp.ts';
import { requireSource } from './options.ts';

function ended({ id, status }: BatchRecord, action: string): Refusal {
  return new Refusal(
    'conflict',
    `Batch ${id} is ${status}, so there is nothing to ${action}. Retry runs its unfinished rows.`,
  );
}

export async function pauseByRequest({ store, adopt }: Engine, id: string): Promise<void> {
  const batch = (await pauseBatch(store, id, 'Paused on request.')) ?? (await findBatch(store, id));
  if (batch.status !== 'paused') throw ended(batch, 'pause');
  if (batch.webhookUrl) await adopt(id);
}

export async function resumeBatch(engine: Engine, id: string): Promise<void> {
  const batch = await findBatch(engine.store, id);
  requireSource(engine, batch);
  if (batch.status === 'cancelled') throw ended(batch, 'resume');
  await engine.adopt(id);
  const pausedReason = await engine.modelObjection(batch);
  const resumed = pausedReason ? { pausedReason } : ({ status: 'running', ...unpausing } as const);
  await changeBatch(engine.store, id, ({ status }) => (status === 'paused' ? resumed : null));
  engine.wakeDispatcher();
}

export async function cancelBatch({ store, adopt }: Engine, id: string): Promise<void> {
  const cancel = ({ phase }: BatchRecord) =>
    phase === 'open' ? ({ status: 'cancelled', ...unpausing } as const) : null;
  const batch = (await changeBatch(store, id, cancel)) ?? (await findBatch(store, id));
  if (batch.status !== 'cancelled') throw ended(batch, 'cancel');
  if (batch.phase === 'settled') return;
  if (batch.webhookUrl) await adopt(id);
  await whenRowsAreFree(store, id, () => settleBatch(store, id));
}

/** Opens the batch if it had ended, and keeps it open while `requeue` puts rows back in line. */
export async function reopenBatch({ store, wakeDispatcher }: Engine, id: string, requeue: () => Promise<unknown>) {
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

export async function retryBatch(engine: Engine, id: string, { include = [] }: RetryBatchRequest): Promise<void> {
  const { store } = engine;
  const batch = await findBatch(store, id);
  requireSource(engine, batch);
  await engine.adopt(id);
  const again = [...new Set(include)];
  const candidates = await store.sessions.marks({ batchId: id, states: [...stoppedStates, ...again] }, { limit: 1 });
  if (candidates.length > 0) {
    await reopenBatch(engine, id, async () => {
      // The cache would only give the same answer again.
      const restart = { ...requeueing, ...blankProgress(batch.options), cacheNotBefore: new Date().toISOString() };
      if (again.length > 0) await patchAll(store, { batchId: id, states: again }, restart);
      await patchAll(store, { batchId: id, states: stoppedStates }, requeueing);
    });
  }
  if (batch.status === 'paused') await resumeBatch(engine, id);
}
