import type { Batch } from '@footnote/client';
import { type ListedSession, stateOf } from '@footnote/contract';
import { finishedRows } from '../batch/counts.ts';
import { count, moment, number, shortened } from '../format.ts';
import { links } from '../links.ts';
import { Badge } from '../ui/Badge.tsx';
import { tellingCells } from './tellingCells.ts';

const QUESTION_CHARS = 200;

interface SessionEntryProps {
  session: ListedSession;
  /** The words that found it. */
  search?: string;
}

export function SessionEntry({ session, search = '' }: SessionEntryProps) {
  const { row, shortAnswer, batchName } = session;
  const cells = tellingCells(session, search);
  return (
    <li class="entry">
      <a href={links.session(session.id)} dir="auto">
        {shortened(session.query, QUESTION_CHARS)}
      </a>
      <Badge state={stateOf(session)} />
      {cells.length > 0 && (
        <p class="cells" dir="auto">
          {cells.join(' · ')}
        </p>
      )}
      <p class="meta">
        {shortAnswer && <bdi class="gist">{shortAnswer}</bdi>}
        <time dateTime={session.createdAt}>{moment(session.createdAt)}</time>
        {session.citations.length > 0 && <span>{count(session.citations.length, 'quote')}</span>}
        {session.list && <span>A list of {number(session.list.items.length)}</span>}
        {session.parentId && <span>Follow-up</span>}
        {row && (
          <span>
            Row {number(row.index + 1)} of <bdi>{batchName ?? 'a batch'}</bdi>
          </span>
        )}
      </p>
    </li>
  );
}

export function BatchEntry({ batch }: { batch: Batch }) {
  return (
    <li class="entry">
      <a href={links.batch(batch.id)} dir="auto">
        {batch.name}
      </a>
      <Badge state={batch.status} />
      <p class="meta">
        <time dateTime={batch.createdAt}>{moment(batch.createdAt)}</time>
        <span>
          {number(finishedRows(batch))} of {count(batch.total, 'row')} finished
        </span>
        {batch.counts.failed > 0 && <span>{number(batch.counts.failed)} failed</span>}
      </p>
    </li>
  );
}
