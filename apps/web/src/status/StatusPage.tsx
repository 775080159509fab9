import type { ServiceStatus } from '@footnote/client';
import { QuotesNotice } from '../ask/QuotesNotice.tsx';
import { count } from '../format.ts';
import { links } from '../links.ts';
import { Trouble } from '../messages/Trouble.tsx';
import { useService } from '../shell/service.ts';
import { Badge } from '../ui/Badge.tsx';
import { Facts } from '../ui/Facts.tsx';
import { Notice, Pending } from '../ui/Notice.tsx';
import { Page } from '../ui/Page.tsx';
import { Prose } from '../ui/Prose.tsx';
import { placeOf } from '../ui/Source.tsx';
import { Checks } from './Checks.tsx';
import { Pools } from './Pools.tsx';

export function StatusPage() {
  const service = useService();
  return (
    <Page title="Status">
      <h1>Status</h1>
      {service.error && (
        <p>The status cannot be read until that is mended. The checks may say which part is at fault.</p>
      )}
      {!service.error && (service.value ? <Overview status={service.value} /> : <Pending />)}
      <Checks />
    </Page>
  );
}

function providerBadge(available: boolean | null) {
  if (available === null) return { state: 'queued', label: 'Not tried' } as const;
  return available
    ? ({ state: 'answered', label: 'Available' } as const)
    : ({ state: 'failed', label: 'Unavailable' } as const);
}

function Overview({ status }: { status: ServiceStatus }) {
  return (
    <>
      {status.waiting.map(({ waitingFor, sessions }) => (
        <Notice key={waitingFor} tone="warning" title={`${count(sessions, 'question is', 'questions are')} waiting:`}>
          <Trouble reason={waitingFor} />
        </Notice>
      ))}
      {status.pausedBatches.map(({ id, name, pausedReason }) => (
        <Notice key={id} tone="warning" title={`The batch “${name}” is paused.`}>
          <a href={links.batch(id)}>Open it</a>. {pausedReason && <Trouble reason={pausedReason} />}
        </Notice>
      ))}
      <QuotesNotice />
      <div class="columns">
        <section class="card stack">
          <h2>Server</h2>
          <Facts
            facts={[
              ['Model', status.model ?? 'None: answers are quotes'],
              ['Researches', status.source === 'web' ? 'The web' : `The folder “${placeOf(status.source)}”`],
              ['Runs as', status.mode === 'cluster' ? 'A cluster, on Redis and MongoDB' : 'One process, on SQLite'],
              ['Version', status.version],
            ]}
          />
        </section>
        <section class="card stack">
          <h2>Search providers</h2>
          {status.providers.length > 0 && status.providers.every(({ available }) => available === false) && (
            <Notice tone="warning" title="None of them answers.">
              Check the server’s internet connection and its search keys, then run the checks below.
            </Notice>
          )}
          <Facts
            facts={status.providers.map(({ name, available, reason }) => [
              name,
              <div key={name}>
                <Badge {...providerBadge(available)} />
                {reason && (
                  <p class="hint">
                    <Prose text={reason} />
                  </p>
                )}
              </div>,
            ])}
          />
          {status.providers.length === 0 && <p class="hint">None is in use.</p>}
        </section>
      </div>
      <Pools status={status} />
    </>
  );
}
