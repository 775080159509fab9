import type { ComponentChildren } from 'preact';
import { setParams, useParams } from '../state/address.ts';
import { Pending } from '../ui/Notice.tsx';
import { type List, useListing } from './useListing.ts';

interface PagedListProps<T> {
  list: List<T>;
  entry: (item: T) => ComponentChildren;
  empty: ComponentChildren;
  cursor?: string;
  number?: number;
}

/** One page of a list, and as many after it as the address asks for. */
export function PagedList<T extends { status: string }>({ list, entry, empty, cursor, number = 1 }: PagedListProps<T>) {
  const more = Number(useParams().pages) > number;
  const page = useListing(list, cursor);
  if (!page.value) return <Pending {...page} />;

  const { items, nextCursor } = page.value;
  return (
    <div>
      {items.length > 0 ? <ul>{items.map(entry)}</ul> : empty}
      {nextCursor && more && (
        <PagedList list={list} entry={entry} empty={null} cursor={nextCursor} number={number + 1} />
      )}
      {nextCursor && !more && (
        <button type="button" class="button more" onClick={() => setParams({ pages: number + 1 })}>
          Show more
        </button>
      )}
    </div>
  );
}
