import { setTimeout as sleep } from 'node:timers/promises';
import { company, generateCorpus, startTestbed } from '@footnote/testbed';
import { afterEach, expect, test } from '@jest/globals';
import { startServer } from './support/footnote.ts';
import { cleanUp, eventually } from './support/processes.ts';

const corpus = generateCorpus(8);
const queries = corpus.questions.map(({ question }) => question);
let testbed;
afterEach(() => Promise.all([cleanUp(), testbed.close()]));

/** A server whose searches give the company's own page at `site`, after whatever `others` gives. */
async function setUp(env = {}, others = () => []) {
  testbed = await startTestbed({
    corpus,
    onSearch: (_, [own]) => (own ? [...others(), { ...own, url: site.url + new URL(own.url).pathname }] : []),
  });
  const site = await testbed.addSite();
  // Jina Reader would read the pages that are meant to fail.
  const server = await startServer({ ...testbed.env, JINA_API_KEY: '', FOOTNOTE_SEARCH_PROVIDERS: 'brave', ...env });
  return { site, ...server };
}

async function ended(client, id) {
  let batch;
  for await (batch of client.batches.watch(id));
  return batch;
}

test('an own page that answers 500 beside an unrelated one fails its question, and a retry answers it', async () => {
  const unrelated = () => [{ title: company(7).name, snippet: 'Another firm', url: testbed.pageUrl('company-7') }];
  const { site, client } = await setUp({}, unrelated);
  site.fault = (path) => (path.endsWith('company-0') ? 500 : undefined);
  const failed = await client.ask({ query: queries[0], maxIterations: 1 });
  expect([failed.status, failed.errors.at(-1).code]).toEqual(['failed', 'pages_unreadable']);

  delete site.fault;
  await client.sessions.retry(failed.id);
  expect(await client.sessions.get(failed.id, { wait: 60 })).toMatchObject({ outcome: 'answered' });
});

test('rows in line for one site outlast the scrape deadline', async () => {
  const { client } = await setUp({ FOOTNOTE_HOST_RATE: '1.5', FOOTNOTE_SCRAPE_DEADLINE: '2s' });
  const { id } = await client.batches.create({ queries });
  expect((await ended(client, id)).outcomes.answered).toBe(8);
});

test.each([
  ['network', 'Is the network down?'],
  ['site', 'sites of the search results are down'],
])('rows whose results share a site wait while the %s is down, and lose nothing', async (what, reason) => {
  const { site, client } = await setUp();
  await client.ask({ query: queries[0] });
  // The search gets through, and its pages do not.
  site.fault = () => {
    if (what === 'network') testbed.faults.network = 'down';
    return 'down';
  };
  const { id } = await client.batches.create({ queries: [queries[1]] });
  await eventually(
    async () => {
      const [row] = (await client.batches.rows(id)).items;
      return (await client.sessions.get(row.id)).waitingFor?.includes(reason);
    },
    90_000,
    200,
  );
  delete site.fault;
  delete testbed.faults.network;
  expect(await ended(client, id)).toMatchObject({ status: 'completed', outcomes: { answered: 1 } });
});

test.each([
  ['throttles', (site) => Object.assign(site, { fault: 429 })],
  ['is dead', (site) => site.stop()],
])('a row whose only site %s fails alone, and pauses nothing', async (_, spoil) => {
  const { site, client } = await setUp({ FOOTNOTE_OUTAGE_WAIT: '1s' });
  await spoil(site);
  const { id } = await client.batches.create({ queries: [queries[0]] });
  expect(await ended(client, id)).toMatchObject({ status: 'completed', counts: { failed: 1 } });
});

test('a page that was on its way while the machine slept is still read', async () => {
  const { site, client, child } = await setUp({ FOOTNOTE_PAGE_TIMEOUT: '2s', FOOTNOTE_SCRAPE_DEADLINE: '2s' });
  site.fault = { slowMs: 3_200 };
  const asking = client.ask({ query: queries[0] });
  await eventually(() => site.requests.includes('/pages/company-0'));
  child.kill('SIGSTOP');
  await sleep(3_000);
  child.kill('SIGCONT');
  expect(await asking).toMatchObject({ outcome: 'answered', errors: [] });
  expect(site.requests).toEqual(['/robots.txt', '/pages/company-0']);
});
