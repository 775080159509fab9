import type { ComponentChildren } from 'preact';
import { AskPage } from '../ask/AskPage.tsx';
import { BatchPage } from '../batch/BatchPage.tsx';
import { HistoryPage } from '../history/HistoryPage.tsx';
import { links } from '../links.ts';
import { NewListPage } from '../list/NewListPage.tsx';
import { NewBatchPage } from '../newBatch/NewBatchPage.tsx';
import { ReferencePage } from '../reference/ReferencePage.tsx';
import { SessionPage } from '../session/SessionPage.tsx';
import { StatusPage } from '../status/StatusPage.tsx';
import { Page } from '../ui/Page.tsx';

export interface Route {
  /** Its link in the header, if it has one. */
  section?: string;
  page: ComponentChildren;
}

export function routeOf(path: string): Route {
  if (location.pathname.startsWith(links.reference)) return { section: links.reference, page: <ReferencePage /> };
  const [, name = '', id] = path.split('/');
  if (name === '') return { section: links.ask, page: <AskPage /> };
  if (name === 'batches' && id === 'new') return { section: links.newBatch, page: <NewBatchPage /> };
  if (name === 'lists' && id === 'new') return { section: links.newBatch, page: <NewListPage /> };
  if (name === 'batches' && id) return { page: <BatchPage key={id} id={id} /> };
  if (name === 'sessions' && id) return { page: <SessionPage key={id} id={id} /> };
  if (name === 'history') return { section: links.history, page: <HistoryPage batches={id === 'batches'} /> };
  if (name === 'status') return { section: links.status, page: <StatusPage /> };
  return {
    page: (
      <Page title="No such page">
        <h1>No such page</h1>
        <p>
          Look for it in the <a href={links.history}>history</a>, or <a href={links.ask}>ask a question</a>.
        </p>
      </Page>
    ),
  };
}
