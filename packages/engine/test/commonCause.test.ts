import { Failure } from '@footnote/contract';
import { Setback } from '@footnote/research';
import { expect, test } from '@jest/globals';
import { storeBatch } from '../../../test/support/records.ts';
import { changeBatch } from '../src/lifecycle/batchChanges.ts';
import { ROWS_FOR_A_COMMON_CAUSE as STREAK } from '../src/runner/commonCause.ts';
import { engine } from './engine.ts';

/** A batch at the llm stage, whose rows meet `failure` where `isHit` says so. */
async function batchMeeting(failure, total, isHit = () => true, outageWaitMs = 60_000) {
  async function runStage(session) {
    if (isHit(session.row.index)) throw typeof failure === 'function' ? failure(session) : failure;
    return { ...session, status: 'completed', outcome: 'answered', usage: { ...session.usage, modelCalls: 1 } };
  }
  const { store, run } = engine({ runStage, outageWaitMs });
  const rows = await storeBatch(store, 'b', total);
  await store.sessions.patch({ ids: rows }, { stage: 'llm' });
  return {
    store,
    async runEach(times = 1) {
      for (let time = 0; time < times; time++) for (const row of rows) await run(row);
      const { status, pausedReason } = await store.batches.get('b');
      return { status, pausedReason, ...(await store.sessions.count({ id: 'b', total })) };
    },
  };
}

const tooLong = new Failure('permanent', 'context_exceeded', 'Too long.');
const broken = new Failure('transient', 'model_error', 'HTTP 500.');
const spent = { modelCalls: 2, promptTokens: 1, outputTokens: 1 };
const malformed = new Failure('transient', 'malformed_reply', 'Not JSON.', { spent });

test('a refusal that meets row after row pauses the batch, and a resume gets past rows that do deserve it', async () => {
  const { store, runEach } = await batchMeeting(tooLong, 30, (row) => row < 15);
  const pausedReason = 'Row after row fails in the same way. Too long.';
  expect(await runEach()).toMatchObject({ status: 'paused', pausedReason, failed: STREAK - 1 });
  await changeBatch(store, 'b', () => ({ status: 'running' }));
  expect(await runEach()).toMatchObject({ status: 'running', failed: 15, answered: 15 });
});

test('a server error that meets row after row is waited out as an outage, and fails none', async () => {
  let isBroken = true;
  const { runEach } = await batchMeeting(broken, 20, () => isBroken);
  expect(await runEach(6)).toMatchObject({ status: 'running', failed: 0, running: 20 });
  isBroken = false;
  expect(await runEach()).toMatchObject({ answered: 20 });
});

test('replies that are useless for every row pause the batch before any row fails', async () => {
  const { runEach } = await batchMeeting(malformed, 20);
  expect(await runEach(4)).toMatchObject({ status: 'paused', failed: 0, queued: 20 });
});

test.each([tooLong, broken, malformed])('bad rows among good ones fail alone: %s', async (failure) => {
  const { runEach } = await batchMeeting(failure, 40, (row) => row % 2 === 0);
  expect(await runEach(4)).toMatchObject({ status: 'running', failed: 20, answered: 20 });
});

test.each([
  ['fail', broken, { failed: 16 }],
  [
    'fall back',
    (session) => new Setback(broken, () => ({ ...session, status: 'completed', outcome: 'partial' })),
    { partial: 16 },
  ],
])('bad rows that were waited out like an outage %s after a resume', async (_end, failure, counts) => {
  const { store, runEach } = await batchMeeting(failure, 16, () => true, 0);
  expect(await runEach()).toMatchObject({ status: 'paused', failed: 0 });
  await changeBatch(store, 'b', () => ({ status: 'running' }));
  expect(await runEach(4)).toMatchObject({ status: 'running', ...counts });
});
