import type { CallOptions } from '@footnote/client';
import { useCallback, useEffect, useState } from 'preact/hooks';
import { type Task, useTask } from './useTask.ts';

/** Work at rest has no stream, yet someone else may resume, retry or delete it. */
const AT_REST_MS = 4_000;
const ENDED = ['completed', 'failed', 'cancelled'];

interface Watchable<T> {
  get(id: string, call: CallOptions): Promise<T>;
  watch(id: string, call: CallOptions): AsyncIterable<T>;
}

/** A session or a batch, kept up to date. */
export function useLive<T extends { status: string }>(resource: Watchable<T>, id: string) {
  const visible = useTabVisible();
  const follow = useCallback<Task<T>>(
    async (publish, signal) => {
      // A stream retries in silence, so a plain request goes first to show a failure at once.
      const first = await resource.get(id, { signal });
      publish(first);
      // All tabs share six connections to the server, so a hidden one holds none.
      if (!visible || ENDED.includes(first.status)) return;
      for await (const latest of resource.watch(id, { signal })) publish(latest);
    },
    [resource, id, visible],
  );
  return useTask(follow, { everyMs: AT_REST_MS });
}

function useTabVisible(): boolean {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const update = () => setVisible(!document.hidden);
    document.addEventListener('visibilitychange', update);
    return () => document.removeEventListener('visibilitychange', update);
  }, []);
  return visible;
}
