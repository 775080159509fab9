import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '@footnote/contract';
import { LRUCache } from 'lru-cache';

/** The sessions that format 1 stored, which have no facets. */
export interface Backlog {
  /** The id up to which every session has its facets. Null once they all have. */
  progress(): Promise<string | null>;
  saveProgress(upTo: string | null): Promise<void>;
  /** Gives facets to the first `limit` sessions between two ids, where they have none. Returns the ids of all. */
  fill(after: string, before: string, limit: number): Promise<string[]>;
}

export interface Backfill {
  /** Resolves once the batch's rows have their facets, ahead of their turn if need be. */
  of(batchId: string): Promise<void>;
  stop(): void;
}

const SESSIONS_A_WRITE = 250;
/** A command that ends sooner is not slowed down at all. */
const START_MS = 200;
const AFTER_FAILURE_MS = 5_000;
const LAST_ID = '\uffff';

/** The ids of a batch's rows lie between these. */
export function idRange(batchId: string): [after: string, before: string] {
  return [`${batchId}-`, `${batchId}.`];
}

/** Works through the backlog in the background, at most half of the time. Any process may, and any may be stopped. */
export function startBackfill(backlog: Backlog): Backfill {
  const stopping = new AbortController();
  const rest = (ms: number) => sleep(ms, undefined, { signal: stopping.signal, ref: false }).catch(() => {});
  const batches = new LRUCache<string, Promise<void>>({ max: 1_000 });
  let isDone = false;

  async function progress(): Promise<string | null> {
    const upTo = isDone ? null : await backlog.progress();
    isDone = upTo === null;
    return upTo;
  }

  async function advance(): Promise<void> {
    const upTo = await progress();
    if (upTo === null) return;
    const ids = await backlog.fill(upTo, LAST_ID, SESSIONS_A_WRITE);
    await backlog.saveProgress(ids.length < SESSIONS_A_WRITE ? null : (ids.at(-1) ?? null));
  }

  async function run(): Promise<void> {
    for (await rest(START_MS); !isDone && !stopping.signal.aborted; ) {
      const started = performance.now();
      // A store that is down or full is reported by the work that needs it.
      const hasFailed = await advance().then(
        () => false,
        () => true,
      );
      await rest(hasFailed ? AFTER_FAILURE_MS : performance.now() - started);
    }
  }

  async function fillBatch(batchId: string): Promise<void> {
    const [first, before] = idRange(batchId);
    const upTo = await progress();
    if (upTo === null || upTo >= before) return;
    for (let after: string | undefined = upTo.startsWith(first) ? upTo : first; after; await setImmediate()) {
      if (stopping.signal.aborted) throw new Failure('unavailable', 'store_unavailable', 'The store is closing.');
      after = (await backlog.fill(after, before, SESSIONS_A_WRITE)).at(SESSIONS_A_WRITE - 1);
    }
  }

  void run();
  return {
    async of(batchId) {
      if (isDone) return;
      const filling = batches.get(batchId) ?? fillBatch(batchId);
      batches.set(batchId, filling);
      await filling.catch((error: unknown) => {
        batches.delete(batchId);
        throw error;
      });
    },
    stop: () => stopping.abort(),
  };
}
