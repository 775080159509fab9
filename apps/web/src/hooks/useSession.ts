import type { Session } from '@footnote/client';
import { useCallback } from 'preact/hooks';
import { client } from '../api.ts';
import { type Task, useTask } from './useTask.ts';

/** A session that a page only refers to, if there is one. */
export function useSession(id: string | null | undefined) {
  const load = useCallback<Task<Session>>(
    async (publish, signal) => {
      if (id) publish(await client.sessions.get(id, { signal }));
    },
    [id],
  );
  return useTask(load);
}
