import type { Batch, BatchRows, RowsQuery, SessionBrief } from '@footnote/client';
import { useLayoutEffect, useState } from 'preact/hooks';
import { client, explain } from '../api.ts';
import { isOutage } from '../messages/explain.ts';
import { useRevision } from '../state/changes.ts';
import { rowNumber } from './columns.tsx';

const BLOCK_ROWS = 50;
const RETRY_MS = 3_000;
/** Following a running batch may take a fifth of the server's time, however slow its filter is. */
const REST_FACTOR = 4;

interface Loaded extends Partial<BatchRows> {
  view?: string;
  /** What was asked for, and how far the batch had come, to tell when the window is out of date. */
  request?: string;
  progress?: string;
  offset?: number;
  restUntil?: number;
  error?: string | undefined;
}

export type RowWindow = ReturnType<typeof useRowWindow>;

/**
 * The rows from `first` to `last`, and a block on either side. Only those are held, and only one request is in
 * flight: however fast the table scrolls or the batch changes, the next request asks for what is wanted by then.
 */
export function useRowWindow(batch: Batch, query: RowsQuery, first: number, last: number) {
  const [loaded, setLoaded] = useState<Loaded>({});
  const [inFlight, setInFlight] = useState(false);
  const offset = Math.max(0, Math.floor(first / BLOCK_ROWS) - 1) * BLOCK_ROWS;
  const limit = (Math.floor(last / BLOCK_ROWS) + 2) * BLOCK_ROWS - offset;
  const view = JSON.stringify(query);
  const request = JSON.stringify([view, offset, limit, useRevision(), batch.completedAt]);
  const progress = JSON.stringify([batch.counts, batch.outcomes, batch.waitingFor]);
  const current = loaded.view === view ? loaded : {};

  async function load() {
    setInFlight(true);
    const start = Date.now();
    try {
      const rows = await client.batches.rows(batch.id, { ...query, offset, limit });
      setLoaded({
        ...rows,
        view,
        request,
        progress,
        offset,
        restUntil: Date.now() + (Date.now() - start) * REST_FACTOR,
      });
    } catch (failure) {
      const again = isOutage(failure) ? { progress: '', restUntil: Date.now() + RETRY_MS } : { progress };
      setLoaded({ ...current, view, request, ...again, error: explain(failure) });
    }
    setInFlight(false);
  }

  // A layout effect, so that the request does not wait for a paint.
  useLayoutEffect(() => {
    if (inFlight) return;
    if (loaded.request !== request) return void load();
    if (loaded.progress === progress) return;
    const timer = setTimeout(load, (loaded.restUntil ?? 0) - Date.now());
    return () => clearTimeout(timer);
  }, [request, progress, loaded, inFlight]);

  const { items = [], offset: start = 0, total, retryable, error } = current;
  return {
    /** Undefined until the view's first rows have come. */
    total,
    retryable,
    error,
    rowAt: (position: number): SessionBrief | undefined => items[position - start],
    positionOf(row: number): number | undefined {
      const index = items.findIndex((item) => rowNumber(item) === row);
      return index === -1 ? undefined : start + index;
    },
    /** Shows a changed row at once. The next load may move it, or take it out of the view. */
    replace: (row: SessionBrief) =>
      setLoaded((held) => ({ ...held, items: held.items?.map((item) => (item.id === row.id ? row : item)) })),
    reload: () => setLoaded({ ...loaded, request: '' }),
  };
}
