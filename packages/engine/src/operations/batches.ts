import type { ResumeBatchRequest, RetryBatchRequest } from '@footnote/contract';
import { hasEnded, Refusal } from '@footnote/contract';
import type { BatchRecord } from '@footnote/research/records';
import { changeBatch, pauseBatch, reopening, settleBatch, unpausing } from '../lifecycle/batchChanges.ts';
import { newId } from '../lifecycle/ids.ts';
import { changeRows, retrying } from '../lifecycle/redos.ts';
import { whenRowsAreFree } from '../lifecycle/rowsLock.ts';
import type { Engine } from './engine.ts';
import { findBatch } from './lookUp.ts';
import { requireSource } from './options.ts';
import { rowsToRetry } from './rows.ts';

function ended({ id, status }: BatchRecord, action: string): Refusal {
  return new Refusal(
    'conflict',
    `Batch ${id} is ${status}, so there is nothing to ${action}. Retry runs its unfinished rows.`,
  );
}

export function requireEnded({ id, status, phase }: BatchRecord, action: string): void {
  if (phase === 'settled') return;
  const [state, fix] = status === 'paused' ? ['paused', 'Resume'] : ['still running', 'Wait for'];
  throw new Refusal('conflict', `Batch ${id} is ${state}. ${fix} it or cancel it, and ${action} once it has ended.`);
}

/** The model in use now. Work that was begun with one waits for it, rather than drop to quotes. */
export async function modelForRedo(engine: Engine, work: { model: string | null }): Promise<string | null> {
  return (await engine.modelName()) ?? work.model;
}

export async function pauseByRequest({ store, adopt }: Engine, id: string): Promise<void> {
  const batch = (await pauseBatch(store, id, 'Paused on request.')) ?? (await findBatch(store, id));
  if (batch.status !== 'paused') throw ended(batch, 'pause');
  if (batch.webhookUrl) await adopt(id);
}

export async function resumeBatch(engine: Engine, id: string, { changeModel }: ResumeBatchRequest = {}): Promise<void> {
  const batch = await findBatch(engine.store, id);
  requireSource(engine, batch);
  if (batch.status === 'cancelled') throw ended(batch, 'resume');
  await engine.adopt(id);
  await engine.reviewModel(id, changeModel);
  const pausedReason = await engine.modelObjection(await findBatch(engine.store, id));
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
export async function reopenBatch(engine: Engine, id: string, requeue: (batch: BatchRecord) => Promise<unknown>) {
  const { store } = engine;
  await whenRowsAreFree(store, id, async () => {
    const batch = await findBatch(store, id);
    // A cancel that was cut short would otherwise leave its queued rows to run.
    if (batch.status === 'cancelled') await settleBatch(store, id);
    // A batch keeps its model, unless the review finds another named.
    const model = batch.model ?? (await modelForRedo(engine, batch));
    await changeBatch(store, id, ({ phase }) => (phase === 'settled' ? { ...reopening, model } : null));
    await engine.reviewModel(id);
    await requeue(await findBatch(store, id));
  });
  engine.wakeDispatcher();
}

export async function retryBatch(engine: Engine, id: string, request: RetryBatchRequest): Promise<void> {
  const { store } = engine;
  const batch = await findBatch(store, id);
  requireSource(engine, batch);
  const ids = await rowsToRetry(store, batch, request);
  await engine.adopt(id);
  if (ids.length === 0) return;
  await reopenBatch(engine, id, async ({ model }) => {
    const chosen = await changeBatch(store, id, ({ status, choice }) => ({
      hasRedos: true,
      choice: status === 'paused' ? (choice ?? newId()) : null,
    }));
    const choice = chosen?.choice ?? null;
    await changeRows(store, ids, (row) => (hasEnded(row) ? { ...retrying(row, model), choice } : null));
  });
}
