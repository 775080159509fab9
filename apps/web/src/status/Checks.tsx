import type { Check } from '@footnote/client';
import { client } from '../api.ts';
import { clock } from '../format.ts';
import { useAction } from '../hooks/useAction.ts';
import { useStored } from '../state/stored.ts';
import { Badge } from '../ui/Badge.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';

const badges = {
  ok: { state: 'answered', label: 'OK' },
  warning: { state: 'partial', label: 'Warning' },
  failed: { state: 'failed', label: 'Failed' },
} as const;

export function Checks() {
  const { draft, update, clear } = useStored('checks', { checks: [] as Check[], at: 0 });
  const { run, busy, error } = useAction();

  async function check() {
    clear();
    update({ ...(await client.doctor()), at: Date.now() });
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
        Tries the model, each provider, the browser and the stores. {draft.at > 0 && `Last run: ${clock(draft.at)}.`}
      </p>
      <ErrorNotice error={error} />
      <ul class="checks" aria-live="polite">
        {draft.checks.map(({ name, status, detail, fix }) => (
          <li key={name}>
            <Badge {...badges[status]} />
            <strong>{name}</strong>
            <div>
              <Prose text={detail} />
              {fix && (
                <p class="hint">
                  <Prose text={fix} />
                </p>
              )}
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
