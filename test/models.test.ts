import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sqliteStore } from '@footnote/store/sqlite';
import { generateCorpus, startTestbed } from '@footnote/testbed';
import { afterEach, beforeEach, describe, expect, jest, test } from '@jest/globals';
import { resultsOf, settled } from '../apps/api/test/deployments.ts';
import { hasDatabases } from './support/databases.ts';
import { runFootnote, spawnFootnote, startCluster, startServer, startWorker } from './support/footnote.ts';
import { cleanUp, eventually, freePort, scratchFolder } from './support/processes.ts';

jest.setTimeout(240_000);
const ROWS = 8;
const corpus = generateCorpus(200);
const allQueries = corpus.questions.map(({ question }) => question);
const queries = allQueries.slice(0, ROWS);
const STAND_IN = 'ollama/stand-in';

let testbed;
beforeEach(async () => {
  testbed = await startTestbed({ corpus, model: { names: ['stand-in:latest', 'other:latest'] } });
});
afterEach(() => Promise.all([cleanUp(), testbed.close()]));

const readBy = (rows) => rows.map(({ outcome, answerMode, model }) => `${outcome} ${answerMode} ${model}`);
const allBy = (model, count = ROWS) => Array(count).fill(`answered model ${model}`);
const waitingFor = (client, id) => eventually(async () => (await client.batches.get(id)).waitingFor);

async function finished(client, id) {
  await settled(client, id);
  return readBy(await resultsOf(client, id));
}

