// A server starts on a million sessions of format 1, is killed halfway through upgrading them, and starts again.
// npm run bench -- migration [--sessions 1000000] [--store sqlite|mongo]
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { rowId } from '@footnote/engine';
import { startTestbed } from '@footnote/testbed';
import { startServer } from '../test/support/footnote.ts';
import { asFormat1, upgradedUpTo } from '../test/support/format1.ts';
import { describeTimes, peakMegabytes, timed } from './support/measure.ts';
import { emptyStores } from './support/stores.ts';
import { companyQuestions, storeCopies } from './support/work.ts';

const { values } = parseArgs({
  options: { sessions: { type: 'string', default: '1000000' }, store: { type: 'string' } },
});
const BATCHES = 10;
const rows = Number(values.sessions) / BATCHES;
const testbed = await startTestbed();
const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;

for await (const { name, open, ...place } of emptyStores(values.store)) {
  const env = { ...testbed.env, ...place.env };
  const maker = await startServer(env);
  const { id } = await maker.client.ask({ query: companyQuestions(1).join(), topK: 5 });
  await maker.stop();
  const store = open();
  const model = await store.sessions.get(id);
  if (!model) throw new Error('The session to copy was not stored.');
  const batchIds: string[] = [];
  while (batchIds.length < BATCHES) batchIds.push(await storeCopies(store, model, rows));
  await store.close();
  await asFormat1(env);
  console.log(`${name}: ${values.sessions} sessions of format 1`);

  const times: number[] = [];
  for (const until of [batchIds[BATCHES / 2] ?? '', null]) {
    const { ms: startMs, result: server } = await timed(() => startServer(env));
    const { ms } = await timed(async () => {
      for (let upTo = await upgradedUpTo(env); upTo !== null && (until === null || upTo < until); await sleep(50)) {
        const row = rowId(batchIds[times.length % BATCHES] ?? '', Math.floor(Math.random() * rows));
        times.push((await timed(() => server.client.sessions.get(row))).ms);
        // Asking takes a connection of its own, which would slow what is measured.
        if (times.length % 20 === 0) upTo = await upgradedUpTo(env);
      }
    });
    const part = until === null ? 'the rest' : 'the first half, then killed';
    console.log(
      `  started in ${seconds(startMs)}; ${part}: ${seconds(ms)}, server peak ${peakMegabytes(server.child.pid)} MB`,
    );
    if (until === null) {
      const totals = await Promise.all(
        batchIds.map((each) => server.client.batches.rows(each, { q: 'founded', limit: 1 })),
      );
      console.log(`  found by their new facets: ${totals.reduce((sum, { total }) => sum + total, 0)}`);
    }
    await server.stop('SIGKILL');
  }
  console.log(`  get a session meanwhile: ${describeTimes(times)}`);
}
process.exit(0);
