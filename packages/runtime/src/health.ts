import type { Store } from '@footnote/engine/store';
import { pages } from '@footnote/engine/store';
import type { Standing } from './models/standing.ts';
import type { Gauges } from './observe/observer.ts';
import type { Backend } from './wiring/backend.ts';

export interface Readiness {
  ready: boolean;
  store: 'ok' | 'down';
  queues: 'ok' | 'down';
  /** Only for an llm worker. */
  model?: 'ok' | 'down';
}

/** Probes need no key, so they say what is down but not why. The reason goes to `onError`. */
export async function readiness(
  { store, delivery }: Backend,
  standing: Standing | null,
  onError: (error: unknown) => void,
): Promise<Readiness> {
  const stateOf = (probe: Promise<unknown>) =>
    probe.then(
      () => 'ok' as const,
      (error: unknown) => {
        onError(error);
        return 'down' as const;
      },
    );
  const [storeState, queues, hasModel] = await Promise.all([
    stateOf(store.ping()),
    stateOf(delivery.pending()),
    standing?.isReady(),
  ]);
  const ready = storeState === 'ok' && queues === 'ok' && hasModel !== false;
  return { ready, store: storeState, queues, ...(standing && { model: hasModel ? 'ok' : 'down' }) };
}

async function batchGauges(store: Store, source: string): Promise<Gauges['batches']> {
  const totals = { paused: 0, queuedRows: 0 };
  for await (const page of pages(200, (paging) => store.batches.list({ phases: ['open'], source }, paging))) {
    for (const batch of page) {
      if (batch.status === 'paused') totals.paused++;
      else totals.queuedRows += (await store.sessions.count(batch)).queued;
    }
  }
  return totals;
}

export async function gauges({ store, delivery }: Backend, source: string): Promise<Gauges> {
  const [pools, batches] = await Promise.all([
    delivery.pools().catch(() => null),
    batchGauges(store, source).catch(() => null),
  ]);
  return { pools, batches };
}
