import { Failure } from '@footnote/contract';
import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { storeBatch } from '../../../test/support/records.ts';
import { recoverSessions } from '../src/dispatch/recovery.ts';
import { awakeClock } from '../src/runner/awakeClock.ts';
import { engine } from './engine.ts';

beforeEach(() => void jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] }));
afterEach(() => void jest.useRealTimers());

/** The batch's status after each takeover of its row, which meets an outage and may wait for a minute. */
async function statusesAfter(gapsMs, pass = (ms) => jest.advanceTimersByTime(ms)) {
  const runStage = () => Promise.reject(new Failure('unavailable', 'model_unreachable', 'Down.'));
  const { store, run, orders, context } = engine({ runStage, outageWaitMs: 60_000 });
  const [row] = await storeBatch(store, 'b', 1);
  await run(row);
  const clock = awakeClock();
  const statuses = [];
  for (const gapMs of gapsMs) {
    orders.length = 0;
    pass(gapMs);
    expect(await recoverSessions({ ...context, clock })).toEqual([row]);
    await run(row);
    statuses.push((await store.batches.get('b')).status);
  }
  return statuses;
}

test('an outage runs out though processes keep taking the work from each other', async () => {
  expect(await statusesAfter([25_000, 25_000, 25_000])).toEqual(['running', 'running', 'paused']);
});

test('time in a stopped process is no part of it', async () => {
  expect(await statusesAfter([25_000, 3_600_000, 25_000, 25_000])).toEqual(['running', 'running', 'running', 'paused']);
});

test('nor is a short sleep of the whole machine, after which the job counts as lost', async () => {
  const sleep = (ms) => jest.setSystemTime(Date.now() + ms);
  expect(await statusesAfter([25_000, 25_000, 25_000], sleep)).toEqual(['running', 'running', 'running']);
});
