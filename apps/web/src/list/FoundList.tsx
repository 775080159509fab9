import type { Session } from '@footnote/client';
import { hasEnded, type List, type ListItem } from '@footnote/contract';
import { number } from '../format.ts';
import { links } from '../links.ts';
import { draftFromList } from '../newBatch/draft.ts';
import { Standing } from '../session/Result.tsx';
import { Icon } from '../ui/Icon.tsx';
import { Notice } from '../ui/Notice.tsx';
import { Excerpt } from '../ui/Quote.tsx';
import { SourceLink } from '../ui/Source.tsx';

/** The things that have been found so far, each with the words that show it to fit. */
export function FoundList({ session, list }: { session: Session; list: List }) {
  const { items, limit } = list;
  return (
    <>
      {session.status !== 'completed' && <Standing session={session} />}
      <div class="spread">
        <h2 aria-live="polite">
          Found {number(items.length)} of {number(limit)}
        </h2>
        <Onward session={session} list={list} />
      </div>
      {session.status === 'completed' && items.length < limit && <Shortfall ranOut={list.ranOut} />}
      {items.length > 0 && (
        <ol class="found" aria-label="The list">
          {items.map((item, index) => (
            <Item key={index} item={item} />
          ))}
        </ol>
      )}
    </>
  );
}

function Shortfall({ ranOut }: { ranOut: boolean }) {
  return ranOut ? (
    <Notice tone="info" title="The search ran out of sources.">
      Other words, or more iterations under Options, may find more.
    </Notice>
  ) : (
    <Notice tone="warning" title="The list may be incomplete.">
      A search or a page failed, as the research shows. Finding it again may give more.
    </Notice>
  );
}

/** Leads to the list's batch, or to the form that starts one. */
function Onward({ session, list }: { session: Session; list: List }) {
  if (list.batchId) {
    return (
      <a class="button primary" href={links.batch(list.batchId)}>
        Open the sheet of fields
        <Icon name="arrow" />
      </a>
    );
  }
  if (!hasEnded(session)) return session.fieldSpecs && <p class="hint">Their fields are researched next.</p>;
  if (list.items.length === 0) return null;
  return (
    <a class="button primary" href={links.newBatch} onClick={() => draftFromList(session, list)}>
      Research these
      <Icon name="arrow" />
    </a>
  );
}

function Item({ item: { name, website, source, quote } }: { item: ListItem }) {
  return (
    <li>
      <div>
        <strong dir="auto">{name}</strong>
        <p class="meta">{website ? <SourceLink url={website} title="" /> : 'No website given'}</p>
      </div>
      <figure class="quote">
        <Excerpt quote={quote} source={source} value={name} />
      </figure>
    </li>
  );
}
