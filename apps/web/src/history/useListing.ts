import type { CallOptions } from '@footnote/client';
import { useCallback } from 'preact/hooks';
import { type Task, useTask } from '../hooks/useTask.ts';

const WHILE_WORKING_MS = 2_000;
const AT_REST_MS = 10_000;

export interface Listing<T> {
  items: T[];
  nextCursor: string | null;
}

/** Memoised. */
export type List<T> = (cursor: string | undefined, call: CallOptions) => Promise<Listing<T>>;

const pace = ({ items }: Listing<{ status: string }>) =>
  items.some(({ status }) => status === 'queued' || status === 'running') ? WHILE_WORKING_MS : AT_REST_MS;

/** One page of a list, kept up to date: closely while some of its work runs. */
export function useListing<T extends { status: string }>(list: List<T>, cursor?: string) {
  const load = useCallback<Task<Listing<T>>>(
    async (publish, signal) => publish(await list(cursor, { signal })),
    [list, cursor],
  );
  return useTask<Listing<T>>(load, { everyMs: pace });
}
