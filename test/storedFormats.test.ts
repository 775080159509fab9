// What a released Footnote stored must open, whole, in every later one. scripts/storeFixture.ts made the fixtures.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FORMAT } from '@footnote/store/format';
import { company, startTestbed } from '@footnote/testbed';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import Database from 'libsql';
import { BSON, MongoClient } from 'mongodb';
import { hasDatabases, startMongo, startRedis } from './support/databases.ts';
import { projectRoot, runFootnote, startServer } from './support/footnote.ts';
import { scratchFolder } from './support/processes.ts';

const fixture = (format, file) => join(projectRoot, `test/fixtures/format${format}`, file);

const restorers = {
  async sqlite(format, claimedFormat) {
    const FOOTNOTE_DATA_DIR = scratchFolder();
    const file = join(FOOTNOTE_DATA_DIR, 'footnote.db');
    copyFileSync(fixture(format, 'footnote.db'), file);
    if (claimedFormat) new Database(file).exec(`PRAGMA user_version = ${claimedFormat}`);
    return { FOOTNOTE_DATA_DIR };
  },
  async mongo(format, claimedFormat) {
    const [redis, mongo] = await Promise.all([startRedis(), startMongo()]);
    const client = new MongoClient(mongo.url);
    const collections = BSON.EJSON.parse(readFileSync(fixture(format, 'mongo.json'), 'utf8'));
    if (claimedFormat) collections.meta[0].version = claimedFormat;
    for (const [name, documents] of Object.entries(collections))
      await client.db('footnote').collection(name).insertMany(documents);
    await client.close();
    return { REDIS_URL: redis.url, MONGODB_URI: mongo.url };
  },
};

let testbed;
beforeAll(async () => {
  testbed = await startTestbed();
});
afterAll(() => testbed.close());

for (const [store, restore] of Object.entries(restorers)) {
  (store === 'sqlite' || hasDatabases ? describe : describe.skip)(store, () => {
    test.each(Array.from({ length: FORMAT }, (_, index) => index + 1))(
      'format %i opens whole, and its unfinished work carries on',
      async (format) => {
        const { singleId, sessions, batches } = JSON.parse(
          readFileSync(fixture(format, `${store}.shown.json`), 'utf8'),
        );
        const { client } = await startServer({ ...testbed.env, ...(await restore(format)) });
        expect(await Promise.all(sessions.map(({ id }) => client.sessions.get(id)))).toMatchObject(sessions);
        expect(await Promise.all(batches.map(({ id }) => client.batches.get(id)))).toMatchObject(batches);

        async function settled(starting) {
          let batch = await starting;
          for await (batch of client.batches.watch(batch.id));
          return batch;
        }

        // The same input again finds the unfinished batch.
        const rows = [0, 1].map((index) => ({ company: company(index).name, '$price.eur': '01067' }));
        const again = client.batches.create({ rows, template: batches[1].template, topK: 2, resume: true });
        expect(await settled(again)).toMatchObject({ id: batches[1].id, outcomes: { answered: 2 } });
        for (const { id } of batches.slice(2).filter(({ status }) => status === 'paused'))
          expect(await settled(client.batches.resume(id))).toMatchObject({ outcomes: { answered: 2 }, failedRedos: 0 });

        const { id } = batches[0];
        expect(await client.batches.rows(id, { q: `01067 ${company(0).founded}` })).toMatchObject({
          total: 1,
          items: [{ fields: { founded: { corrected: false } }, revision: { number: 1 } }],
        });
        await client.batches.correct(id, 1, 'founded', { value: 1800 });
        await settled(client.batches.addFields(id, { fields: 'employees:integer' }));
        const rerun = await settled(client.batches.rerun(id));
        expect((await client.batches.changes(rerun.id)).items).toEqual([]);
        expect((await client.batches.rows(rerun.id)).items[0].fields).toMatchObject({
          founded: { value: 1800, corrected: true },
          employees: { value: company(0).employees },
        });
        const followUp = await client.ask({ query: testbed.corpus.questions[16].question, parentId: singleId });
        expect(followUp.outcome).toBe('answered');
      },
    );

    test('a newer format is refused', async () => {
      const env = { ...testbed.env, ...(await restore(FORMAT, FORMAT + 1)) };
      expect(await runFootnote(['sessions', 'list'], env)).toMatchObject({
        status: 2,
        stderr: expect.stringMatching(/newer Footnote.*Upgrade/s),
      });
    });
  });
}
