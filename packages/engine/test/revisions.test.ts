import { parseFields } from '@footnote/contract/input';
import { defaultOptions, newSession } from '@footnote/research/records';
import { expect, test } from '@jest/globals';
import { storeBatch } from '../../../test/support/records.ts';
import { changeBatch, reopening } from '../src/lifecycle/batchChanges.ts';
import { addingFields, changeRows } from '../src/lifecycle/redos.ts';
import { correct } from '../src/operations/corrections.ts';
import { prune } from '../src/operations/removal.ts';
import { rowsToRetry } from '../src/operations/rows.ts';
import { openStore } from './engine.ts';

const LONG_AGO = '2020-01-01T00:00:00.000Z';
const fieldSpecs = parseFields('town');

test('prune spares a batch that was corrected lately, or reopened after it was listed', async () => {
  const store = openStore();
  const old = {
    status: 'completed',
    phase: 'settled',
    completedAt: LONG_AGO,
    options: { ...defaultOptions, fieldSpecs },
  };
  for (const id of ['corrected', 'reopened', 'old'])
    await changeRows(store, await storeBatch(store, id, 1, old), () => ({ status: 'failed', fieldSpecs }));
  await correct(store, { batchId: 'corrected', row: 1, field: 'town' }, { value: 'Dunmore' });
  async function list(filter, paging) {
    const page = await store.batches.list(filter, paging);
    await changeBatch(store, 'reopened', () => reopening);
    return page;
  }
  expect((await prune({ ...store, batches: { ...store.batches, list } }, '30d')).batches).toBe(1);
  expect(
    (await store.batches.list({ phases: ['open', 'settled', 'staging'] }, { limit: 9 })).map(({ id }) => id).sort(),
  ).toEqual(['corrected', 'reopened']);
});

test('a retry that would run none of the rows it names says why', async () => {
  const store = openStore();
  const [, failed] = await storeBatch(store, 'b', 2, { status: 'paused' });
  await changeRows(store, [failed], () => ({ status: 'failed' }));
  const choose = async (request) => rowsToRetry(store, await store.batches.get('b'), request);
  await expect(choose({ rows: [1] })).rejects.toThrow(/Row 1 is still queued.*resume/);
  await expect(choose({ rows: [2], state: 'partial' })).rejects.toThrow('Row 2 does not meet');
  expect(await choose({ rows: [1, 2] })).toEqual([failed]);
});

const add = (given) => addingFields(newSession({ id: 'r', query: 'Why?', ...given }), fieldSpecs, null);
const redo = (kind, failure = null) => ({ kind, askedAt: LONG_AGO, failure });

test('added fields make a rerun that had stopped start over', () => {
  const added = add({ status: 'cancelled', redo: redo('rerun') });
  expect(added).toMatchObject({ redo: { kind: 'rerun' }, beganWithoutFields: true });
  expect(added.redo.askedAt).not.toBe(LONG_AGO);
});

test.each([
  [{ status: 'completed', redo: redo('rerun', '503') }, '503'],
  [{ status: 'cancelled', redo: redo('retry') }, 'It was cancelled.'],
  [{ status: 'cancelled', redo: redo('fields') }, null],
  [{ status: 'cancelled', redo: redo('fields'), earlierFailure: '503' }, '503'],
  [{ status: 'completed', earlierFailure: '503' }, null],
])('fields added to %j carry the failure %j', (row, failure) => {
  expect(add({ outcome: 'partial', ...row }).earlierFailure).toBe(failure);
});
