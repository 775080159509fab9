import { setImmediate } from 'node:timers/promises';
import type { Paging } from '../store.ts';

/** Walks a whole list a page at a time. It lets other work in between pages, since SQLite never does. */
export async function* pages<T extends { id: string }>(
  limit: number,
  list: (paging: Paging) => Promise<T[]>,
): AsyncGenerator<T[]> {
  for (let after: string | undefined; ; await setImmediate()) {
    const page = await list({ limit, after });
    if (page.length > 0) yield page;
    if (page.length < limit) return;
    after = page.at(-1)?.id;
  }
}
