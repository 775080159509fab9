import { parseFields } from '@footnote/contract/input';
import { defaultOptions } from '@footnote/research/records';
import { expect, test } from '@jest/globals';
import { storeBatch } from '../../../test/support/records.ts';
import { settleBatch } from '../src/lifecycle/batchChanges.ts';
import { openStore } from './engine.ts';

/** Like MongoDB, reads each state at its own moment, and lets a row be admitted between the two. */
function admittingDuringReads(store, id) {
  async function marks(filter, paging) {
    if (filter.states.length === 1) return store.sessions.marks(filter, paging);
    const running = await store.sessions.marks({ ...filter, states: ['running'] }, paging);
    await store.sessions.patch({ ids: [id], states: ['queued'] }, { status: 'running' });
    return [...running, ...(await store.sessions.marks({ ...filter, states: ['queued'] }, paging))];
  }
  return { ...store, sessions: { ...store.sessions, marks } };
}

test('a cancel leaves no row behind that is admitted while it looks for them', async () => {
  const store = openStore();
  const [first] = await storeBatch(store, 'b', 3, { status: 'cancelled' });
  await settleBatch(admittingDuringReads(store, first), 'b');
  expect(await store.batches.get('b')).toMatchObject({ phase: 'settled', finalCounts: { cancelled: 3 } });
});

test('a batch does not end while its last row is being admitted', async () => {
  const store = openStore();
  const [only] = await storeBatch(store, 'b', 1);
  await settleBatch(admittingDuringReads(store, only), 'b');
  expect((await store.batches.get('b')).phase).toBe('open');
});

test('fields that a dying process added reach every row before the batch can end', async () => {
  const store = openStore();
  const options = { ...defaultOptions, fieldSpecs: parseFields('town') };
  await storeBatch(store, 'b', 2, { options, added: { count: 1, isPending: true } });
  for (const row of await store.sessions.records({ batchId: 'b' }, { limit: 2 }))
    await store.sessions.replace({ ...row, status: 'completed', outcome: 'answered' }, row.step);
  await settleBatch(store, 'b');
  expect(await store.batches.get('b')).toMatchObject({ phase: 'open', added: { isPending: false } });
  expect(await store.sessions.heads({ states: ['queued'] }, { limit: 9 })).toMatchObject(
    [1, 2].map(() => ({ fieldSpecs: options.fieldSpecs, redo: { kind: 'fields' } })),
  );
});
