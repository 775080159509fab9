import type { Batch } from '@footnote/contract';
import { Session, SessionBrief } from '@footnote/contract';
import type { BatchRecord, SessionHead, SessionRecord } from '@footnote/research/records';
import { absentByDefault, defaultOptions } from '@footnote/research/records';
import type { Store } from '../store.ts';

/** Only what the schema names leaves the engine: a record also holds its webhook's address and its workings. */
function picker<View>(shape: Record<keyof View, unknown>): (record: View) => View {
  const keys = Object.keys(shape) as (keyof View)[];
  return (record) => {
    const view = {} as View;
    for (const key of keys) view[key] = record[key] === undefined ? (absentByDefault as View)[key] : record[key];
    return view;
  };
}

export const sessionView: (record: SessionRecord) => Session = picker<Session>(Session.shape);
export const briefView: (head: SessionHead) => SessionBrief = picker<SessionBrief>(SessionBrief.shape);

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
    siteColumn: batch.siteColumn ?? null,
    model: batch.model ?? null,
    previousId: batch.previousId ?? null,
    failedRedos: 0,
    retrying: false,
    options: { ...defaultOptions, ...options },
    source,
    createdAt,
    completedAt,
  };
}
