// Has the product fill both stores, and saves them as test/fixtures/formatN. Run it once for each new format:
// npx tsx scripts/storeFixture.ts
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Batch, Client } from '@footnote/client';
import { FORMAT } from '@footnote/store/format';
import { company, startTestbed } from '@footnote/testbed';
import Database from 'libsql';
import { BSON, MongoClient } from 'mongodb';
import { projectRoot, startCluster, startServer } from '../test/support/footnote.ts';
import { scratchFolder } from '../test/support/processes.ts';

const folder = join(projectRoot, 'test/fixtures', `format${FORMAT}`);
const testbed = await startTestbed();

/**
 * A finished question, a finished batch with fields and a correction, a batch that paused halfway through its rows'
 * work, a rerun, and a rerun of that one, which paused halfway through adding a field.
 */
async function fill(client: Client, name: string): Promise<void> {
  const rows = [0, 1].map((index) => ({ company: company(index).name, '$price.eur': '01067' }));
  async function settled(starting: Promise<Batch>): Promise<Batch> {
    let batch = await starting;
    for await (batch of client.batches.watch(batch.id));
    return batch;
  }
  const batchOf = (template: string, fields?: string) =>
    settled(client.batches.create({ rows, template, fields, topK: 2 }));
  const single = await client.ask({ query: `When was ${company(2).name} founded?`, topK: 2, metadata: { ticket: 7 } });
  const finished = await batchOf('When was {company} founded?', 'founded:integer');
  await client.batches.correct(finished.id, 2, 'founded', { value: 1850 });
  const rerun = await settled(client.batches.rerun(finished.id));
  const extended = await settled(client.batches.rerun(rerun.id));
  testbed.faults.model = 401;
  const paused = await batchOf('How many employees does {company} have?');
  const batches = [finished, paused, rerun, await settled(client.batches.addFields(extended.id, { fields: 'town' }))];
  delete testbed.faults.model;
  const listed = await client.sessions.list();
  const sessions = await Promise.all(listed.items.map(({ id }) => client.sessions.get(id)));
  writeFileSync(join(folder, `${name}.shown.json`), JSON.stringify({ singleId: single.id, sessions, batches }));
}

mkdirSync(folder, { recursive: true });
const FOOTNOTE_DATA_DIR = scratchFolder();
const server = await startServer({ ...testbed.env, FOOTNOTE_DATA_DIR });
await fill(server.client, 'sqlite');
await server.stop();
new Database(join(FOOTNOTE_DATA_DIR, 'footnote.db')).exec('PRAGMA wal_checkpoint(TRUNCATE)');
copyFileSync(join(FOOTNOTE_DATA_DIR, 'footnote.db'), join(folder, 'footnote.db'));

const cluster = await startCluster(testbed.env);
await fill(cluster.client, 'mongo');
const database = new MongoClient(cluster.mongo.url).db('footnote');
const collections = ['meta', 'sessions', 'batches'].map(async (name) => [
  name,
  await database.collection(name).find().toArray(),
]);
writeFileSync(join(folder, 'mongo.json'), BSON.EJSON.stringify(Object.fromEntries(await Promise.all(collections))));
process.exit(0);
