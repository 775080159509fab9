import { setTimeout as sleep } from 'node:timers/promises';
import type { Batch, Session } from '@footnote/contract';
import { hasEnded } from '@footnote/contract';
import { coalesce } from '../coalesce.ts';
import { batchView, sessionView } from '../lifecycle/views.ts';
import type { SessionMark, Store } from '../store.ts';
import { findBatch, findSession } from './lookUp.ts';

// Any process may change a session, so the store is polled. There is no notification that could be missed.
const SESSION_POLL_MS = 50;
const BATCH_POLL_MS = 100;
/** Watching a large batch may take at most this share of the store's time. */
const BATCH_POLL_LOAD = 0.03;
const LONGEST_BATCH_POLL_MS = 1_000;

const versionOf = (mark: SessionMark | undefined) => mark && `${mark.step} ${mark.status} ${mark.updatedAt}`;

export type Watching = ReturnType<typeof createWatching>;

export function createWatching(store: Store) {
  // All the sessions being watched share one query.
  const poll = coalesce(
    (ids: string[]) => store.sessions.marks({ ids }, { limit: ids.length }),
    () => sleep(SESSION_POLL_MS),
  );
  const polled = async (id: string) => (await poll(id)).find((mark) => mark.id === id);

  return {
    /** The session now and after each change, until it ends. */
    async *session(id: string, signal: AbortSignal): AsyncGenerator<Session> {
      for (;;) {
        const session = await findSession(store, id);
        yield sessionView(session);
        if (hasEnded(session)) return;
        while (versionOf(await polled(id)) === versionOf(session)) signal.throwIfAborted();
        signal.throwIfAborted();
      }
    },

    /** The batch now and after each change, until it ends or is paused with nothing running. */
    async *batch(id: string, signal: AbortSignal): AsyncGenerator<Batch> {
      for (let last = ''; ; ) {
        const started = performance.now();
        const record = await findBatch(store, id);
        const batch = await batchView(store, record);
        const pauseMs = Math.min((performance.now() - started) / BATCH_POLL_LOAD, LONGEST_BATCH_POLL_MS);
        if (JSON.stringify(batch) !== last) yield batch;
        last = JSON.stringify(batch);
        const { running, queued } = batch.counts;
        const isAtRest = batch.status === 'paused' && !batch.retrying && running === 0 && queued > 0;
        if (record.phase === 'settled' || isAtRest) return;
        await sleep(Math.max(BATCH_POLL_MS, pauseMs), undefined, { signal });
      }
    },
  };
}
