import { useState } from 'preact/hooks';
import { explain } from '../api.ts';

/** Runs what a button does, and keeps its failure to be shown. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string | null>(null);

  async function run(action: () => Promise<unknown>) {
    if (busy) return;
    setBusy(true);
    setError(null);
    await action().catch((failure: unknown) => setError(explain(failure)));
    setBusy(false);
  }

  return { run, busy, error };
}
