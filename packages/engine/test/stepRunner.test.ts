import { once } from 'node:events';
import { Failure } from '@footnote/contract';
import { Setback } from '@footnote/research';
import { expect, jest, test } from '@jest/globals';
import { eventually } from '../../../test/support/processes.ts';
import { storeBatch } from '../../../test/support/records.ts';
import { cancelling } from '../src/lifecycle/sessionChanges.ts';
import { engine, openStore, simpleStage } from './engine.ts';

const failing = (kind, options = {}, message = 'It broke.') => ({
  runStage: () => Promise.reject(new Failure(kind, 'broke', message, options)),
});

function hanging() {
  const signals = [];
  async function runStage(_session, signal) {
    signals.push(signal);
    await once(signal, 'abort');
    throw signal.reason;
  }
  return { signals, runStage };
}

test('a step is stored and its successor ordered, and the same job again does nothing', async () => {
  const { store, orders, runner, add } = engine();
  await add('a');
  for (const _time of [1, 2]) expect(await runner.handle({ sessionId: 'a', step: 0 })).toEqual({ type: 'done' });
  expect(await store.sessions.get('a')).toMatchObject({ status: 'running', step: 1, iterations: ['search'] });
  expect(orders).toEqual([{ sessionId: 'a', step: 1, stage: 'scrape', urgent: true }]);
});

test('a transient failure is retried after about 1, 2 and 4 s, and then fails the session with its cost', async () => {
  const { store, add, run } = engine(
    failing('transient', { spent: { modelCalls: 2, promptTokens: 10, outputTokens: 1 } }),
  );
  await add('a', { webhookUrl: 'http://hooks.test/' });
  for (const longest of [1_000, 2_000, 4_000]) {
    const { type, delayMs } = await run('a');
    expect([type, delayMs <= longest && delayMs >= longest * 0.8]).toEqual(['retry', true]);
  }
  expect(await run('a')).toEqual({ type: 'failed', reason: 'It broke.' });
  expect(await store.sessions.get('a')).toMatchObject({
    status: 'failed',
    outcome: null,
    errors: [{ stage: 'search', code: 'broke', message: 'It broke.' }],
    usage: { modelCalls: 8, promptTokens: 40 },
    webhookDueAt: expect.any(String),
  });
});

test('a permanent failure is not retried, and secrets in it reach neither session nor job', async () => {
  const details = [{ stage: 'scrape', code: 'http_404', message: 'hunter2 is gone', url: 'http://a.test/' }];
  const { store, add, run } = engine(failing('permanent', { details }, 'Key hunter2 refused.'));
  await add('a');
  expect(await run('a')).toEqual({ type: 'failed', reason: 'Key *** refused.' });
  expect((await store.sessions.get('a')).errors.map((error) => error.message)).toEqual([
    '*** is gone',
    'Key *** refused.',
  ]);
});

test('an outage is waited out without spending attempts, and forgotten when it ends', async () => {
  let down = true;
  const { store, add, run } = engine({
    runStage: (session) => (down ? failing('unavailable').runStage() : simpleStage(session)),
  });
  await add('a');
  for (let time = 0; time < 10; time++) expect((await run('a')).type).toBe('wait');
  expect(await store.sessions.get('a')).toMatchObject({ status: 'running', waitingFor: 'It broke.', attempts: 0 });
  down = false;
  await run('a');
  expect(await store.sessions.get('a')).toMatchObject({
    stage: 'scrape',
    waitingFor: null,
    errors: [{ code: 'broke' }],
  });
});

test('an outage that outlasts the wait fails a single question', async () => {
  const { store, add, run } = engine(failing('unavailable'));
  await add('a', { waitingSince: new Date(Date.now() - 61_000).toISOString() });
  expect((await run('a')).type).toBe('failed');
  expect(await store.sessions.get('a')).toMatchObject({ status: 'failed', waitingFor: null });
});

test('time in which the machine slept is no part of an outage', async () => {
  const { store, run } = engine(failing('unavailable'));
  const [row] = await storeBatch(store, 'b', 1);
  await run(row);
  const morning = Date.now() + 8 * 3_600_000;
  const now = jest.spyOn(Date, 'now').mockReturnValue(morning);
  const verdict = await run(row).finally(() => now.mockRestore());
  expect(verdict.type).toBe('wait');
  expect(morning - Date.parse((await store.sessions.get(row)).waitingSince)).toBeLessThan(30_000);
});

test('nor is a long time in line between two short outages', async () => {
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
  try {
    const { store, run } = engine({ ...failing('unavailable'), outageWaitMs: 3_600_000 });
    const [row] = await storeBatch(store, 'b', 1);
    await run(row);
    jest.advanceTimersByTime(2 * 3_600_000);
    expect((await run(row)).type).toBe('wait');
  } finally {
    jest.useRealTimers();
  }
});

test('nor is time in which no worker ran', async () => {
  const { add, run } = engine(failing('unavailable'));
  const lastNight = new Date(Date.now() - 8 * 3_600_000).toISOString();
  await add('a', { waitingSince: lastNight, updatedAt: lastNight });
  expect((await run('a')).type).toBe('wait');
});

