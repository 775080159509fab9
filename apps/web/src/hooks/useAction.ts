import { useRef, useState } from 'preact/hooks';
import { explain } from '../api.ts';
import { isAway } from '../messages/explain.ts';
import { useService } from '../shell/service.ts';
import { announceChange } from '../state/changes.ts';

const BACK = 'Footnote is answering again, but that may not have gone through. Try again: it will not be done twice.';

interface Failed {
  message: string;
  /** When the server was found to be away, if that was the cause. */
  outageAt: number | null;
}

/** Runs what a button does, one press at a time, and keeps its failure to be shown. Every tab then refreshes. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [failed, setFailed] = useState<Failed | null>(null);
  const running = useRef(false);
  const answeredAt = useService().value?.askedAt ?? 0;

  async function run(action: () => Promise<unknown>) {
    if (running.current) return;
    running.current = true;
    setBusy(true);
    setFailed(null);
    try {
      await action();
    } catch (failure) {
      setFailed({ message: explain(failure), outageAt: isAway(failure) ? Date.now() : null });
    }
    running.current = false;
    setBusy(false);
    announceChange();
  }

  const isBack = failed?.outageAt && answeredAt > failed.outageAt;
  return { run, busy, error: isBack ? BACK : (failed?.message ?? null) };
}
