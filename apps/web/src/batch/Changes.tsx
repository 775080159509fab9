import type { Batch, BatchChanges, Change } from '@footnote/client';
import { useCallback } from 'preact/hooks';
import { client } from '../api.ts';
import { count, number } from '../format.ts';
import { type Task, useTask } from '../hooks/useTask.ts';
import { links } from '../links.ts';
import { setParams, useParams, withParams } from '../state/address.ts';
import { Empty, ErrorNotice, Pending } from '../ui/Notice.tsx';
import { Excerpt } from '../ui/Quote.tsx';
import { Value } from '../ui/Value.tsx';

const PAGE_ROWS = 50;
const POLL_MS = 3_000;

/** The cells of a rerun that differ from the run before, each with its old and new quote. */
export function Changes({ batch: { id, status, total, completedAt } }: { batch: Batch }) {
  const offset = Math.min(total, Math.max(0, Math.trunc(Number(useParams().skip)) || 0));
  const isOpen = status === 'running' || status === 'paused';
  const changes = useTask(
    useCallback<Task<BatchChanges>>(
      async (publish, signal) => publish(await client.batches.changes(id, { offset, limit: PAGE_ROWS }, { signal })),
      [id, offset, completedAt],
    ),
    { everyMs: isOpen ? POLL_MS : undefined },
  );
  if (!changes.value) return <Pending {...changes} />;
  const { items, changedRows, nextOffset } = changes.value;
  if (changedRows === 0) {
    const title = isOpen ? 'No changes so far' : 'Nothing changed';
    return <Empty title={title}>A reworded answer, or a page that could not be read, is no change.</Empty>;
  }

  function turnTo(skip: number) {
    setParams({ skip: skip || undefined }, { push: true });
    scrollTo(0, 0);
  }

  return (
    <>
      <ErrorNotice error={changes.error} retry={changes.reload} />
      <p class="hint" role="status">
        {number(changedRows)} of {count(total, 'row')} changed{isOpen && ' so far'}.
      </p>
      <ol class="changes" aria-label="Changes">
        {items.map((change) => (
          <li key={`${change.row}:${change.field}`}>
            <div>
              <a href={withParams(links.batch(id), { row: change.row, column: change.field })}>
                Row {number(change.row)}: <bdi>{change.field}</bdi>
              </a>
              <p class="hint" dir="auto">
                {change.query}
              </p>
            </div>
            <Side label="Before" value={change.before} quote={change.beforeQuote} source={change.beforeSource} />
            <Side label="Now" value={change.after} quote={change.afterQuote} source={change.afterSource} />
          </li>
        ))}
      </ol>
      <div class="actions">
        {offset > 0 && (
          <button type="button" class="button" onClick={() => turnTo(Math.max(0, offset - PAGE_ROWS))}>
            Previous changes
          </button>
        )}
        {nextOffset !== null && (
          <button type="button" class="button" onClick={() => turnTo(nextOffset)}>
            More changes
          </button>
        )}
      </div>
    </>
  );
}

interface SideProps {
  label: string;
  value: Change['before'];
  quote: string | null;
  source: string | null;
}

function Side({ label, value, quote, source }: SideProps) {
  return (
    <figure class="quote">
      <p class="verdict">
        <span class="eyebrow">{label}</span>
        <strong>{value === null ? <span class="blank">Blank</span> : <Value value={value} />}</strong>
      </p>
      {quote && source && <Excerpt quote={quote} source={source} value={value} />}
    </figure>
  );
}
