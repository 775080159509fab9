import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { rowId } from '@footnote/engine';
import { newSession } from '@footnote/research/records';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { hasDatabases, startMongo } from '../../../test/support/databases.ts';
import { scratchFolder } from '../../../test/support/processes.ts';
import { batchRecord } from '../../../test/support/records.ts';
import { mongoStore } from '../src/mongoStore.ts';
import { sqliteStore } from '../src/sqliteStore.ts';

let mongo;
let databases = 0;
const openers = {
  SQLite: async (cacheBytes) => sqliteStore(scratchFolder(), cacheBytes),
  async MongoDB(cacheBytes) {
    mongo ??= await startMongo();
    return mongoStore(`${mongo.url}/contract${databases++}`, cacheBytes);
  },
};

const session = (id, given = {}) => newSession({ id, query: `Question ${id}?`, ...given });
const rows = (batchId, changes) =>
  changes.map((change, index) => session(rowId(batchId, index), { batchId, row: { index, cells: {} }, ...change }));
const idsOf = (items) => items.map((item) => item.id);
const all = { limit: 100 };

for (const [name, open] of Object.entries(openers)) {
  (name === 'SQLite' || hasDatabases ? describe : describe.skip)(name, () => {
    let store;
    beforeEach(async () => {
      store = await open();
    });
    afterEach(() => store.close());

    test('a session comes back as it was stored, and its id cannot be used twice', async () => {
      const stored = session('a', { metadata: { ticket: 7 }, iterations: [{ queries: ['q'] }], work: { seen: [1] } });
      expect(await store.sessions.insert([stored])).toBe(true);
      expect(await store.sessions.insert([session('a')])).toBe(false);
      expect(await store.sessions.get('a')).toEqual(stored);
      expect(await store.sessions.get('b')).toBeNull();
    });

    test("users' keys and text stay what they were, whatever they mean to a database", async () => {
      const awkward = fc.constantFrom('$where', '$ref', '$id', 'a.b', '_bsontype', '__proto__', '%24', 'a\0b', '', "'");
      const value = fc.oneof(fc.string({ unit: 'grapheme' }), fc.integer(), fc.constant(null), awkward);
      const entries = (inner) => fc.array(fc.tuple(fc.oneof(awkward, fc.string()), inner)).map(Object.fromEntries);
      let count = 0;
      const property = fc.asyncProperty(entries(fc.oneof(value, entries(value))), async (data) => {
        const stored = session(`s${count++}`, { metadata: data, row: { index: 0, cells: data }, fields: data });
        await store.sessions.insert([stored]);
        await store.sessions.patch({ ids: [stored.id] }, { status: 'running' });
        const [{ metadata, row, fields }] = await store.sessions.heads({ ids: [stored.id] }, all);
        for (const read of [metadata, row.cells, fields]) expect(JSON.stringify(read)).toBe(JSON.stringify(data));
      });
      await fc.assert(property, { seed: 1, numRuns: 40 });
    });

    test('of simultaneous writes at one step, exactly one is stored', async () => {
      await store.sessions.insert([session('a')]);
      const answers = ['one', 'two', 'three'];
      const won = await Promise.all(
        answers.map((finalAnswer) => store.sessions.replace(session('a', { step: 1, finalAnswer }), 0)),
      );
      expect(won.filter(Boolean)).toHaveLength(1);
      expect((await store.sessions.get('a')).finalAnswer).toBe(answers[won.indexOf(true)]);
    });

    test('a patch changes only what matches, and raises its step', async () => {
      const stored = rows('b', [{}, { status: 'failed', work: { seen: [1] } }, { status: 'failed', step: 4 }]);
      await store.sessions.insert(stored);
      const ids = idsOf(stored);
      const patch = { status: 'queued', work: null, webhookDueAt: '2027-01-01' };
      expect(await store.sessions.patch({ ids, states: ['failed'], step: 0 }, patch)).toBe(1);

      expect(await store.sessions.get(ids[1])).toEqual({
        ...stored[1],
        ...patch,
        step: 1,
        updatedAt: expect.any(String),
      });
      expect(await store.sessions.get(ids[0])).toEqual(stored[0]);
      expect(idsOf(await store.sessions.marks({ states: ['failed'] }, all))).toEqual([ids[2]]);
      expect(idsOf(await store.sessions.marks({ webhookDueBy: '2027-01-02' }, all))).toEqual([ids[1]]);
      expect(await store.sessions.replace(stored[1], 0)).toBe(false);
    });

    test('lists filter, and page in order of id either way', async () => {
      const done = (outcome) => ({ status: 'completed', outcome });
      const batch = rows('b', [done('partial'), {}, done('answered'), done('partial')]);
      await store.sessions.insert([
        ...batch,
        session('a', { query: 'Où est (ÉCOLE).*?' }),
        session('c', { source: 'file:///d' }),
      ]);
      const list = async (filter, paging = all) => idsOf(await store.sessions.heads(filter, paging));
      const [b0, b1, b2, b3] = idsOf(batch);

      expect(await list({})).toEqual(['a', b0, b1, b2, b3, 'c']);
      expect(await list({ batchId: null })).toEqual(['a', 'c']);
      expect(await list({ batchId: 'b' }, { limit: 2, offset: 1 })).toEqual([b1, b2]);
      expect(await list({ states: ['answered', 'partial'] }, { limit: 2, after: b3, newestFirst: true })).toEqual([
        b2,
        b0,
      ]);
      expect(await list({ batchId: 'b', states: ['partial'] }, { limit: 5, after: b0 })).toEqual([b3]);
      expect(await list({ source: 'file:///d' })).toEqual(['c']);
      expect(await list({ text: '(école).*' })).toEqual(['a']);
      expect(await list({ text: 'Q.*' })).toEqual([]);
      expect(await list({ text: '\0%' })).toEqual([]);
    });

    test('heads leave out the large parts, and marks hold what scheduling needs', async () => {
      const waiting = { waitingFor: 'its site', waitsAlone: true };
      const stored = session('a', { iterations: [{ queries: [] }], work: {}, ...waiting });
      await store.sessions.insert([stored]);
      const { iterations: _, work: __, draft: ___, pageDigests: ____, ...head } = stored;
      expect(await store.sessions.heads({}, all)).toEqual([head]);
      expect(await store.sessions.records({}, all)).toEqual([stored]);
      const mark = { id: 'a', batchId: null, status: 'queued', stage: 'search', step: 0, recoveries: 0 };
      expect(await store.sessions.marks({}, all)).toEqual([{ ...mark, ...waiting, updatedAt: stored.updatedAt }]);
    });

    test("a batch's rows are counted by state, before and after they change", async () => {
      const stored = rows('b', [{}, {}, { status: 'failed' }, { status: 'completed', outcome: 'not_found' }]);
      await store.sessions.insert([...stored, ...rows('other', [{}])]);
      const none = { queued: 0, running: 0, answered: 0, partial: 0, not_found: 1, failed: 0, cancelled: 0 };
      expect(await store.sessions.count({ id: 'b', total: 4 })).toEqual({ ...none, queued: 2, failed: 1 });
      await store.sessions.patch({ ids: idsOf(stored), states: ['queued', 'failed'] }, { status: 'cancelled' });
      for (const _time of [1, 2])
        expect(await store.sessions.count({ id: 'b', total: 4 })).toEqual({ ...none, cancelled: 3 });
    });

    test('a batch is written by version, listed by filter, and deleted', async () => {
      const first = batchRecord({ id: 'a', name: 'Firms.csv' });
      const second = batchRecord({ id: 'b', phase: 'settled', status: 'completed', completedAt: '2027-01-01' });
      expect([await store.batches.insert(first), await store.batches.insert(second)]).toEqual([true, true]);
      expect(await store.batches.insert(first)).toBe(false);
      const paused = { ...first, status: 'paused', version: 2 };
      expect(await store.batches.replace(paused, 1)).toBe(true);
      expect(await store.batches.replace(first, 1)).toBe(false);
      expect(await store.batches.get('a')).toEqual(paused);

      const list = async (filter) => idsOf(await store.batches.list({ phases: ['open', 'settled'], ...filter }, all));
      expect(await list({})).toEqual(['a', 'b']);
      expect(await list({ phases: ['open'] })).toEqual(['a']);
      expect(await list({ status: 'paused', text: 'firms' })).toEqual(['a']);
      expect(await list({ endedBefore: '2027-01-02' })).toEqual(['b']);
      expect(await list({ fingerprint: 'another' })).toEqual([]);
      await store.batches.delete('a');
      expect(await list({})).toEqual(['b']);
    });

    test('heads are replaced in bulk, each at its own step, and keep their trails', async () => {
      const stored = rows('b', [{ iterations: [{ queries: ['q'] }] }, { step: 3 }]);
      await store.sessions.insert(stored);
      const heads = await store.sessions.heads({}, all);
      expect(await store.sessions.replaceHeads(heads.map((head) => ({ ...head, step: 1, status: 'failed' })))).toBe(1);
      expect(await store.sessions.records({}, all)).toEqual([{ ...stored[0], step: 1, status: 'failed' }, stored[1]]);
      expect(await store.rows.count({ id: 'b', total: 2 }, {})).toMatchObject({ failed: 1, queued: 1 });
    });

    test('a row whose redo is cancelled counts by the result that stands', async () => {
      const redo = { kind: 'retry', askedAt: '2027-01-01', failure: null };
      const stored = rows('b', [{ outcome: 'partial', redo }, {}]);
      const batch = { id: 'b', total: 2 };
      await store.sessions.insert(stored);
      await store.sessions.patch(
        { ids: idsOf(stored), states: ['queued'] },
        { status: 'cancelled', waitingFor: '$id' },
      );
      for (const counts of [await store.sessions.count(batch), await store.rows.count(batch, {})])
        expect(counts).toMatchObject({ partial: 1, cancelled: 1, queued: 0 });
      expect(await store.sessions.get(stored[0].id)).toMatchObject({ status: 'cancelled', step: 1, waitingFor: '$id' });
    });

    test('follow-ups are found by their parents', async () => {
      await store.sessions.insert([session('a'), session('b', { parentId: 'a' }), session('c', { parentId: 'b' })]);
      expect(idsOf(await store.sessions.marks({ parentIds: ['a', 'x'] }, all))).toEqual(['b']);
    });

    test('the cache is compressed, and at its limit the oldest entries make room', async () => {
      const small = await open(2 ** 20);
      const keys = Array.from({ length: 150 }, (_, index) => `key ${index}`);
      for (const [index, key] of keys.entries()) {
        // 100 KB that compress to about 10.
        const value = createHash('shake256', { outputLength: 10_000 }).update(key).digest('hex').repeat(5);
        await small.cache.set([{ key, value, owner: null, storedAt: index, expiresAt: Date.now() + 600_000 + index }]);
      }
      const kept = (await small.cache.get(keys)).map(({ key }) => key);
      await small.close();
      expect(kept.length).toBeGreaterThan(60);
      expect(kept.length).toBeLessThan(105);
      expect(kept).toEqual(keys.slice(-kept.length));
    });

    test('cache entries expire, and go with their owner or all at once', async () => {
      const entry = (key, owner, lifetime = 60_000) => ({
        key,
        owner,
        value: `"${key}"`,
        storedAt: 1,
        expiresAt: Date.now() + lifetime,
      });
      const entries = [entry('a', 'x'), entry('b', 'y'), entry('c', null)];
      await store.cache.set([...entries, entry('old', 'x', -1)]);
      const keys = ['a', 'b', 'c', 'old', 'never'];
      expect(await store.cache.get(keys)).toEqual(entries);
      await store.cache.deleteOwnedBy(['x']);
      expect(await store.cache.get(keys)).toEqual(entries.slice(1));
      expect(await store.cache.clear()).toBe(2);
      expect(await store.cache.get(keys)).toEqual([]);
    });

    test('a claim has one holder until it is released or lapses', async () => {
      const holders = await Promise.all(['a', 'b', 'c'].map((who) => store.claims.claim('key', who, 60_000)));
      const [winner] = holders;
      expect(holders).toEqual([winner, winner, winner]);
      await store.claims.release('key', 'stranger');
      expect(await store.claims.holder('key')).toBe(winner);
      await store.claims.release('key', winner);
      expect(await store.claims.claim('key', 'd', 1)).toBe('d');
      await sleep(10);
      expect(await store.claims.holder('key')).toBeNull();
      expect(await store.claims.claim('key', 'e', 60_000)).toBe('e');
    });
  });
}
