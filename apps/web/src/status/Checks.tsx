import type { Check } from '@footnote/client';
import { useState } from 'preact/hooks';
import { client } from '../api.ts';
import { useAction } from '../hooks/useAction.ts';
import { Badge } from '../ui/Badge.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';

const badges = {
  ok: { state: 'answered', label: 'OK' },
  warning: { state: 'partial', label: 'Warning' },
  failed: { state: 'failed', label: 'Failed' },
} as const;

export function Checks() {
  const [checks, setChecks] = useState<Check[]>([]);
  const { run, busy, error } = useAction();

  async function check() {
    setChecks([]);
    setChecks((await client.doctor()).checks);
  }

  return (
    <section class="card stack">
      <div class="spread">
        <h2>Checks</h2>
        <button type="button" class="button" aria-busy={busy} onClick={() => run(check)}>
          {busy ? 'Checking…' : 'Run checks'}
        </button>
      </div>
      <p class="hint">
        Tries the model, each provider, the browser and the stores, as <code>footnote doctor</code> does.
      </p>
      <ErrorNotice error={error} />
      <ul class="checks" aria-live="polite">
        {checks.map(({ name, status, detail, fix }) => (
          <li key={name}>
            <Badge {...badges[status]} />
            <strong>{name}</strong>
            <div>
              {detail}
              {fix && <p class="hint">{fix}</p>}
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
