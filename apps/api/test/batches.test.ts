import { company } from '@footnote/testbed';
import { expect, test } from '@jest/globals';
import { eventually } from '../../../test/support/processes.ts';
import { inBothModes, resultsOf, settled } from './deployments.ts';

const many = (count) =>
  Array.from({ length: count }, (_, index) => `When was ${company(index % 12).name} founded? (${index})`);
const template = 'When was {Company} founded?';

inBothModes((d) => {
  test('rows come back in order with typed fields, and one with an empty cell is flagged in its place', async () => {
    const rows = [{ company: company(0).name, zip: '01067' }, { company: ' ' }, { company: company(1).name }];
    const { id } = await d.client.batches.create({ rows, template, fields: 'founded:integer' });
    expect(await settled(d.client, id)).toMatchObject({
      status: 'completed',
      total: 3,
      counts: { completed: 2, failed: 1 },
    });
    expect((await resultsOf(d.client, id)).map(({ row, fields }) => [row, fields?.founded.value])).toEqual([
      [{ index: 0, cells: rows[0] }, company(0).founded],
      [{ index: 1, cells: rows[1] }, undefined],
      [{ index: 2, cells: rows[2] }, company(1).founded],
    ]);
    expect(await d.client.batches.summary(id)).toMatchObject({
      fields: [{ name: 'founded', filled: 2 }],
      failures: [{ code: 'empty_cell', rows: 1 }],
      usage: { modelCalls: d.testbed.stats.modelCalls },
    });
    const indexes = async (query) => (await d.client.batches.rows(id, query)).items.map(({ row }) => row.index);
    expect([await indexes({ offset: 1 }), await indexes({ state: 'answered', offset: 1 })]).toEqual([[1, 2], [2]]);
    await expect(d.client.sessions.delete(`${id}-00000`)).rejects.toMatchObject({ status: 409 });
  });

  test('a file may come as a form, as curl sends it, or as the whole body', async () => {
    const csv = `company;zip\r\n${company(2).name};01067\r\n${company(3).name};10115\r\n`;
    const form = new FormData();
    form.set('file', new Blob([csv]), 'Firmen ü.csv');
    for (const [name, value] of Object.entries({ template, limit: '1', fresh: 'true' })) form.set(name, value);
    const query = new URLSearchParams({ template, limit: '1', fresh: 'true', filename: 'Firmen ü.csv' });
    for (const [path, body] of [
      ['', form],
      [`?${query}`, csv],
    ]) {
      const batch = await (await fetch(`${d.url}/v1/batches${path}`, { method: 'POST', body })).json();
      expect(batch).toMatchObject({ name: 'Firmen ü.csv', total: 1, options: { fresh: true } });
      await settled(d.client, batch.id);
      const results = await d.client.batches.results(batch.id, 'csv');
      expect(results.headers.get('content-type')).toBe('text/csv; charset=utf-8');
      expect(await results.text()).toMatch(new RegExp(`01067.*${company(2).founded}`));
    }
  });

  test('a bad template is refused with the columns, and nothing is stored', async () => {
    const before = await d.client.batches.list();
    const input = { rows: [{ firm: 'Acme' }], template };
    await expect(d.client.batches.create(input)).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining('firm'),
    });
    expect(await d.client.batches.preview(input)).toMatchObject({
      total: 1,
      problem: expect.stringContaining('{Company}'),
    });
    expect(await d.client.batches.list()).toEqual(before);
  });

  test('pause lets admitted rows finish, cancel keeps them, and retry runs only the rest', async () => {
    d.testbed.model.callMs = 1_000;
    const { id } = await d.client.batches.create({ queries: many(150) });
    await eventually(() => d.testbed.stats.callsInFlight);
    await d.client.batches.pause(id);
    d.testbed.model.callMs = 0;
    const { status, counts } = await settled(d.client, id);
    expect([status, counts.completed > 0, counts.queued > 0]).toEqual(['paused', true, true]);

    const cancelled = await d.client.batches.cancel(id);
    expect(cancelled).toMatchObject({ status: 'cancelled', counts: { queued: 0, running: 0 } });
    const kept = (await resultsOf(d.client, id)).filter((row) => row.status === 'completed');
    expect(kept.length).toBeGreaterThanOrEqual(counts.completed);
    await expect(d.client.batches.resume(id)).rejects.toMatchObject({ status: 409 });

    await d.client.batches.retry(id);
    expect(await settled(d.client, id)).toMatchObject({ status: 'completed', counts: { completed: 150 } });
    expect(await resultsOf(d.client, id)).toEqual(expect.arrayContaining(kept));
  });

  test('a single question overtakes a batch, and deleting the batch aborts its calls', async () => {
    d.testbed.model.callMs = 700;
    const { id } = await d.client.batches.create({ queries: many(300) });
    await eventually(async () => (await d.client.status()).pools[2].pending >= 20);
    expect((await d.client.ask({ query: d.questions[0].question })).outcome).toBe('answered');
    expect((await d.client.status()).pools[2].pending).toBeGreaterThan(10);

    await d.client.batches.delete(id);
    expect((await d.client.sessions.list({ batchId: id })).items).toEqual([]);
    await eventually(() => d.testbed.stats.callsInFlight === 0);
    expect(d.testbed.stats.searches).toBeLessThan(200);
  });

  test('a refused key pauses the batch, and the same rows again resume it', async () => {
    d.testbed.faults.model = 401;
    const input = { queries: many(3), resume: true };
    const { id } = await d.client.batches.create(input);
    expect(await settled(d.client, id)).toMatchObject({
      status: 'paused',
      pausedReason: expect.any(String),
      counts: { failed: 0 },
    });
    delete d.testbed.faults.model;
    expect((await d.client.batches.create(input)).id).toBe(id);
    expect((await settled(d.client, id)).counts.completed).toBe(3);
  });

  test('retry can research the not-found rows afresh, and leaves the answered ones alone', async () => {
    const [found, missed] = d.questions;
    d.testbed.model.reply = ({ prompt }) =>
      prompt.includes(missed.question) ? { findings: [], complete: false, nextQueries: [] } : undefined;
    const { id } = await d.client.batches.create({ queries: [found.question, missed.question] });
    expect((await settled(d.client, id)).outcomes).toEqual({ answered: 1, partial: 0, not_found: 1 });
    const [before] = await resultsOf(d.client, id);

    d.testbed.model.reply = undefined;
    await d.client.batches.retry(id, { include: ['not_found'] });
    expect((await settled(d.client, id)).outcomes.answered).toBe(2);
    expect(await resultsOf(d.client, id)).toMatchObject([before, { iterations: [{ iterationNumber: 1 }] }]);
  });

  test('one cancelled row can be retried alone', async () => {
    d.testbed.model.callMs = 60_000;
    const { id } = await d.client.batches.create({ queries: many(2) });
    await d.client.batches.cancel(id);
    d.testbed.model.callMs = 0;
    await d.client.sessions.retry(`${id}-00001`);
    expect((await settled(d.client, id)).counts).toMatchObject({ cancelled: 1, completed: 1 });
  });

  test.each([
    ['an Idempotency-Key', {}, { idempotencyKey: 'one batch' }],
    ['resume', { resume: true }, {}],
  ])('simultaneous requests with %s make one batch', async (how, options, call) => {
    d.testbed.model.callMs = 60_000;
    // Questions of its own: a step of the test before may still put a reply in the cache, which would finish a row.
    const queries = many(1_500).map((query) => `${query} (${how})`);
    const batches = await Promise.all([1, 2, 3].map(() => d.client.batches.create({ queries, ...options }, call)));
    expect(new Set(batches.map(({ id }) => id)).size).toBe(1);
    expect((await d.client.batches.cancel(batches[0].id)).counts.cancelled).toBe(1_500);
  });
});
