import { setTimeout as sleep } from 'node:timers/promises';
import { type State, states } from '@footnote/contract';
import { facetsOf, rowId } from '@footnote/engine';
import type { BatchSize, RowFilter, RowIndex, RowPaging } from '@footnote/engine/store';
import { zeroCounts } from '@footnote/engine/store';
import type { SessionHead } from '@footnote/research/records';
import { trailFields } from '@footnote/research/records';
import type { Db, Document, IndexDescription } from 'mongodb';
import type { Backfill, Backlog } from '../backfill.ts';
import { upgradeHead } from '../format.ts';
import { addSearchTexts } from './batches.ts';
import { formatStamp, type WithDb } from './connection.ts';
import { havingWords } from './query.ts';
import { unescapeUserKeys } from './userKeys.ts';

const TAGS = 'facets.tags';
const tagIndex = {
  name: 'byTag',
  key: { batchId: 1, [TAGS]: 1, state: 1, _id: 1 },
  partialFilterExpression: { [TAGS]: { $exists: true } },
} satisfies IndexDescription;

const ROWS_A_SCAN = 5_000;
const INDEX_RETRY_MS = 5_000;

export const HEAD = { _id: 0, state: 0, facets: 0, ...Object.fromEntries(trailFields.map((field) => [field, 0])) };

const sessions = (db: Db) => db.collection<Document & { _id: string }>('sessions');

/** A row without tags, as a queued one is, stays out of their index. */
export function storedFacets(session: SessionHead): Document {
  const { tags, ...facets } = facetsOf(session);
  return tags.length > 0 ? { ...facets, tags } : facets;
}

function queryOf({ id }: BatchSize, { states: wanted = [...states], tags = [], text }: RowFilter): Document {
  const conditions = [
    ...tags.map((anyOf) => ({ [TAGS]: { $in: anyOf } })),
    ...havingWords(['facets.asked', 'facets.found'], text),
  ];
  return { batchId: id, state: { $in: wanted }, ...(conditions.length > 0 && { $and: conditions }) };
}

interface Match {
  _id: string;
  state: State;
  key?: string | number;
}

function compareBy({ descending }: NonNullable<RowPaging['sort']>) {
  return ({ key: a }: Match, { key: b }: Match): number => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return (a < b ? -1 : Number(a > b)) * (descending ? -1 : 1);
  };
}

export function mongoRows(withDb: WithDb, backfill: Backfill, closed: AbortSignal): RowIndex {
  // On a large database the build outlasts a call. The server carries on, and asking again joins it.
  let hasTagIndex = false;
  async function buildTagIndex(): Promise<void> {
    while (!hasTagIndex && !closed.aborted) {
      hasTagIndex = await withDb((db) => sessions(db).createIndexes([tagIndex])).then(Boolean, () => false);
      if (!hasTagIndex) await sleep(INDEX_RETRY_MS, undefined, { signal: closed, ref: false }).catch(() => {});
    }
  }
  void buildTagIndex();

  /** The index that answers by itself, without a document being read. */
  function indexFor({ tags = [], text }: RowFilter): string | null {
    if (text || tags.length > Number(hasTagIndex)) return null;
    return tags.length > 0 ? tagIndex.name : 'byBatch';
  }

  /** The matches in input order, read in parts so that no call is long. */
  async function* scan(batch: BatchSize, filter: RowFilter, key?: string | null): AsyncGenerator<Match[]> {
    const projection = { state: 1, ...(key && { key: `$facets.keys.${key}` }) };
    for (let start = 0; start < batch.total; start += ROWS_A_SCAN) {
      const last = Math.min(start + ROWS_A_SCAN, batch.total) - 1;
      const query = { ...queryOf(batch, filter), _id: { $gte: rowId(batch.id, start), $lte: rowId(batch.id, last) } };
      const hint = hasTagIndex && filter.tags?.length ? tagIndex.name : 'byBatch';
      const options = { projection, hint, batchSize: ROWS_A_SCAN + 1 };
      const found = await withDb((db) => sessions(db).find<Match>(query, options).toArray());
      yield found.sort((a, b) => (a._id < b._id ? -1 : 1));
    }
  }

  return {
    async choose(batch, filter, { offset, limit, sort }) {
      await backfill.of(batch.id);
      const hint = indexFor(filter);
      if (hint && !sort?.key) {
        const order = { _id: sort?.descending ? -1 : 1 } as const;
        const options = { projection: { _id: 1 }, hint, sort: order, skip: offset, limit, batchSize: limit + 1 };
        return (await withDb((db) => sessions(db).find(queryOf(batch, filter), options).toArray())).map(
          ({ _id }) => _id,
        );
      }
      const matches: Match[] = [];
      for await (const part of scan(batch, filter, sort?.key)) {
        matches.push(...part);
        if (!sort?.key && !sort?.descending && matches.length >= offset + limit) break;
      }
      if (sort?.key) matches.sort(compareBy(sort));
      else if (sort?.descending) matches.reverse();
      return matches.slice(offset, offset + limit).map(({ _id }) => _id);
    },
    async count(batch, filter) {
      await backfill.of(batch.id);
      const counts = zeroCounts();
      const hint = indexFor(filter);
      if (!hint) {
        for await (const part of scan(batch, filter)) for (const { state } of part) counts[state]++;
        return counts;
      }
      const counting = (filter.states ?? states).map(async (state) => {
        const query = { ...queryOf(batch, filter), state };
        counts[state] = (await withDb((db) => db.command({ count: 'sessions', query, hint }))).n;
      });
      await Promise.all(counting);
      return counts;
    },
  };
}

export function mongoBacklog(withDb: WithDb): Backlog {
  const stamp = { _id: 'format', filledUpTo: { $exists: true } };
  return {
    progress: () => withDb(async (db) => (await formatStamp(db).findOne(stamp))?.filledUpTo ?? null),
    async saveProgress(upTo) {
      if (upTo === null) await addSearchTexts(withDb);
      await withDb((db) =>
        formatStamp(db).updateOne(
          stamp,
          upTo === null ? { $unset: { filledUpTo: 1 } } : { $max: { filledUpTo: upTo } },
        ),
      );
    },
    fill: (after, before, limit) =>
      withDb(async (db) => {
        const options = { projection: { _id: 1 }, sort: { _id: 1 }, limit, batchSize: limit + 1 } as const;
        const ids = (
          await sessions(db)
            .find({ _id: { $gt: after, $lt: before } }, options)
            .toArray()
        ).map(({ _id }) => _id);
        const lacking = { facets: { $exists: false } };
        const heads = await sessions(db)
          .find<SessionHead>({ _id: { $in: ids }, ...lacking }, { projection: HEAD, batchSize: limit + 1 })
          .toArray();
        // A session that has been written since has its own.
        const writes = heads.map((head) => ({
          updateOne: {
            filter: { _id: head.id, ...lacking },
            update: { $set: { facets: storedFacets(upgradeHead(unescapeUserKeys(head))) } },
          },
        }));
        if (writes.length > 0) await sessions(db).bulkWrite(writes, { ordered: false });
        return ids;
      }),
  };
}