test('a row that has waited long enough for its own sites ends with that reason, or goes on with what it has', async () => {
  const failure = new Failure('unavailable', 'rate_limited', 'Later.', { affectsOnlyRow: true });
  async function runStage(session) {
    throw session.row.index === 0 ? failure : new Setback(failure, () => ({ ...session, stage: 'llm' }));
  }
  const { store, run } = engine({ runStage, outageWaitMs: 0 });
  const rows = await storeBatch(store, 'b', 2);
  for (const row of rows) await run(row);
  expect(await store.sessions.heads({}, { limit: 2 })).toMatchObject([
    { status: 'failed', errors: [{ code: 'rate_limited' }] },
    { status: 'running', stage: 'llm' },
  ]);
  expect((await store.batches.get('b')).status).toBe('running');
});

test.each([
  ['a long outage', { ...failing('unavailable'), outageWaitMs: 0 }],
  ['a refused key', failing('permanent', { affectsAll: true })],
])('%s pauses the batch, and puts the row back in line', async (_cause, options) => {
  const { store, run } = engine(options);
  const [row] = await storeBatch(store, 'b', 2);
  await run(row);
  expect(await store.batches.get('b')).toMatchObject({ status: 'paused', pausedReason: 'It broke.' });
  expect(await store.sessions.get(row)).toMatchObject({ status: 'queued', step: 1 });
});

test('cancelling a session aborts its running step, which then stores nothing', async () => {
  const { signals, runStage } = hanging();
  const { store, add, run } = engine({ runStage });
  await add('a');
  const verdict = run('a');
  await eventually(() => signals.length);
  await store.sessions.patch({ ids: ['a'] }, cancelling({ webhookUrl: null }));
  expect(await verdict).toEqual({ type: 'done' });
  expect(await store.sessions.get('a')).toMatchObject({ status: 'cancelled', errors: [] });
});

test('a stopping runner hands its job back, and that counts as no crash', async () => {
  const { signals, runStage } = hanging();
  const { store, runner, add, run } = engine({ runStage });
  await add('a', { recoveries: 2, crashes: 3 });
  const verdict = run('a');
  await eventually(() => signals.length);
  expect((await store.sessions.get('a')).crashes).toBe(4);
  await runner.stop();
  expect(await verdict).toEqual({ type: 'wait', delayMs: 0 });
  expect(await store.sessions.get('a')).toMatchObject({ status: 'running', step: 0, crashes: 0, errors: [] });
});

test('of two suspects only the one that runs is charged with a crash, and too many fail it', async () => {
  const { signals, runStage } = hanging();
  const { store, add, run } = engine({ runStage });
  for (const id of ['first', 'second']) await add(id, { recoveries: 2 });
  await add('guilty', { crashes: 4 });
  void Promise.all([run('first'), run('second')]);
  await eventually(() => signals.length);
  await run('guilty');

  expect(signals).toHaveLength(1);
  expect(
    (await store.sessions.heads({}, { limit: 3 })).map(({ id, crashes, status }) => [id, crashes, status]),
  ).toEqual([
    ['first', 1, 'running'],
    ['guilty', 0, 'failed'],
    ['second', 0, 'queued'],
  ]);
});

test('a row that was flagged on the way in is never researched, even when retried', async () => {
  const { store, add, run } = engine();
  await add('a', { errors: [{ stage: 'input', code: 'empty_cell', message: 'Empty.' }] });
  await run('a');
  expect(await store.sessions.get('a')).toMatchObject({
    status: 'failed',
    iterations: [],
    errors: [{ code: 'empty_cell' }],
  });
});

test('a result waits for a store that refuses writes, and its stage is not run again', async () => {
  const real = openStore();
  let [refusals, stagesRun] = [2, 0];
  const full = new Failure('unavailable', 'store_unavailable', 'The disk is full.');
  const replace = (...write) => (refusals-- > 0 ? Promise.reject(full) : real.sessions.replace(...write));
  const store = { ...real, sessions: { ...real.sessions, replace } };
  const { add, run } = engine({ store, runStage: (session) => ++stagesRun && simpleStage(session) });
  await add('a', { status: 'running' });
  expect(await run('a')).toEqual({ type: 'done' });
  expect([stagesRun, (await store.sessions.get('a')).step]).toEqual([1, 1]);
});

test("a setback's fallback is stored in place of failing, once the retries are used up", async () => {
  const runStage = async (session) => {
    throw new Setback(new Failure('transient', 'broke', 'It broke.'), () => ({ ...session, stage: 'scrape' }));
  };
  const { store, add, run } = engine({ runStage });
  await add('a');
  for (const _attempt of [1, 2, 3]) expect((await run('a')).type).toBe('retry');
  expect(await run('a')).toEqual({ type: 'done' });
  expect(await store.sessions.get('a')).toMatchObject({ status: 'running', stage: 'scrape', attempts: 0 });
});
