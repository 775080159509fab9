import type { SessionBrief } from '@footnote/client';
import { hasEnded } from '@footnote/contract';
import { answerBesideFields, type Value } from '@footnote/contract/render';
import { QuotesNotice } from '../ask/QuotesNotice.tsx';
import { Trouble } from '../messages/Trouble.tsx';
import { useService } from '../shell/service.ts';
import { Notice } from '../ui/Notice.tsx';
import { Answer } from './Answer.tsx';
import { Citations, Notes } from './citations.tsx';
import { causeOf } from './errors.ts';
import { Fields } from './Fields.tsx';

const activities = { search: 'Searching', scrape: 'Reading pages', llm: 'Weighing the passages' };

/** What a session has come to: its answer, fields and quotes, or why it has none. */
export function Result({ session }: { session: SessionBrief }) {
  const { citations, report, shortAnswer, redo } = session;
  const answer = answerBesideFields(session);
  const valuesOf = (index: number) => valuesCiting(session, index);
  return (
    <Citations citations={citations} valuesOf={valuesOf}>
      <Standing session={session} />
      {redo?.failure && session.status !== 'failed' && (
        <Notice tone="warning" title="This is the earlier result.">
          <Trouble reason={redo.failure} />
        </Notice>
      )}
      {answer && <Answer text={answer} report={report} shortAnswer={shortAnswer} />}
      <Fields session={session} />
      <Notes citations={citations} valuesOf={valuesOf} />
    </Citations>
  );
}

/** What the reader looks for in a quote: the values that rest on it, and the short answer. */
function valuesCiting({ fields, shortAnswer }: SessionBrief, index: number): Value[] {
  const claims = Object.values(fields ?? {}).flatMap((field) => [field, field.candidate]);
  const values = claims.map((claim) => (claim?.citations.includes(index) ? claim.value : null));
  return [...values, shortAnswer].filter((value) => value !== null);
}

/** Why a session has no whole answer, or none yet. */
export function Standing({ session }: { session: SessionBrief }) {
  const model = useService().value?.model;
  if (!hasEnded(session)) return <Working session={session} />;
  if (session.status === 'failed') {
    return (
      <Notice tone="error" title="The research failed.">
        <Trouble reason={causeOf(session) ?? ''} />
      </Notice>
    );
  }
  if (session.status === 'cancelled') {
    return (
      <Notice tone="info" title="Cancelled before it finished.">
        A retry carries on from where it stopped.
      </Notice>
    );
  }
  if (session.answerMode === 'quotes' && session.outcome !== 'not_found') {
    if (model === null) return <QuotesNotice />;
    return (
      <Notice tone="info" title="These are quotes, not a written answer.">
        No model weighed these passages. Ask again for a written answer.
      </Notice>
    );
  }
  if (session.outcome !== 'partial') return null;
  const cutShort = session.errors.findLast(({ stage }) => stage === 'llm');
  if (!cutShort) return <Notice tone="warning">Only part of this was answered from the pages that were read.</Notice>;
  return (
    <Notice tone="warning" title="The model answered only part of this.">
      <Trouble reason={cutShort.message} />
    </Notice>
  );
}

function Working({ session }: { session: SessionBrief }) {
  if (session.waitingFor) {
    return (
      <Notice tone="warning" title="Waiting:">
        <Trouble reason={session.waitingFor} />
      </Notice>
    );
  }
  return (
    <div class="skeleton">
      <p role="status">{session.status === 'queued' ? 'Waiting for its turn' : activities[session.stage]}…</p>
      <i />
      <i />
      <i />
    </div>
  );
}
