import type { Session } from '@footnote/client';
import { stateOf } from '@footnote/contract';
import { useCallback } from 'preact/hooks';
import { client } from '../api.ts';
import { describeOptions, draftOf } from '../ask/options.ts';
import { moment, number, shortened } from '../format.ts';
import { useLive } from '../hooks/useLive.ts';
import { useSession } from '../hooks/useSession.ts';
import { type Task, useTask } from '../hooks/useTask.ts';
import { links } from '../links.ts';
import { draftAgain } from '../list/draft.ts';
import { FoundList } from '../list/FoundList.tsx';
import { withParams } from '../state/address.ts';
import { Badge } from '../ui/Badge.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { Page } from '../ui/Page.tsx';
import { Unloaded } from '../ui/Unloaded.tsx';
import { FollowUps } from './FollowUps.tsx';
import { Result } from './Result.tsx';
import { SessionActions } from './SessionActions.tsx';
import { Trail } from './Trail.tsx';

const NAME_CHARS = 160;

export function SessionPage({ id }: { id: string }) {
  const live = useLive(client.sessions, id);
  const session = live.value;
  if (!session) return <Unloaded what="question" {...live} />;

  return (
    <Page title={session.query}>
      <div class="page-head">
        <div>
          {session.parentId && <Parent id={session.parentId} />}
          <h1 dir="auto">{session.query}</h1>
          <Byline session={session} />
        </div>
        <SessionActions session={session} />
      </div>
      <ErrorNotice error={live.error} retry={live.reload} />
      <div class="session">
        <div class="stack loose">
          {session.list ? <FoundList session={session} list={session.list} /> : <Result session={session} />}
          {session.status === 'completed' && !session.list && <FollowUps session={session} />}
        </div>
        <Trail session={session} />
      </div>
    </Page>
  );
}

function Parent({ id }: { id: string }) {
  const { value: parent, gone } = useSession(id);
  return (
    <p class="hint parent">
      Follows up on{' '}
      {gone ? (
        'a question that has been deleted'
      ) : (
        <a href={links.session(id)}>
          <bdi>{parent ? shortened(parent.query, NAME_CHARS) : 'an earlier question'}</bdi>
        </a>
      )}
    </p>
  );
}

function Byline({ session }: { session: Session }) {
  const limits = describeOptions(draftOf(session));
  return (
    <>
      <p class="meta">
        <span role="status">
          <Badge state={stateOf(session)} />
        </span>
        <time dateTime={session.createdAt}>{moment(session.createdAt)}</time>
        {session.batchId && session.row && <RowOfBatch id={session.batchId} index={session.row.index} />}
        {session.list ? (
          <a href={links.newList} onClick={() => draftAgain(session)}>
            Edit and find again
          </a>
        ) : (
          <a href={links.askAgain(session.id)}>Edit and ask again</a>
        )}
      </p>
      {limits.length > 0 && (
        <ul class="limits" aria-label="Options">
          {limits.map((limit) => (
            <li key={limit}>{limit}</li>
          ))}
        </ul>
      )}
    </>
  );
}

function RowOfBatch({ id, index }: { id: string; index: number }) {
  const load = useCallback<Task<string>>(
    async (publish, signal) => publish((await client.batches.get(id, { signal })).name),
    [id],
  );
  const name = useTask(load).value;
  return (
    <a href={withParams(links.batch(id), { row: index + 1 })}>
      Row {number(index + 1)} of <bdi>{name ?? 'a batch'}</bdi>
    </a>
  );
}
