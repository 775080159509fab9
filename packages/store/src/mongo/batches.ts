import { searchText } from '@footnote/engine';
import type { BatchStore } from '@footnote/engine/store';
import type { BatchRecord } from '@footnote/research/records';
import type { Db, IndexDescription } from 'mongodb';
import { upgradeBatch } from '../format.ts';
import { inserted, type WithDb } from './connection.ts';
import { commonQuery, pageOptions, webhookIndex } from './query.ts';
import { escapeUserKeys, unescapeUserKeys } from './userKeys.ts';

export const batchIndexes: IndexDescription[] = [{ name: 'byPhase', key: { phase: 1, _id: 1 } }, webhookIndex];

const batches = (db: Db) => db.collection<BatchRecord & { _id: string; searchText?: string }>('batches');
const projection = { _id: 0, searchText: 0 };

const documentOf = (batch: BatchRecord) => ({ ...escapeUserKeys(batch), searchText: searchText(batch.name) });
const recordOf = (document: BatchRecord) => upgradeBatch(unescapeUserKeys(document));

/** For the batches of format 1. */
export async function addSearchTexts(withDb: WithDb): Promise<void> {
  const lacking = { searchText: { $exists: false }, name: /[^ -~]/ };
  const found = await withDb((db) =>
    batches(db)
      .find(lacking, { projection: { name: 1 } })
      .toArray(),
  );
  for (const { _id, name } of found)
    await withDb((db) => batches(db).updateOne({ _id }, { $set: { searchText: searchText(name) } }));
}

export function mongoBatches(withDb: WithDb): BatchStore {
  return {
    insert: (batch) => withDb((db) => inserted(batches(db).insertOne({ _id: batch.id, ...documentOf(batch) }))),
    get: (id) =>
      withDb(async (db) => {
        const batch = await batches(db).findOne<BatchRecord>({ _id: id }, { projection });
        return batch && recordOf(batch);
      }),
    replace: (batch, version) =>
      withDb(async (db) => {
        const result = await batches(db).replaceOne({ _id: batch.id, version }, documentOf(batch));
        return result.matchedCount === 1;
      }),
    list: (filter, paging) =>
      withDb(async (db) => {
        const { phases, status, fingerprint } = filter;
        const query = {
          ...commonQuery(filter, ['searchText', 'name'], paging),
          phase: { $in: phases },
          status,
          fingerprint,
        };
        const options = {
          ...pageOptions(paging),
          projection,
          hint: filter.webhookDueBy ? webhookIndex.name : 'byPhase',
        };
        return (await batches(db).find<BatchRecord>(query, options).toArray()).map(recordOf);
      }),
    delete: (id) => withDb(async (db) => void (await batches(db).deleteOne({ _id: id }))),
  };
}