describe('a batch that a command began with a model', () => {
  let env;
  let cwd;
  let id;
  const args = ['batch', 'in.txt', '--out', 'out.jsonl'];
  const written = () =>
    readBy(
      readFileSync(join(cwd, 'out.jsonl'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    );

  async function untilARow(isSo) {
    const store = sqliteStore(env.FOOTNOTE_DATA_DIR);
    await eventually(async () => (await store.sessions.marks({}, { limit: ROWS })).some(isSo)).finally(store.close);
  }

  // It is stopped once a row is done and the others are not.
  beforeEach(async () => {
    cwd = scratchFolder();
    env = { ...testbed.env, FOOTNOTE_MODEL: '', FOOTNOTE_DATA_DIR: scratchFolder() };
    writeFileSync(join(cwd, 'in.txt'), queries.join('\n'));
    testbed.model.check = () => {
      testbed.faults.model = 'hang';
    };
    const first = spawnFootnote(args, env, cwd);
    [, id] = await first.prints(/Batch (\S+):/);
    await untilARow(({ status }) => status === 'completed');
    await first.stop('SIGINT');
    delete testbed.model.check;
    delete testbed.faults.model;
  });

  async function waitsForOllama() {
    testbed.faults.model = 'down';
    const again = spawnFootnote(args, env, cwd);
    await untilARow((row) => row.waitingFor);
    delete testbed.faults.model;
    expect((await again.ended).status).toBe(0);
    expect(written()).toEqual(allBy(STAND_IN));
  }

  test('waits when it is run again before Ollama is up', async () => {
    testbed.model.names.unshift('qwen3:4b-instruct');
    await waitsForOllama();
  });

  test('waits too when its model was never recorded, since its rows came from one', async () => {
    const store = sqliteStore(env.FOOTNOTE_DATA_DIR);
    const { model: _, ...batch } = await store.batches.get(id);
    await store.batches.replace(batch, batch.version);
    for (const { model: _, ...row } of await store.sessions.records({ states: ['running', 'queued'] }, { limit: ROWS }))
      await store.sessions.replace(row, row.step);
    await store.close();
    await waitsForOllama();
  });

  test('waits in a server that starts before Ollama, which then notices the model', async () => {
    testbed.faults.model = 'down';
    const { client } = await startServer(env);
    expect((await client.status()).model).toBeNull();
    expect(await waitingFor(client, id)).toMatch(/Ollama .* is not answering/);
    delete testbed.faults.model;
    expect(await finished(client, id)).toEqual(allBy(STAND_IN));
    await eventually(async () => (await client.status()).model === STAND_IN);
    expect((await client.ask({ query: allQueries[20] })).answerMode).toBe('model');
  });

  test.each([
    ['is set to none', async () => ({ FOOTNOTE_MODEL: 'none' })],
    ['finds no Ollama', async () => ({ OLLAMA_HOST: `127.0.0.1:${await freePort()}` })],
  ])('is taken back by the command from a server in the same folder that %s', async (_, settings) => {
    const { client } = await startServer({ ...env, ...(await settings()) });
    await waitingFor(client, id);
    expect((await runFootnote(args, env, cwd)).status).toBe(0);
    expect(written()).toEqual(allBy(STAND_IN));
  });

  test('goes on with another model that is named', async () => {
    expect((await runFootnote(args, { ...env, FOOTNOTE_MODEL: 'other' }, cwd)).status).toBe(0);
    expect(new Set(written())).toEqual(new Set([...allBy(STAND_IN), ...allBy('ollama/other')]));
  });

  test('goes on in quotes only when it is told to', async () => {
    const quoting = { ...env, FOOTNOTE_MODEL: 'none' };
    const refused = await runFootnote(args, quoting, cwd);
    expect([refused.status, refused.stderr]).toEqual([
      1,
      expect.stringMatching(/needs ollama\/stand-in.*--change-model/s),
    ]);
    expect(written().filter((row) => row.includes('quotes'))).toEqual([]);
    expect((await runFootnote(['batches', 'resume', id, '--change-model'], quoting)).status).toBe(0);
    await runFootnote(['batches', 'export', id, '--out', 'out.jsonl'], quoting, cwd);
    expect(new Set(written())).toEqual(new Set([...allBy(STAND_IN), 'partial quotes null']));
  });
});

(hasDatabases ? describe : describe.skip)('in a cluster', () => {
  async function llmWorker(env, FOOTNOTE_MODEL) {
    const port = await freePort();
    const worker = await startWorker('llm', { ...env, FOOTNOTE_MODEL, FOOTNOTE_WORKER_PORT: String(port) });
    return { ...worker, isReady: async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).ok };
  }

  test('workers that lack the model are not ready, spoil no row and pause nothing', async () => {
    const { client, env } = await startCluster(testbed.env, ['search', 'scrape']);
    const lacking = await Promise.all(['none', 'not-pulled'].map((model) => llmWorker(env, model)));
    expect(await lacking[1].isReady()).toBe(false);
    const { id } = await client.batches.create({ queries });
    expect(await waitingFor(client, id)).toMatch(/needs ollama\/stand-in/);

    const [good] = await Promise.all([llmWorker(env, 'stand-in'), llmWorker(env, 'other')]);
    expect(await finished(client, id)).toEqual(allBy(STAND_IN));
    await eventually(async () => (await client.status()).pools[2].workers === 2);
    expect(await Promise.all([good, ...lacking].map((worker) => worker.isReady()))).toEqual([true, false, false]);
    const next = await client.batches.create({ queries: allQueries.slice(ROWS, 2 * ROWS) });
    expect(await finished(client, next.id)).toEqual(allBy(STAND_IN));
    expect((await resultsOf(client, next.id)).flatMap((row) => row.errors)).toEqual([]);

    testbed.model.names.push('not-pulled:latest');
    await eventually(lacking[1].isReady);
  });

  test('a worker whose calls are refused leaves the rows to one whose calls are not', async () => {
    const refusing = await startTestbed({ faults: { model: 401 } });
    try {
      const { client, env } = await startCluster(testbed.env);
      const worker = await llmWorker({ ...env, OLLAMA_HOST: refusing.urls.model }, 'stand-in');
      testbed.model.callMs = 200;
      const { id } = await client.batches.create({ queries });
      expect(await finished(client, id)).toEqual(allBy(STAND_IN));
      expect(refusing.stats.requests.model).toBeGreaterThan(0);
      expect(await worker.isReady()).toBe(false);
    } finally {
      await refusing.close();
    }
  });

  test("an API that names no model records the workers' own, or none where they are all set to quotes", async () => {
    const { client, env } = await startCluster({ ...testbed.env, FOOTNOTE_MODEL: '' }, ['search', 'scrape']);
    const early = await client.batches.create({ queries });
    const quoting = await llmWorker(env, 'none');
    expect(await waitingFor(client, early.id)).toMatch(/needs a model/);
    expect(await client.ask({ query: allQueries[20] })).toMatchObject({ answerMode: 'quotes', model: null });

    await llmWorker(env, '');
    expect(await finished(client, early.id)).toEqual(allBy(STAND_IN));
    expect((await client.batches.get(early.id)).model).toBe(STAND_IN);
    await eventually(async () => (await client.status()).model === STAND_IN);
    expect((await quoting.stop()).status).toBe(0);
  });
});

describe.each([['embedded', startServer], ...(hasDatabases ? [['in a cluster', startCluster]] : [])])(
  '%s',
  (_mode, start) => {
    test('a request that the model refuses for every row pauses the batch, and a failure in mid-report is retried', async () => {
      const { client } = await start(testbed.env);
      testbed.faults.model = 400;
      const { id } = await client.batches.create({ queries: allQueries });
      const paused = {
        status: 'paused',
        pausedReason: expect.stringMatching(/whatever the row/),
        counts: { failed: 0 },
      };
      expect(await settled(client, id)).toMatchObject(paused);
      expect(testbed.stats.searches).toBeLessThan(allQueries.length / 2);
      await client.batches.cancel(id);

      testbed.faults.model = { kind: 400, times: 1 };
      const one = await client.batches.create({ queries });
      expect(await settled(client, one.id)).toMatchObject({ status: 'completed', counts: { failed: 1 } });

      // The summary is asked for last, when every section has its findings.
      let calls = 0;
      testbed.model.reply = () => {
        if (++calls === 1) return { findings: [], complete: false, nextQueries: allQueries.slice(150, 152) };
        if (calls === 3) testbed.faults.model = 400;
      };
      const report = await client.ask({ query: 'Tell me about two firms', report: true });
      expect(report).toMatchObject({ status: 'failed', errors: [{ stage: 'llm', code: 'model_request_refused' }] });
      delete testbed.faults.model;
      await client.sessions.retry(report.id);
      expect(await client.sessions.get(report.id, { wait: 60 })).toMatchObject({ status: 'completed' });
    });
  },
);
