import type { Batch } from '@footnote/client';
import { client } from '../api.ts';
import { describeOptions, draftOf } from '../ask/options.ts';
import { QuotesNotice } from '../ask/QuotesNotice.tsx';
import { count, moment } from '../format.ts';
import { useLive } from '../hooks/useLive.ts';
import { links } from '../links.ts';
import { useParams, withParams } from '../state/address.ts';
import { Badge } from '../ui/Badge.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { Page } from '../ui/Page.tsx';
import { Unloaded } from '../ui/Unloaded.tsx';
import { BatchActions } from './BatchActions.tsx';
import { Changes } from './Changes.tsx';
import { Holdup } from './Holdup.tsx';
import { Progress } from './Progress.tsx';
import { Sheet } from './Sheet.tsx';

export function BatchPage({ id }: { id: string }) {
  const live = useLive(client.batches, id);
  const { show } = useParams();
  const batch = live.value;
  if (!batch) return <Unloaded what="batch" {...live} />;
  const showsChanges = show === 'changes' && batch.previousId !== null;

  return (
    <Page title={batch.name} width="wide">
      <div class="page-head">
        <div>
          <h1 dir="auto">{batch.name}</h1>
          <Particulars batch={batch} />
        </div>
        <BatchActions batch={batch} />
      </div>
      <ErrorNotice error={live.error} retry={live.reload} />
      <Holdup batch={batch} />
      <QuotesNotice />
      {batch.status !== 'completed' && <Progress batch={batch} />}
      {batch.previousId && (
        <div class="spread">
          <nav class="segments" aria-label="This run">
            <a href={links.batch(id)} aria-current={showsChanges ? undefined : 'page'}>
              Rows
            </a>
            <a href={withParams(links.batch(id), { show: 'changes' })} aria-current={showsChanges ? 'page' : undefined}>
              What changed
            </a>
          </nav>
          <a href={links.batch(batch.previousId)}>The run before</a>
        </div>
      )}
      {showsChanges ? <Changes batch={batch} /> : <Sheet batch={batch} />}
    </Page>
  );
}

function Particulars({ batch }: { batch: Batch }) {
  const { status, total, createdAt, template, siteColumn, options } = batch;
  return (
    <p class="meta">
      <span role="status">
        <Badge state={status} />
      </span>
      <span>{count(total, 'row')}</span>
      <time dateTime={createdAt}>{moment(createdAt)}</time>
      {template && <bdi>{template}</bdi>}
      {siteColumn && <span>Own sites from “{siteColumn}”</span>}
      {describeOptions(draftOf(options)).map((limit) => (
        <span key={limit}>{limit}</span>
      ))}
    </p>
  );
}
