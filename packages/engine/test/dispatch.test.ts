import { Failure } from '@footnote/contract';
import { expect, test } from '@jest/globals';
import { eventually } from '../../../test/support/processes.ts';
import { storeBatch } from '../../../test/support/records.ts';
import { admission, HELD_AT, MOST_WAITING } from '../src/dispatch/admission.ts';
import { admissionWindow, LONGEST_LINE, SMALLEST_WINDOW } from '../src/dispatch/admissionWindow.ts';
import { purgeAbandonedBatches, recoverSessions } from '../src/dispatch/recovery.ts';
import { createScope } from '../src/dispatch/scope.ts';
import { webhooks } from '../src/dispatch/webhooks.ts';
import { ifRowsAreFree } from '../src/lifecycle/rowsLock.ts';
import { engine, openStore } from './engine.ts';

const batchesOf = (orders) => orders.map((order) => order.sessionId.split('-')[0]);
const longAgo = { updatedAt: '2020-01-01T00:00:00.000Z' };

test('rows are admitted in order, only while few jobs are pending, and batches take turns', async () => {
  const { store, orders, context } = engine();
  const rows = await storeBatch(store, 'a', 100);
  await storeBatch(store, 'b', 100);
  await storeBatch(store, 'paused', 100, { status: 'paused' });
  await storeBatch(store, 'private', 100, { source: 'file:///docs' });
  const admit = admission(context);

  expect([await admit(), await admit()]).toEqual([LONGEST_LINE, 0]);
  const half = LONGEST_LINE / 2;
  expect(orders.slice(0, half).map((order) => order.sessionId)).toEqual(rows.slice(0, half));
  expect(batchesOf(orders.slice(half))).toEqual(Array(half).fill('b'));

  for (let time = 0; time < 4; time++) {
    orders.shift();
    await admit();
  }
  expect(batchesOf(orders.slice(-4))).toEqual(['a', 'b', 'a', 'b']);
});

/** Admits rows and runs each once, until no more are admitted. Rows of batch `a` meet `failure`, and others complete. */
async function admitAll(failure, sizes) {
  const runStage = async (session) => {
    if (session.batchId === 'a') throw failure;
    return { ...session, status: 'completed', outcome: 'answered' };
  };
  const { store, orders, context, runner } = engine({ runStage });
  for (const [id, total] of Object.entries(sizes)) await storeBatch(store, id, total);
  const admit = admission(context);
  while ((await admit()) > 0) {
    const running = orders.filter((order) => !order.delayed);
    const verdicts = await Promise.all(running.map(runner.handle));
    for (const [place, order] of running.entries()) {
      if (verdicts[place].type === 'done') orders.splice(orders.indexOf(order), 1);
      else order.delayed = true;
    }
  }
  return { orders, counts: (id) => store.sessions.count({ id, total: sizes[id] }), store };
}

test.each([
  ['wait for their own sites', new Failure('unavailable', 'rate_limited', 'Later.', { affectsOnlyRow: true })],
  ['are between two attempts', new Failure('transient', 'no_readable_page', 'Reset.', { affectsOnlyRow: true })],
])('rows that %s keep no other row or batch out, up to a bound', async (_state, failure) => {
  const { orders, counts, store } = await admitAll(failure, { a: 2_000, b: 100 });
  expect(await counts('b')).toMatchObject({ answered: 100 });
  expect(orders).toHaveLength(MOST_WAITING);
  expect((await store.batches.get('a')).status).toBe('running');
});

test("a service's outage holds its own batch, and no other", async () => {
  const { orders, counts } = await admitAll(new Failure('unavailable', 'down', 'Down.'), { a: 2_000, b: 100 });
  expect(await counts('b')).toMatchObject({ answered: 100 });
  expect(orders).toHaveLength(HELD_AT);
});

/** Ten simulated minutes in which each row is read for `readSeconds`, with any number at once, before the model gets it. */
function simulate({ readSeconds, modelRowsASecond }) {
  const roomFor = admissionWindow();
  const idle = { ready: 0, active: 0, delayed: 0 };
  let [reading, inLine, served, longestLine] = [[], 0, 0, 0];
  for (let now = 0; now < 600_000; now += 200) {
    inLine += reading.filter((end) => end <= now).length;
    reading = reading.filter((end) => end > now);
    const taken = Math.min(inLine, modelRowsASecond / 5);
    [inLine, longestLine] = [inLine - taken, Math.max(longestLine, inLine)];
    if (now >= 60_000) served += taken;
    const jobs = {
      search: idle,
      scrape: { ...idle, active: reading.length },
      llm: { ...idle, ready: Math.ceil(inLine) },
    };
    reading.push(...Array(roomFor(jobs, now)).fill(now + readSeconds * 1000));
  }
  return { busy: served / (540 * modelRowsASecond), longestLine, lastLine: inLine };
}

