import type { ListedSession } from '@footnote/contract';
import { client } from '../api.ts';
import { links } from '../links.ts';
import { ErrorNotice } from '../ui/Notice.tsx';
import { SessionEntry } from './entries.tsx';
import { type List, useListing } from './useListing.ts';

const listRecent: List<ListedSession> = (_cursor, call) => client.sessions.list({ batchId: 'none', limit: 5 }, call);

export function RecentQuestions() {
  const { value, error, reload } = useListing(listRecent);
  if (value ? value.items.length === 0 : !error) return null;
  return (
    <section class="recent">
      <div class="spread">
        <h2 class="eyebrow">Recent questions</h2>
        <a href={links.history}>All history</a>
      </div>
      {!value && <ErrorNotice error={error} retry={reload} />}
      <ul>
        {value?.items.map((session) => (
          <SessionEntry key={session.id} session={session} />
        ))}
      </ul>
    </section>
  );
}
