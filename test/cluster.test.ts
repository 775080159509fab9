import { generateCorpus, startTestbed } from '@footnote/testbed';
import { afterEach, beforeEach, describe, expect, jest, test } from '@jest/globals';
import { hasDatabases } from './support/databases.ts';
import { faultyLink } from './support/faultyLink.ts';
import { runFootnote, startCluster, startWorker } from './support/footnote.ts';
import { cleanUp, eventually } from './support/processes.ts';

jest.setTimeout(240_000);
const corpus = generateCorpus(100);
const queries = corpus.questions.map(({ question }) => question);

(hasDatabases ? describe : describe.skip)('an API and three workers', () => {
  let testbed;
  let onSearch;
  beforeEach(async () => {
    onSearch = undefined;
    testbed = await startTestbed({ corpus, onSearch: (query) => void onSearch?.(query) });
  });
  afterEach(() => Promise.all([cleanUp(), testbed.close()]));

  const ended = (client, id) => client.sessions.get(id, { wait: 200 });
  async function finished(client, id) {
    for await (const _ of client.batches.watch(id));
    return (await (await client.batches.results(id, 'jsonl')).text())
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  }

  test('finish a batch in order, and Bull Board shows the three queues and retries a failed session', async () => {
    const { client, url } = await startCluster(testbed.env);
    const rows = await finished(client, (await client.batches.create({ queries })).id);
    expect(rows.map((row) => [row.query, row.outcome])).toEqual(queries.map((query) => [query, 'answered']));
    expect(testbed.stats).toMatchObject({ searches: 100, modelCalls: 200 });

    testbed.faults.search = 401;
    const query = `Tell me: ${queries[0]}`;
    const { id, errors } = await client.ask({ query });
    const board = await eventually(async () => {
      const { queues } = await (await fetch(`${url}/admin/queues/api/queues?activeQueue=search&status=failed`)).json();
      return queues[0].jobs.length > 0 && queues;
    });
    expect(board.map(({ name }) => name)).toEqual(['search', 'scrape', 'llm']);
    const [job] = board[0].jobs;
    expect(job).toMatchObject({
      failedReason: errors.at(-1).message,
      data: { question: query },
      externalUrl: { href: `/#/sessions/${id}` },
    });
    const done = await (await fetch(`${url}/admin/queues/api/queues?activeQueue=llm&status=completed`)).json();
    const { question, row, batchId } = done.queues[2].jobs[0].data;
    expect(rows[row - 1]).toMatchObject({ query: question, batchId });

    delete testbed.faults.search;
    expect((await fetch(`${url}/admin/queues/api/queues/search/${job.id}/retry`, { method: 'PUT' })).status).toBe(204);
    expect((await ended(client, id)).status).toBe('completed');
    expect((await fetch(`${url}/admin/queues/api/queues/search/pause`, { method: 'PUT' })).status).toBe(405);
  });

  test("are left other people's work by a command, which runs its own only if there is no worker", async () => {
    const { client, env } = await startCluster(testbed.env, []);
    const { id } = await client.batches.create({ queries: queries.slice(0, 3) });
    const ask = async () =>
      JSON.parse(
        (await runFootnote(['ask', queries[9], '--format', 'json'], { ...env, FOOTNOTE_MODEL: 'none' })).stdout,
      );
    expect((await ask()).answerMode).toBe('quotes');
    expect((await client.batches.get(id)).counts.completed).toBe(0);

    await Promise.all(['search', 'scrape', 'llm'].map((stage) => startWorker(stage, env)));
    expect((await ask()).answerMode).toBe('model');
    expect((await finished(client, id)).map((row) => row.answerMode)).toEqual(Array(3).fill('model'));
  });

  test('accept work while Redis is down, and answer 503 while MongoDB is', async () => {
    const { api, client, url, redis, mongo } = await startCluster(testbed.env);
    await redis.kill();
    const [session, batch] = [
      await client.sessions.create({ query: queries[0] }),
      await client.batches.create({ queries: queries.slice(1, 4) }),
    ];
    expect([(await fetch(`${url}/readyz`)).status, (await fetch(`${url}/healthz`)).status]).toEqual([503, 200]);
    await redis.start();
    expect((await ended(client, session.id)).outcome).toBe('answered');
    expect((await finished(client, batch.id)).map((row) => row.outcome)).toEqual(Array(3).fill('answered'));

    await mongo.kill();
    const { status } = await client.sessions.create({ query: queries[5] }).catch((error) => error);
    // Another status has its cause in the server's log.
    expect(status === 503 ? status : `${status} ${api.output.stderr.slice(-3_000)}`).toBe(503);
    await mongo.start();
    await eventually(async () => (await fetch(`${url}/readyz`)).ok);
    expect((await client.sessions.list({ batchId: 'none' })).items).toHaveLength(1);
  });

  test('recover a session whose worker died between storing a step and adding the next job', async () => {
    const { client, env, redis } = await startCluster(testbed.env, ['scrape', 'llm']);
    const link = await faultyLink(redis.port);
    const search = await startWorker('search', { ...env, REDIS_URL: `redis://127.0.0.1:${link.port}` });
    const killed = link.intercept(/bull:scrape:id\r\n/).then(() => search.stop('SIGKILL'));
    const { id } = await client.sessions.create({ query: queries[0] });
    await killed;
    link.close();
    expect(await ended(client, id)).toMatchObject({ outcome: 'answered', iterations: [{ iterationNumber: 1 }] });
    expect(testbed.stats.searches).toBe(1);
  });

  test('ignore a frozen worker that wakes after its job was redone', async () => {
    const { client, env, workers } = await startCluster({ ...testbed.env, FOOTNOTE_CACHE_TTL: '0' });
    testbed.model.callMs = 2_000;
    const { id } = await client.sessions.create({ query: queries[0] });
    await eventually(() => testbed.stats.callsInFlight);
    workers.llm.child.kill('SIGSTOP');
    await startWorker('llm', env);
    const redone = await ended(client, id);
    const llmPool = async () => (await client.status()).pools[2];
    expect(await eventually(async () => (await llmPool()).frozen > 0 && llmPool())).toMatchObject({
      workers: 1,
      frozen: 1,
    });
    workers.llm.child.kill('SIGCONT');
    await eventually(async () => (await llmPool()).frozen === 0);
    expect((await workers.llm.stop()).status).toBe(0);
    expect(redone).toMatchObject({ outcome: 'answered', usage: { modelCalls: 2 } });
    expect(await client.sessions.get(id)).toEqual(redone);
  });

  test('hand back a job that outlasts SIGTERM, and exit 0', async () => {
    const { client, env, workers } = await startCluster({ ...testbed.env, FOOTNOTE_SHUTDOWN_WAIT: '100ms' });
    testbed.model.callMs = 200_000;
    const { id } = await client.sessions.create({ query: queries[0] });
    await eventually(() => testbed.stats.callsInFlight);
    expect((await workers.llm.stop()).status).toBe(0);
    expect((await client.status()).pools[2]).toMatchObject({ active: 0, pending: 1 });
    testbed.model.callMs = 0;
    await startWorker('llm', env);
    expect(await ended(client, id)).toMatchObject({ outcome: 'answered', errors: [] });
  });

  test('fail only the session that kills every worker that takes it', async () => {
    const { client, env, workers } = await startCluster(testbed.env);
    const poison = 'Which question kills its worker?';
    let restarted = Promise.resolve(workers.search);
    let kills = 0;
    testbed.latencyMs.search = 300;
    onSearch = (query) => {
      if (query !== poison) return;
      kills++;
      workers.search.child.kill('SIGKILL');
      restarted = startWorker('search', env).then((worker) => Object.assign(workers, { search: worker }));
    };
    const rows = await finished(
      client,
      (await client.batches.create({ queries: [poison, ...queries.slice(0, 8)] })).id,
    );
    await restarted;
    expect(rows.map((row) => row.status)).toEqual(['failed', ...Array(8).fill('completed')]);
    expect(rows[0].errors.at(-1).code).toBe('worker_crashed');
    expect(kills).toBe(6);
  });
});
