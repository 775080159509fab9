// Reads from a million stored sessions, and exports of 100,000 rows, through the API on both stores.
// npm run bench -- million [--sessions 1000000] [--store sqlite|mongo]
import { parseArgs } from 'node:util';
import { ExportFormat } from '@footnote/contract';
import { rowId } from '@footnote/engine';
import { startTestbed } from '@footnote/testbed';
import { type Env, startServer } from '../test/support/footnote.ts';
import { peakMegabytes, timed, timeEach } from './support/measure.ts';
import { emptyStores } from './support/stores.ts';
import { companyQuestions, storeCopies } from './support/work.ts';

const { values } = parseArgs({
  options: { sessions: { type: 'string', default: '1000000' }, store: { type: 'string' } },
});
const BATCHES = 10;
const rows = Number(values.sessions) / BATCHES;
const testbed = await startTestbed();

async function measureReads(env: Env, batchIds: string[]): Promise<void> {
  const { client, stop } = await startServer(env);
  const batch = (time: number) => batchIds[time % BATCHES] ?? '';
  const place = () => Math.floor(Math.random() * rows);
  const calls: Record<string, (time: number) => Promise<unknown>> = {
    'get a session': (time) => client.sessions.get(rowId(batch(time), place())),
    'list, from a cursor': (time) => client.sessions.list({ cursor: rowId(batch(time), place()) }),
    'filter by status': (time) =>
      client.sessions.list({ status: time % 2 ? 'failed' : 'completed', cursor: batch(time + 1) }),
    'filter by batch and status': (time) => client.sessions.list({ batchId: batch(time), status: 'failed' }),
    'status of an open batch': (time) => client.batches.get(batch(time)),
    'a window of 100 rows': (time) => client.batches.rows(batch(time), { offset: place() }),
  };
  for (const [name, call] of Object.entries(calls)) console.log(`  ${name}: ${await timeEach(200, call)}`);
  await stop();
}

async function measureExport(env: Env, batchId: string, format: ExportFormat): Promise<void> {
  const { client, child, stop } = await startServer(env);
  let bytes = 0;
  const { ms } = await timed(async () => {
    for await (const chunk of (await client.batches.results(batchId, format)).body ?? []) bytes += chunk.length;
  });
  const size = `${Math.round(bytes / 2 ** 20)} MB in ${(ms / 1000).toFixed(1)} s`;
  console.log(`  export of ${rows} rows as ${format}: ${size}, server peak ${peakMegabytes(child.pid)} MB`);
  await stop();
}

for await (const { name, open, ...place } of emptyStores(values.store)) {
  const store = open();
  const env = { ...testbed.env, ...place.env };
  const server = await startServer(env);
  const model = await store.sessions.get((await server.client.ask({ query: companyQuestions(1).join(), topK: 5 })).id);
  if (!model) throw new Error('The session to copy was not stored.');
  await server.stop();

  const batchIds: string[] = [];
  while (batchIds.length < BATCHES) batchIds.push(await storeCopies(store, model, rows));
  await store.close();
  console.log(`${name}: ${values.sessions} sessions of ${JSON.stringify(model).length} bytes`);
  await measureReads(env, batchIds);
  for (const format of ExportFormat.options) await measureExport(env, batchIds[0] ?? '', format);
}
process.exit(0);
