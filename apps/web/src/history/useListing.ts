import type { CallOptions } from '@footnote/client';
import { useCallback } from 'preact/hooks';
import { type Task, useTask } from '../hooks/useTask.ts';

const WHILE_WORKING_MS = 2_000;
const AT_REST_MS = 10_000;
/** A search of many rows is slow, and an open tab must not keep the server busy with it. */
const REST_FOR_EFFORT = 10;

export interface Listing<T> {
  items: T[];
  nextCursor: string | null;
}

/** Memoised. */
export type List<T> = (cursor: string | undefined, call: CallOptions) => Promise<Listing<T>>;

type Timed<T> = Listing<T> & { tookMs: number };

function pace({ items, tookMs }: Timed<{ status: string }>): number {
  const isWorking = items.some(({ status }) => status === 'queued' || status === 'running');
  return Math.max(isWorking ? WHILE_WORKING_MS : AT_REST_MS, tookMs * REST_FOR_EFFORT);
}

/** One page of a list, kept up to date: closely while some of its work runs. */
export function useListing<T extends { status: string }>(list: List<T>, cursor?: string) {
  const load = useCallback<Task<Timed<T>>>(
    async (publish, signal) => {
      const start = performance.now();
      const listing = await list(cursor, { signal });
      publish({ ...listing, tookMs: performance.now() - start });
    },
    [list, cursor],
  );
  return useTask<Timed<T>>(load, { everyMs: pace });
}
