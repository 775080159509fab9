import { once } from 'node:events';
import { createServer } from 'node:tls';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { hasDatabases, startRedis } from '../../../test/support/databases.ts';
import { eventually } from '../../../test/support/processes.ts';
import { bullDelivery } from '../src/delivery/bullDelivery.ts';
import { inProcessDelivery } from '../src/delivery/inProcessDelivery.ts';
import { memoryLedger } from '../src/delivery/memoryLedger.ts';

let redis;
let prefixes = 0;
const ignore = () => {};
const openers = {
  'in process': async () => ({ ...inProcessDelivery(), ledger: memoryLedger() }),
  async BullMQ() {
    redis ??= await startRedis();
    return bullDelivery({ redisUrl: redis.url, prefix: `test${prefixes++}`, onError: ignore });
  },
};

const order = (sessionId, given = {}) => ({ sessionId, step: 0, stage: 'search', urgent: false, ...given });
const done = { type: 'done' };

for (const [name, open] of Object.entries(openers)) {
  (name !== 'BullMQ' || hasDatabases ? describe : describe.skip)(name, () => {
    let delivery;
    let pools;
    beforeEach(async () => {
      delivery = await open();
      pools = [];
    });
    afterEach(async () => {
      await Promise.all(pools.map((pool) => pool.stop()));
      await delivery.close();
    });

    const pending = async () =>
      Object.values(await delivery.pending()).reduce((sum, { ready, delayed }) => sum + ready + delayed, 0);

    function record(stage, concurrency = 1, verdictFor = () => done) {
      const seen = [];
      const handler = async (job) => verdictFor(seen.push({ ...job, at: Date.now() }));
      pools.push(delivery.work(stage, concurrency, handler));
      return seen;
    }

    test('a delayed job counts as waiting since it was added', async () => {
      const seen = record('search', 1, () => ({ type: 'wait', delayMs: 600_000 }));
      await delivery.add([order('a')]);
      const pool = await eventually(async () =>
        (await delivery.pools()).find(({ oldestSeconds }) => seen.length && oldestSeconds > 0.3),
      );
      expect(pool).toMatchObject({ stage: 'search', pending: 1 });
    });

    test("a job reaches its stage's pool once, however often it is added", async () => {
      await delivery.add([order('a'), order('a'), order('a', { step: 1, stage: 'llm' })]);
      await delivery.add([order('a'), order('last')]);
      expect(await pending()).toBe(3);
      const [search, llm] = [record('search'), record('llm')];
      await eventually(() => search.length === 2 && llm.length === 1);
      expect(search).toMatchObject([{ sessionId: 'a', step: 0 }, { sessionId: 'last' }]);
      expect(llm).toMatchObject([{ sessionId: 'a', step: 1 }]);
      expect(await pending()).toBe(0);
    });

    test('a single question goes ahead of batch work, which keeps its order behind what was lost', async () => {
      const jobs = [order('row1'), order('row2'), order('lost', { overdue: true }), order('single', { urgent: true })];
      for (const job of jobs) await delivery.add([job]);
      const seen = record('search');
      await eventually(() => seen.length === 4);
      expect(seen.map((job) => job.sessionId)).toEqual(['single', 'lost', 'row1', 'row2']);
    });

    test('single questions run while rows hold every slot, though no more of them than the pool would run', async () => {
      const finishers = [];
      const seen = record('search', 2, () => new Promise((resolve) => finishers.push(resolve)));
      await delivery.add(['row1', 'row2', 'row3'].map((id) => order(id)));
      await eventually(() => seen.length === 2);
      for (const id of ['q1', 'q2', 'q3']) await delivery.add([order(id, { urgent: true })]);
      await eventually(() => seen.length === 4);
      expect((await delivery.pending()).search).toEqual({ ready: 2, active: 4, delayed: 0 });
      finishers[2](done);
      await eventually(() => seen.length === 5);
      expect(seen.map((job) => job.sessionId)).toEqual(['row1', 'row2', 'q1', 'q2', 'q3']);
      const stopping = pools.pop().stop();
      for (const finish of finishers) finish(done);
      await stopping;
      expect((await delivery.pending()).search).toEqual({ ready: 1, active: 0, delayed: 0 });
    });

    test.each(['retry', 'wait'])('after a %s verdict the job stays pending, and runs again later', async (type) => {
      const seen = record('search', 1, (run) => (run === 1 ? { type, delayMs: 1_000, reason: 'reset' } : done));
      await delivery.add([order('a')]);
      await eventually(async () => (await delivery.pending()).search.delayed === 1);
      expect(await delivery.reclaim([order('a')])).toEqual([]);
      await eventually(() => seen.length === 2);
      expect(seen[1].at - seen[0].at).toBeGreaterThanOrEqual(990);
    });

    test('jobs that ended or never arrived are reclaimed, and waiting ones are not', async () => {
      record('search', 1, (run) => (run === 1 ? done : { type: 'failed', reason: 'no' }));
      const orders = [order('done'), order('failed'), order('waiting', { stage: 'llm' })];
      await delivery.add(orders);
      await eventually(async () => (await delivery.reclaim(orders)).length === 2);
      expect(await delivery.reclaim([...orders, order('unknown')])).toEqual([orders[0], orders[1], order('unknown')]);
    });

    test('a pool keeps to its concurrency, and stops only when its jobs have ended', async () => {
      const finishers = [];
      const seen = record('scrape', 2, () => new Promise((resolve) => finishers.push(resolve)));
      await delivery.add(['a', 'b', 'c'].map((id) => order(id, { stage: 'scrape' })));
      await eventually(() => seen.length === 2);
      expect((await delivery.pools())[1]).toMatchObject({ stage: 'scrape', workers: 1, active: 2, pending: 1 });

      const events = [];
      const stopping = pools
        .pop()
        .stop()
        .then(() => events.push('stopped'));
      await delivery.pending();
      events.push('finished');
      for (const finish of finishers) finish(done);
      await stopping;
      expect(events).toEqual(['finished', 'stopped']);
      expect(seen).toHaveLength(2);
      expect(await pending()).toBe(1);
    });

    test('the ledger keeps the latest note for its time', async () => {
      const { ledger } = delivery;
      await ledger.note('site', 'old', 100_000);
      await ledger.note('site', 'new', 100_000);
      await ledger.note('brief', 'gone', 1);
      expect(await ledger.noted('site')).toBe('new');
      await eventually(async () => (await ledger.noted('brief')) === null);
    });

    test('the ledger spaces turns out, books none too far off, and keeps the longer hold', async () => {
      const { ledger } = delivery;
      expect(await ledger.reserve('site', 100_000, 0)).toEqual({ booked: true, waitMs: 0 });
      expect((await ledger.reserve('site', 100_000, 1_000)).booked).toBe(false);
      const second = await ledger.reserve('site', 100_000, 150_000);
      expect(second.booked).toBe(true);
      expect(second.waitMs).toBeGreaterThan(50_000);
      expect(await ledger.reserve('other', 0.01, 0)).toEqual({ booked: true, waitMs: 0 });

      expect(await ledger.heldFor('other')).toBe(0);
      await ledger.hold('other', 100_000);
      await ledger.hold('other', 10);
      expect(await ledger.heldFor('other')).toBeGreaterThan(50_000);
      expect((await ledger.reserve('other', 0, 1_000)).booked).toBe(false);
    });
  });
}

