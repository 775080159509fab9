import type { Batch } from '@footnote/contract';
import { Session, SessionBrief } from '@footnote/contract';
import { asShown } from '@footnote/research';
import type { BatchRecord, SessionHead, SessionRecord } from '@footnote/research/records';
import type { Store } from '../store.ts';

/** Only what the schema names leaves the engine: a record also holds its webhook's address and its workings. */
function viewer<View>(shape: Record<keyof View, unknown>): (record: View & SessionHead) => View {
  const keys = Object.keys(shape) as (keyof View)[];
  return (record) => {
    const shown: View = asShown(record);
    const view = {} as Record<keyof View, unknown>;
    // The model of work that format 1 stored is not known.
    for (const key of keys) view[key] = shown[key] ?? null;
    return view as View;
  };
}

export const sessionView: (record: SessionRecord) => Session = viewer<Session>(Session.shape);
export const briefView: (head: SessionHead) => SessionBrief = viewer<SessionBrief>(SessionBrief.shape);

export async function batchView(store: Store, batch: BatchRecord): Promise<Batch> {
  const { answered, partial, not_found, ...others } = batch.finalCounts ?? (await store.sessions.count(batch));
  const running =
    others.running > 0
      ? await store.sessions.marks({ batchId: batch.id, states: ['running'] }, { limit: 100, newestFirst: true })
      : [];
  const { id, name, status, pausedReason, total, columns, template, options, source, createdAt, completedAt } = batch;
  return {
    id,
    name,
    status,
    pausedReason,
    total,
    counts: { ...others, completed: answered + partial + not_found },
    outcomes: { answered, partial, not_found },
    waitingFor: running.find((mark) => mark.waitingFor && !mark.waitsAlone)?.waitingFor ?? null,
    columns,
    template,
    siteColumn: batch.siteColumn,
    model: batch.model ?? null,
    previousId: batch.previousId,
    failedRedos: batch.failedRedos,
    retrying: batch.choice !== null,
    options,
    source,
    createdAt,
    completedAt,
  };
}