test.each([
  [1, 2],
  [30, 2],
  [20, 4],
  [5, 16],
  [10, 50],
])('with pages that take %i s, a model that takes %i rows a second is kept busy', (readSeconds, modelRowsASecond) => {
  const { busy, lastLine } = simulate({ readSeconds, modelRowsASecond });
  expect(busy).toBeGreaterThan(0.95);
  expect(lastLine).toBeLessThan(2 * SMALLEST_WINDOW);
});

test('a slow model gets no long line, however many rows could be read at once', () => {
  expect(simulate({ readSeconds: 2, modelRowsASecond: 0.03 }).longestLine).toBeLessThan(2 * SMALLEST_WINDOW);
});

test('a cancel that was cut short by a crash is finished', async () => {
  const { store, orders, context } = engine();
  await storeBatch(store, 'a', 3, { status: 'cancelled', webhookUrl: 'http://hooks.test/' });
  await admission(context)();
  expect(orders).toEqual([]);
  expect(await store.batches.get('a')).toMatchObject({
    status: 'cancelled',
    phase: 'settled',
    finalCounts: { cancelled: 3 },
    webhookDueAt: expect.any(String),
  });
});

test('only sessions of this source that should have a job, and have none, get a new one', async () => {
  const { orders, context, add } = engine();
  await add('lost', { status: 'running', step: 3, stage: 'llm', ...longAgo });
  await add('never-enqueued', longAgo);
  await add('alive', { status: 'running', ...longAgo });
  await add('not-admitted', { batchId: 'b', ...longAgo });
  await add('private', { status: 'running', source: 'file:///docs', ...longAgo });
  await add('cancelled', { status: 'cancelled', ...longAgo });
  orders.push({ sessionId: 'alive', step: 0 });

  expect(await recoverSessions(context)).toEqual(['lost', 'never-enqueued']);
  expect(orders.slice(1)).toMatchObject([
    { sessionId: 'lost', step: 4, stage: 'llm' },
    { sessionId: 'never-enqueued', step: 1, stage: 'search' },
  ]);
});

test('a half-written batch is removed once its writer is gone', async () => {
  const { store, context } = engine();
  await storeBatch(store, 'abandoned', 2, { phase: 'staging' });
  const kept = await storeBatch(store, 'writing', 2, { phase: 'staging' });
  await ifRowsAreFree(store, 'writing', () => purgeAbandonedBatches(context));
  expect(await ifRowsAreFree(store, 'abandoned', async () => {})).toBe(true);
  expect(await store.batches.get('abandoned')).toBeNull();
  expect((await store.sessions.marks({}, { limit: 10 })).map((mark) => mark.id)).toEqual(kept);
});

test('a command runs only what it adopted, and a server takes that over when the command is gone', async () => {
  const { claims } = openStore();
  const errors = [];
  const [command, server] = [true, false].map((onlyAdopted) =>
    createScope({ onlyAdopted, ownQueues: true, claims, onError: (error) => errors.push(error) }),
  );
  await command.adopt('mine');
  expect([await command.runs('mine'), await command.runs('other')]).toEqual([true, false]);
  expect([await server.runs('mine'), await server.runs('other')]).toEqual([false, true]);
  await command.close();
  await eventually(() => server.runs('mine'));
  await server.close();
  expect(errors).toEqual([]);
});

test('a dispatcher that saw a batch cancelled leaves its rows alone once it has been retried', async () => {
  const { store, context } = engine();
  await storeBatch(store, 'a', 3);
  const stale = { ...(await store.batches.get('a')), status: 'cancelled' };
  await admission({ ...context, store: { ...store, batches: { ...store.batches, list: async () => [stale] } } })();
  expect(await store.sessions.count(stale)).toMatchObject({ queued: 3, cancelled: 0 });
});

test('a receiver that hangs keeps no other from its webhook, however many it is owed', async () => {
  const { context, add } = engine();
  const due = { status: 'cancelled', completedAt: longAgo.updatedAt, webhookDueAt: longAgo.updatedAt };
  for (let count = 100; count < 350; count++)
    await add(`a${count}`, { ...due, webhookUrl: `http://hangs.test/${count}` });
  await add('z', { ...due, webhookUrl: 'http://works.test/' });
  const called = [];
  const sendWebhook = ({ url }) => new Promise(() => called.push(new URL(url).host));
  const { pass } = webhooks(context, { sendWebhook }, () => {});
  await eventually(() => pass().then(() => called.includes('works.test')));
  expect(called).toHaveLength(17);
});
