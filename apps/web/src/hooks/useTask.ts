import { useLayoutEffect, useState } from 'preact/hooks';
import { explain } from '../api.ts';
import { isGone, isOutage } from '../messages/explain.ts';
import { useRevision } from '../state/changes.ts';

const RETRY_MS = 3_000;

/** Loads or follows a value. It may publish many times, and must stop when the signal aborts. */
export type Task<T> = (publish: (value: T) => void, signal: AbortSignal) => Promise<void>;

interface Loaded<T> {
  value?: T | undefined;
  error?: string;
  /** It has been deleted, so there is no value any more. */
  gone?: boolean;
}

/**
 * Runs a memoised task while the component is mounted, and again whenever its value may be out of date: after an
 * action in any tab, on return to this one, until an outage is over, and `everyMs` after it ends. The last value
 * stays meanwhile.
 */
export function useTask<T>(task: Task<T>, { everyMs }: { everyMs?: number | ((value: T) => number) } = {}) {
  const [state, setState] = useState<Loaded<T>>({});
  const [round, setRound] = useState(0);
  const revision = useRevision();
  const reload = () => setRound((last) => last + 1);

  // A layout effect, so that the request does not wait for a paint.
  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const repeatAfter = (ms: number | undefined) => {
      // A hidden tab is refreshed when it is seen again.
      if (ms && !signal.aborted) timer = setTimeout(() => document.hidden || reload(), ms);
    };
    let restMs = typeof everyMs === 'number' ? everyMs : undefined;
    function publish(value: T) {
      if (typeof everyMs === 'function') restMs = everyMs(value);
      if (!signal.aborted) setState({ value });
    }
    task(publish, signal).then(
      () => repeatAfter(restMs),
      (failure: unknown) => {
        if (signal.aborted) return;
        const [error, gone] = [explain(failure), isGone(failure)];
        setState(({ value }) => ({ value: gone ? undefined : value, error, gone }));
        if (isOutage(failure)) repeatAfter(RETRY_MS);
      },
    );
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [task, round, revision, everyMs]);

  return { ...state, reload };
}
