import { generateCorpus, startTestbed } from '@footnote/testbed';
import { afterEach, expect, test } from '@jest/globals';
import { resultsOf, settled } from '../apps/api/test/deployments.ts';
import { badRows } from './support/badRows.ts';
import { hasDatabases } from './support/databases.ts';
import { startCluster, startServer } from './support/footnote.ts';
import { cleanUp, eventually } from './support/processes.ts';

const corpus = generateCorpus(50);
const queries = corpus.questions.map(({ question }) => question);
const modes = [['embedded', startServer], ...(hasDatabases ? [['in a cluster', startCluster]] : [])];

let testbed;
afterEach(() => Promise.all([cleanUp(), testbed.close()]));

async function deploy(start, settings) {
  testbed = await startTestbed({ corpus, onSearch: (query, hits) => bad.onSearch(query, hits) });
  const bad = await badRows(testbed);
  const env = { ...testbed.env, JINA_API_KEY: '', FOOTNOTE_SEARCH_PROVIDERS: 'brave', ...settings };
  return { bad, client: (await start(env)).client };
}

test.each(modes)('%s, rows that wait for their own sites keep no other row or batch waiting', async (_, start) => {
  const { client } = await deploy(start, {});
  const stuck = await client.batches.create({ queries: [...Array(70).fill(queries[7]), queries[0]] });
  await eventually(async () => (await client.batches.get(stuck.id)).outcomes.answered === 1);
  const healthy = await client.batches.create({ queries: queries.slice(1, 5) });
  expect((await settled(client, healthy.id)).outcomes.answered).toBe(4);
  expect(await client.batches.get(stuck.id)).toMatchObject({
    status: 'running',
    waitingFor: null,
    counts: { running: 70 },
  });
  expect((await client.status()).waiting).toMatchObject([{ waitingFor: expect.stringMatching(/own sites/) }]);
});

test.each(modes)('%s, a row whose sites stay away fails for that reason, and pauses nothing', async (_, start) => {
  const { client, bad } = await deploy(start, { FOOTNOTE_OUTAGE_WAIT: '2s' });
  const { id } = await client.batches.create({ queries: queries.slice(0, 20) });
  expect(await settled(client, id)).toMatchObject({ status: 'completed', outcomes: { answered: 18 } });
  expect((await resultsOf(client, id)).filter(bad.givesTrueReason)).toHaveLength(2);
});
