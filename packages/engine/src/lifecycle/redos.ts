import { setImmediate } from 'node:timers/promises';
import type { Redo } from '@footnote/contract';
import { asShown, firstStageOf, revising } from '@footnote/research';
import type { StageFunction } from '@footnote/research/ports';
import type { BatchRecord, SessionHead, SessionRecord } from '@footnote/research/records';
import type { Store } from '../store.ts';
import { rowId } from './ids.ts';
import { requeueing } from './sessionChanges.ts';

const ROWS_A_WRITE = 500;

/** What puts a row that has a result in line for a redo. Nothing of the result is touched. */
export function redoing(row: SessionHead, kind: Redo['kind'], model: string | null) {
  const askedAt = new Date().toISOString();
  // Added fields are looked for on the pages as they were read. For the rest, the cache would give the same again.
  const cacheNotBefore = kind === 'fields' ? row.cacheNotBefore : askedAt;
  return {
    ...requeueing,
    redo: { kind, askedAt, failure: null },
    stage: firstStageOf(row, kind),
    model,
    cacheNotBefore,
  };
}

/** A row that stopped carries on where it was. One that completed is researched afresh. */
export function retrying(row: SessionHead, model: string | null) {
  return row.status === 'completed' ? redoing(row, 'retry', model) : requeueing;
}

/** Changes each of the rows, in short writes. `change` returns null to leave one as it is. */
export async function changeRows(
  store: Store,
  ids: string[],
  change: (row: SessionHead) => Partial<SessionHead> | null,
) {
  for (let start = 0; start < ids.length; start += ROWS_A_WRITE) {
    // A row that was written meanwhile is read again.
    for (let left = ids.slice(start, start + ROWS_A_WRITE); left.length > 0; await setImmediate()) {
      const updatedAt = new Date().toISOString();
      const changed = (await store.sessions.heads({ ids: left }, { limit: left.length })).flatMap((row) => {
        const changes = change(row);
        return changes ? { ...row, ...changes, step: row.step + 1, updatedAt } : [];
      });
      const written = changed.length > 0 ? await store.sessions.replaceHeads(changed) : 0;
      left = written < changed.length ? changed.map(({ id }) => id) : [];
    }
  }
}

/** Gives the batch's fields to the rows that lack some. It can be run again after a crash. Needs the rows' lock. */
export async function spreadFields(store: Store, { id, total, model, options }: BatchRecord): Promise<void> {
  const { fieldSpecs } = options;
  const ids = Array.from({ length: total }, (_, index) => rowId(id, index));
  await changeRows(store, ids, (row) =>
    row.fieldSpecs?.length === fieldSpecs?.length ? null : addingFields(row, fieldSpecs, model),
  );
}

/** What gives a row its batch's fields, some of which are new. */
export function addingFields(row: SessionHead, fieldSpecs: SessionHead['fieldSpecs'], model: string | null) {
  const given = { fieldSpecs, beganWithoutFields: row.beganWithoutFields ?? row.fieldSpecs === null };
  // A row without a result looks for every field when it is retried, so a rerun that had begun starts over.
  if (row.outcome === null) return { ...given, redo: row.redo && { ...row.redo, askedAt: new Date().toISOString() } };
  // Fields whose redo stopped are looked for along with the new ones.
  const isTakenOver = row.redo?.kind === 'fields' && row.status !== 'completed';
  const earlierFailure = (isTakenOver ? row.earlierFailure : asShown(row).redo?.failure) ?? null;
  return { ...given, earlierFailure, ...redoing(row, 'fields', model) };
}

/** A rerun's rows are stored without their long trails, which each fetches when its turn comes. */
async function withEarlierTrail(store: Store, row: SessionRecord): Promise<SessionRecord> {
  const lacksTrail = row.redo && row.previous && row.outcome === null && !row.draft;
  const earlier = lacksTrail && row.previous ? await store.sessions.get(row.previous.id) : null;
  // The row may be gone, or have another result by now. Then the model reads everything.
  if (!earlier || earlier.revision?.completedAt !== row.revision?.completedAt) return row;
  return { ...row, iterations: earlier.iterations, work: earlier.work, pageDigests: earlier.pageDigests };
}

/** Has `runStage` make revisions, and redo rows without touching their earlier results. */
export function withRevisions(store: Store, runStage: StageFunction): StageFunction {
  const run = revising(runStage);
  return async (session, ports, call) => run(await withEarlierTrail(store, session), ports, call);
}
