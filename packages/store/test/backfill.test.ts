import { rowId } from '@footnote/engine';
import { newSession } from '@footnote/research/records';
import { describe, expect, test } from '@jest/globals';
import { hasDatabases, startMongo } from '../../../test/support/databases.ts';
import { asFormat1 } from '../../../test/support/format1.ts';
import { eventually, scratchFolder } from '../../../test/support/processes.ts';
import { batchRecord } from '../../../test/support/records.ts';
import { startBackfill } from '../src/backfill.ts';
import { mongoStore } from '../src/mongoStore.ts';
import { sqliteStore } from '../src/sqliteStore.ts';

const TOTAL = 300;
const fieldSpecs = [{ name: 'size', type: 'integer', list: false }];
const rowsOf = (batchId) =>
  Array.from({ length: TOTAL }, (_, index) =>
    newSession({
      ...{ id: rowId(batchId, index), batchId, query: 'Size?', status: 'completed', outcome: 'answered', fieldSpecs },
      row: { index, cells: { town: index === 7 ? 'Köln' : 'Bonn' } },
      fields: { size: { value: index, citations: [], confidence: index % 3 ? 'high' : 'low' } },
    }),
  );

const places = {
  async SQLite() {
    const FOOTNOTE_DATA_DIR = scratchFolder();
    return { env: { FOOTNOTE_DATA_DIR }, open: () => sqliteStore(FOOTNOTE_DATA_DIR) };
  },
  async MongoDB() {
    const { url } = await startMongo();
    return { env: { MONGODB_URI: url }, open: () => mongoStore(url) };
  },
};

for (const [name, place] of Object.entries(places)) {
  (name === 'SQLite' || hasDatabases ? describe : describe.skip)(name, () => {
    test('rows of format 1 can be filtered at once, and searched once the backfill has reached them', async () => {
      const { env, open } = await place();
      const first = open();
      await first.sessions.insert([...rowsOf('a'), ...rowsOf('b')]);
      await first.batches.insert(batchRecord({ id: 'a', name: 'Städte.csv' }));
      await first.close();
      await asFormat1(env);

      const store = open();
      expect((await store.rows.count({ id: 'b', total: TOTAL }, { tags: [['0:low']] })).answered).toBe(TOTAL / 3);
      const found = async () => [
        ...(await store.sessions.marks({ text: 'koln' }, { limit: 9 })),
        ...(await store.batches.list({ phases: ['open'], text: 'stadte' }, { limit: 9 })),
      ];
      await eventually(async () => (await found()).length === 3);
      expect(await store.sessions.get('a-00007')).toMatchObject({
        corrections: [],
        revision: { number: 1 },
        draft: null,
      });
      await store.close();
    });
  });
}

test('a backfill that was stopped goes on where it was', async () => {
  const ids = Array.from({ length: 1_000 }, (_, index) => rowId('a', index));
  const filled = [];
  let upTo = '';
  const backlog = (onFill) => ({
    progress: async () => upTo,
    async saveProgress(id) {
      upTo = id;
    },
    async fill(after, before, limit) {
      const page = ids.filter((id) => id > after && id < before).slice(0, limit);
      filled.push(...page);
      onFill();
      return page;
    },
  });
  const interrupted = startBackfill(backlog(() => interrupted.stop()));
  await eventually(() => upTo);
  expect(filled.length).toBeLessThan(ids.length);
  startBackfill(backlog(() => {}));
  await eventually(() => upTo === null);
  expect(filled).toEqual(ids);
});