(hasDatabases ? test : test.skip)(
  'BullMQ refuses jobs while Redis is down, even from the start, and recovers',
  async () => {
    const own = await startRedis();
    await own.kill();
    const delivery = bullDelivery({ redisUrl: own.url, prefix: 'test', onError: ignore });
    await expect(delivery.add([order('a')])).rejects.toMatchObject({ kind: 'unavailable', code: 'queues_unavailable' });
    expect(await delivery.ledger.reserve('site', 1_000, 0)).toEqual({ booked: true, waitMs: 0 });
    await own.start();
    await eventually(() => delivery.add([order('b')]).then(() => true, ignore));
    expect(await delivery.reclaim([order('b')])).toEqual([]);
    await delivery.close();
  },
);

(hasDatabases ? test : test.skip)(
  'where Redis forbids CLIENT, the workers counted are those that are there',
  async () => {
    const { url } = await startRedis(['--rename-command', 'CLIENT', '']);
    const delivery = bullDelivery({ redisUrl: url, prefix: 'test', onError: ignore });
    const workers = async () => (await delivery.pools()).map((pool) => pool.workers + pool.frozen);
    expect(await eventually(() => workers().catch(ignore))).toEqual([0, 0, 0]);
    const pool = delivery.work('llm', 1, async () => done);
    await eventually(async () => (await workers())[2] === 1);
    await pool.stop();
    expect(await workers()).toEqual([0, 0, 0]);
    await delivery.close();
  },
);

test('rediss:// names its server in the handshake', async () => {
  const names = [];
  const server = createServer({ SNICallback: (name, refuse) => refuse(new Error(`${names.push(name)}`)) });
  await once(server.listen(0, 'localhost'), 'listening');
  const delivery = bullDelivery({
    redisUrl: `rediss://localhost:${server.address().port}`,
    prefix: 't',
    onError: ignore,
  });
  expect(await eventually(() => names[0])).toBe('localhost');
  await delivery.close();
  server.close();
});
