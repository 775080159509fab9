import { type State, states, statesOf } from '@footnote/contract';
import { stoppedStates, storedState } from '@footnote/engine';
import { markFields, type Paging, type SessionFilter, type SessionStore, zeroCounts } from '@footnote/engine/store';
import type { SessionHead, SessionRecord } from '@footnote/research/records';
import { LRUCache } from 'lru-cache';
import type { Db, Document, IndexDescription } from 'mongodb';
import { upgradeHead, upgradeSession } from '../format.ts';
import { inserted, type WithDb } from './connection.ts';
import { HEAD, storedFacets } from './facets.ts';
import { commonQuery, pageOptions, webhookIndex } from './query.ts';
import { escapeUserKeys, unescapeUserKeys } from './userKeys.ts';

type SessionDocument = SessionRecord & { _id: string; state: State };

export const sessionIndexes: IndexDescription[] = [
  { name: 'byBatch', key: { batchId: 1, state: 1, _id: 1 } },
  { name: 'byState', key: { state: 1, _id: 1 } },
  { name: 'byParent', key: { parentId: 1 }, partialFilterExpression: { parentId: { $gt: '' } } },
  webhookIndex,
];

/** The states, in the order in which a row passes through them. */
const LIFE: State[][] = [['queued'], ['running'], [...statesOf('completed'), ...stoppedStates]];

const RECORD = { _id: 0, state: 0, facets: 0 };
const MARK = { _id: 0, ...Object.fromEntries(markFields.map((field) => [field, 1])) };

const sessions = (db: Db) => db.collection<SessionDocument>('sessions');

function documentOf<Session extends SessionHead>(session: Session) {
  return { _id: session.id, state: storedState(session), ...escapeUserKeys(session), facets: storedFacets(session) };
}

function queryOf(filter: SessionFilter, paging?: Paging): Document {
  // The question itself is for a session that has no facets yet.
  const common = commonQuery(filter, ['facets.asked', 'query'], paging);
  // Naming every state lets the batch index give rows in order, without a sort.
  const wanted = filter.states ?? (filter.batchId === undefined ? undefined : states);
  return {
    ...common,
    _id: filter.ids ? { ...common._id, $in: filter.ids } : common._id,
    parentId: filter.parentIds && { $gt: '', $in: filter.parentIds },
    batchId: filter.batchId,
    state: wanted && { $in: wanted },
    step: filter.step,
  };
}

/** Left to itself, the planner can learn a plan on a small batch that scans a million sessions later. */
function indexFor(filter: SessionFilter): string {
  if (filter.ids) return '_id_';
  if (filter.parentIds) return 'byParent';
  if (filter.webhookDueBy) return webhookIndex.name;
  if (filter.batchId !== undefined) return 'byBatch';
  return filter.states ? 'byState' : '_id_';
}

/** A pipeline, since a row whose redo is stopped goes back to the state of its result. */
function stopping(changes: Document): Document[] {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const literals = Object.fromEntries(given.map(([field, $literal]) => [field, { $literal }]));
  return [{ $set: { ...literals, state: { $ifNull: ['$outcome', changes.status] }, step: { $add: ['$step', 1] } } }];
}

export function mongoSessions(withDb: WithDb): SessionStore {
  const commonestState = new LRUCache<string, State>({ max: 1_000 });

  function find<T extends object>(projection: Document, upgrade: (stored: T) => T = (stored) => stored) {
    return (filter: SessionFilter, paging: Paging): Promise<T[]> =>
      withDb(async (db) => {
        const options = { ...pageOptions(paging), projection, hint: indexFor(filter) };
        return (await sessions(db).find<T>(queryOf(filter, paging), options).toArray())
          .map(unescapeUserKeys)
          .map(upgrade);
      });
  }

  return {
    insert: (records) => withDb((db) => inserted(sessions(db).insertMany(records.map(documentOf)))),
    get: (id) =>
      withDb(async (db) => {
        const record = await sessions(db).findOne<SessionRecord>({ _id: id }, { projection: RECORD });
        return record && upgradeSession(unescapeUserKeys(record));
      }),
    replace: (session, step) =>
      withDb(async (db) => {
        const result = await sessions(db).replaceOne({ _id: session.id, step }, documentOf(session));
        return result.matchedCount === 1;
      }),
    replaceHeads: (heads) =>
      withDb(async (db) => {
        const writes = heads.map(documentOf).map(({ _id, ...$set }) => ({
          updateOne: { filter: { _id, step: $set.step - 1 }, update: { $set } },
        }));
        return (await sessions(db).bulkWrite(writes, { ordered: false })).matchedCount;
      }),
    patch: (filter, patch) =>
      withDb(async (db) => {
        const $set = { ...escapeUserKeys(patch), state: patch.status, updatedAt: new Date().toISOString() };
        const isStopping = stoppedStates.some((state) => state === patch.status);
        const update = isStopping ? stopping($set) : { $set, $inc: { step: 1 } };
        const result = await sessions(db).updateMany(queryOf(filter), update, { hint: '_id_' });
        return result.matchedCount;
      }),
    records: find(RECORD, upgradeSession),
    heads: find<SessionHead>(HEAD, upgradeHead),
    marks: find(MARK),
    // Counting walks index entries, so the commonest state is not counted but taken from the total.
    count: (batch) =>
      withDb(async (db) => {
        const derived = commonestState.get(batch.id) ?? 'queued';
        const counts = zeroCounts();
        let left = batch.total;
        // Rows move on between the counts. In this order, such a row is never taken for a finished one.
        for (const group of derived === 'queued' || derived === 'running' ? LIFE.toReversed() : LIFE) {
          const counting = group
            .filter((state) => state !== derived)
            .map(async (state) => {
              const { n } = await db.command({
                count: 'sessions',
                query: { batchId: batch.id, state },
                hint: 'byBatch',
              });
              counts[state] = Math.min(n, left);
              left -= counts[state];
            });
          await Promise.all(counting);
        }
        counts[derived] = left;
        commonestState.set(
          batch.id,
          states.reduce((a, b) => (counts[b] > counts[a] ? b : a)),
        );
        return counts;
      }),
    delete: (ids) => withDb(async (db) => void (await sessions(db).deleteMany({ _id: { $in: ids } }))),
  };
}
