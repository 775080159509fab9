import type { CallOptions } from '@footnote/client';
import { useCallback, useEffect, useState } from 'preact/hooks';
import { client } from '../api.ts';
import { links } from '../links.ts';
import { setParams, useParams, withParams } from '../state/address.ts';
import { Icon } from '../ui/Icon.tsx';
import { Empty } from '../ui/Notice.tsx';
import { Page } from '../ui/Page.tsx';
import { BatchEntry, SessionEntry } from './entries.tsx';
import { PagedList } from './PagedList.tsx';

const TYPING_PAUSE_MS = 200;

export function HistoryPage({ batches }: { batches: boolean }) {
  const { q: typed = '' } = useParams();
  const [search, setSearch] = useState(typed.trim());
  useEffect(() => {
    const timer = setTimeout(() => setSearch(typed.trim()), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  const label = batches ? 'Search batch names' : 'Search questions and batch rows';
  return (
    <Page title="History" width="narrow">
      <div class="spread">
        <h1>History</h1>
        <nav class="segments" aria-label="Kind of work">
          <a href={withParams(links.history, { q: typed })} aria-current={batches ? undefined : 'page'}>
            Questions
          </a>
          <a href={withParams(links.batchHistory, { q: typed })} aria-current={batches ? 'page' : undefined}>
            Batches
          </a>
        </nav>
      </div>
      <div class="search">
        <Icon name="search" />
        <input
          type="search"
          aria-label={label}
          aria-keyshortcuts="/"
          placeholder={label}
          maxLength={200}
          value={typed}
          onInput={(event) => setParams({ q: event.currentTarget.value, pages: null })}
        />
      </div>
      {batches ? <Batches key={search} search={search} /> : <Questions key={search} search={search} />}
    </Page>
  );
}

function Questions({ search }: { search: string }) {
  // A batch's rows would bury the single questions, so they appear only in a search.
  const list = useCallback(
    (cursor: string | undefined, call: CallOptions) =>
      client.sessions.list({ cursor, ...(search ? { q: search } : { batchId: 'none' }) }, call),
    [search],
  );
  const empty = search ? (
    <Empty title="No matches">No question or row has all the words of “{search}”.</Empty>
  ) : (
    <Empty title="No questions yet">
      <a href={links.ask}>Ask one</a>, and it is kept here with its answer and quotes.
    </Empty>
  );
  return (
    <PagedList
      list={list}
      empty={empty}
      entry={(item) => <SessionEntry key={item.id} session={item} search={search} />}
    />
  );
}

function Batches({ search }: { search: string }) {
  const list = useCallback(
    (cursor: string | undefined, call: CallOptions) => client.batches.list({ cursor, q: search || undefined }, call),
    [search],
  );
  const empty = search ? (
    <Empty title="No matches">No batch has all the words of “{search}” in its name.</Empty>
  ) : (
    <Empty title="No batches yet">
      <a href={links.newBatch}>Bring a spreadsheet</a> to research each of its rows.
    </Empty>
  );
  return <PagedList list={list} empty={empty} entry={(item) => <BatchEntry key={item.id} batch={item} />} />;
}
