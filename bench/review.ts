// Reviewing a large rerun through the API: its diff, filters, sorts and corrections, on both stores.
// npm run bench -- review [--rows 100000] [--store sqlite|mongo]
import { parseArgs } from 'node:util';
import type { Client } from '@footnote/client';
import { Confidence, type RowsQuery } from '@footnote/contract';
import { newId, rowId } from '@footnote/engine';
import type { Store } from '@footnote/engine/store';
import type { BatchRecord, SessionRecord } from '@footnote/research/records';
import { company, startTestbed } from '@footnote/testbed';
import { startServer } from '../test/support/footnote.ts';
import { peakMegabytes, timed, timeEach } from './support/measure.ts';
import { emptyStores } from './support/stores.ts';

const { values } = parseArgs({ options: { rows: { type: 'string', default: '100000' }, store: { type: 'string' } } });
const total = Number(values.rows);
const testbed = await startTestbed();

/** A real rerun of one row with three fields. */
async function realRerun(client: Client): Promise<string> {
  const request = { template: 'When was {company} founded?', fields: 'founded:integer,employees:integer,town' };
  let batch = await client.batches.create({ ...request, rows: [{ company: company(0).name }], topK: 5 });
  for await (batch of client.batches.watch(batch.id));
  batch = await client.batches.rerun(batch.id);
  for await (batch of client.batches.watch(batch.id));
  return batch.id;
}

/** Copies of its row. Every tenth has a value that changed, and each confidence has a third of them. */
async function storeCopies(store: Store, batch: BatchRecord, model: SessionRecord): Promise<string> {
  const id = newId();
  const copy = (index: number): SessionRecord => {
    const founded = {
      citations: [1],
      value: company(index % 10 === 9 ? (index % 110) + 1 : 0).founded,
      confidence: Confidence.options[index % 3],
    };
    const row = { index, cells: { company: company(index).name } };
    return { ...model, id: rowId(id, index), batchId: id, row, fields: { ...model.fields, founded } };
  };
  for (let start = 0; start < total; start += 1_000)
    await store.sessions.insert(Array.from({ length: Math.min(1_000, total - start) }, (_, at) => copy(start + at)));
  await store.batches.insert({ ...batch, id, total, finalCounts: await store.sessions.count({ id, total }) });
  return id;
}

for await (const { name, open, ...place } of emptyStores(values.store)) {
  const env = { ...testbed.env, ...place.env };
  const maker = await startServer(env);
  const realId = await realRerun(maker.client);
  await maker.stop();
  const store = open();
  const [batch, model] = [await store.batches.get(realId), await store.sessions.get(rowId(realId, 0))];
  if (!batch || !model) throw new Error('The row to copy was not stored.');
  const id = await storeCopies(store, batch, model);
  await store.close();

  const { client, child } = await startServer(env);
  console.log(`${name}: ${total} rows of ${JSON.stringify(model).length} bytes`);
  await client.batches.rows(id);
  console.log(`  server peak before: ${peakMegabytes(child.pid)} MB`);
  const diff = await timed(async () => (await (await client.batches.diff(id)).text()).split('\n').length - 1);
  console.log(`  diff: ${diff.result} changes in ${(diff.ms / 1000).toFixed(2)} s`);
  const queries: [times: number, query: RowsQuery][] = [
    [20, { confidence: 'low' }],
    [20, { confidence: 'low', field: 'founded', offset: Math.floor(total / 4) }],
    [20, { cell: 'doubtful', limit: 1 }],
    [3, { q: company(total - 1).name }],
    [3, { sort: 'value', field: 'founded' }],
  ];
  for (const [times, query] of queries)
    console.log(`  rows ${JSON.stringify(query)}: ${await timeEach(times, () => client.batches.rows(id, query))}`);
  const correct = (time: number) =>
    client.batches.correct(id, 1 + ((time * 7_919) % total), 'founded', { value: time });
  console.log(`  a correction: ${await timeEach(50, correct)}`);
  console.log(`  server peak after: ${peakMegabytes(child.pid)} MB`);
}
process.exit(0);
