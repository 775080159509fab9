import { Failure } from '@footnote/contract';
import { newSession } from '@footnote/research/records';
import { expect, test } from '@jest/globals';
import { backoffMs, remedyFor } from '../src/runner/retryPolicy.ts';

const sessionFor = (query, options) => newSession({ id: query, query, status: 'running', ...options });

test.each([
  [1, 1000],
  [2, 2000],
  [3, 4000],
  [9, 10_000],
])('failure %i is followed by a pause of at most %i ms, and not much less', (failures, longest) => {
  expect(backoffMs(failures)).toBeLessThanOrEqual(longest);
  expect(backoffMs(failures)).toBeGreaterThanOrEqual(longest * 0.8);
});

const longAgo = '2020-01-01T00:00:00.000Z';

test.each([
  ['transient', {}, {}, 'retry'],
  ['transient', {}, { attempts: 3 }, 'fail'],
  ['permanent', {}, { batchId: 'b' }, 'fail'],
  ['permanent', { affectsAll: true }, {}, 'fail'],
  ['permanent', { affectsAll: true }, { batchId: 'b' }, 'pauseBatch'],
  ['unavailable', {}, { attempts: 3 }, 'wait'],
  ['unavailable', {}, { outageWaitMs: 0 }, 'fail'],
  ['unavailable', {}, { waitingSince: longAgo }, 'fail'],
  ['unavailable', {}, { waitingSince: longAgo, batchId: 'b' }, 'pauseBatch'],
])('a failure that is %s %j, in a session with %j, means: %s', (kind, options, state, type) => {
  expect(remedyFor(sessionFor('Why?', state), new Failure(kind, 'code', 'Message', options), 60_000).type).toBe(type);
});

const waited = (seconds, waitsAlone) => ({
  batchId: 'b',
  waitingSince: new Date(Date.now() - seconds * 1000).toISOString(),
  waitsAlone,
});
const wait = (delayMs) => ({ type: 'wait', delayMs });

test.each([
  ['waits', {}, waited(30, true), wait(expect.any(Number))],
  ['ends after a minute, and pauses nothing', {}, waited(61, true), { type: 'fail' }],
  ['waits longer for sites that worked', { isWorthWaiting: true }, waited(200, true), wait(expect.any(Number))],
  ['ends even so', { isWorthWaiting: true }, waited(301, true), { type: 'fail' }],
  ['stays away as long as it is asked to', { retryAfterMs: 120_000 }, { batchId: 'b' }, wait(120_000)],
  ['ends at once when asked to stay away for long', { retryAfterMs: 3_600_000 }, { batchId: 'b' }, { type: 'fail' }],
  ['is not kept for ever by short requests', { retryAfterMs: 1_000 }, waited(61, true), { type: 'fail' }],
  ['has its whole wait after a long outage', {}, waited(1_800, false), wait(expect.any(Number))],
  ['keeps to a shorter limit of its own', { retryAfterMs: 30_000 }, { outageWaitMs: 20_000 }, { type: 'fail' }],
])('a row whose own sites are away %s', (_what, options, state, remedy) => {
  const failure = new Failure('unavailable', 'rate_limited', 'Later.', { affectsOnlyRow: true, ...options });
  expect(remedyFor(sessionFor('Why?', state), failure, 3_600_000)).toEqual(remedy);
});

test('a service that says when to come back is left alone until then', () => {
  const failure = new Failure('unavailable', 'model_rate_limited', 'Later.', { retryAfterMs: 45_000 });
  expect(remedyFor(sessionFor('Why?'), failure, 3_600_000)).toEqual(wait(45_000));
});
