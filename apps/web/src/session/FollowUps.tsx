import type { Session } from '@footnote/client';
import type { ListedSession } from '@footnote/contract';
import { useCallback } from 'preact/hooks';
import { client } from '../api.ts';
import { QuestionForm } from '../ask/QuestionForm.tsx';
import { SessionEntry } from '../history/entries.tsx';
import { type List, useListing } from '../history/useListing.ts';
import { useStored } from '../state/stored.ts';
import { ErrorNotice } from '../ui/Notice.tsx';

/** The most that one page of the API holds. */
const MOST_LISTED = 200;

/** The questions that were asked after this one, and the box for another. */
export function FollowUps({ session: { id: parentId } }: { session: Session }) {
  const { draft, update, clear } = useStored(`follow-up:${parentId}`, { query: '' });
  const list = useCallback<List<ListedSession>>(
    (_cursor, call) => client.sessions.list({ parentId, limit: MOST_LISTED }, call),
    [parentId],
  );
  const { value, error, reload } = useListing(list);

  return (
    <>
      {!value && <ErrorNotice error={error} retry={reload} />}
      {value && value.items.length > 0 && (
        <section class="stack">
          <h2 class="eyebrow">Follow-ups</h2>
          <ul aria-label="Follow-ups">
            {value.items.toReversed().map((followUp) => (
              <SessionEntry key={followUp.id} session={followUp} />
            ))}
          </ul>
        </section>
      )}
      <QuestionForm
        label="Follow-up question"
        placeholder="Ask a follow-up"
        submitLabel="Follow up"
        query={draft.query}
        onInput={(query) => update({ query })}
        options={() => ({ parentId })}
        onStarted={clear}
      />
    </>
  );
}
