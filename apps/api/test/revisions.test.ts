import { company } from '@footnote/testbed';
import { beforeEach, expect, test } from '@jest/globals';
import { companyPages } from '../../../test/support/companyPages.ts';
import { eventually } from '../../../test/support/processes.ts';
import { inBothModes, resultsOf, settled } from './deployments.ts';

const template = 'When was {company} founded?';
const rowsOf = (count) => Array.from({ length: count }, (_, index) => ({ company: company(index).name }));
const refused = (status, text) => ({ status, message: expect.stringContaining(text) });
const valuesOf = (rows, name) => rows.map(({ fields }) => fields?.[name].value);

inBothModes((d) => {
  let pages;
  beforeEach(() => {
    pages = companyPages(d.testbed);
  });

  async function sheet(count, fields = 'founded:integer', more = {}) {
    const { id } = await d.client.batches.create({ rows: rowsOf(count), template, fields, ...more });
    await settled(d.client, id);
    return id;
  }
  async function rerun(id) {
    d.testbed.resetStats();
    return settled(d.client, (await d.client.batches.rerun(id)).id);
  }
  async function diffOf(id) {
    const text = await (await d.client.batches.diff(id)).text();
    return text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  }
  const numbersOf = async (id, query) => (await d.client.batches.rows(id, query)).items.map(({ row }) => row.index + 1);

  test('added fields cost no search, and a rerun calls the model for the changed page alone and reports its cell', async () => {
    const id = await sheet(6);
    const before = await resultsOf(d.client, id);
    await d.client.clearCache();
    d.testbed.resetStats();
    await d.client.batches.addFields(id, { fields: 'employees:integer' });
    expect(await settled(d.client, id)).toMatchObject({ outcomes: { answered: 6 }, failedRedos: 0 });
    expect(d.testbed.stats.searches).toBe(0);
    const added = await resultsOf(d.client, id);
    expect(added).toMatchObject(before.map(({ fields, finalAnswer }) => ({ fields, finalAnswer, redo: null })));
    for (const [index, { fields, citations, revision }] of added.entries()) {
      expect(fields.employees).toMatchObject({ value: company(index).employees, corrected: false });
      expect(citations[fields.employees.citations[0] - 1].excerpt).toContain(`${company(index).employees} employees`);
      expect(revision.number).toBe(2);
    }

    pages.setEmployees(4, 7_001);
    pages.append(2, 'Page made at 12:01.');
    const second = await rerun(id);
    expect(second).toMatchObject({ previousId: id, outcomes: { answered: 6 } });
    const calls = (await resultsOf(d.client, second.id)).map(({ usage }) => usage.modelCalls > 0);
    expect(calls.with(2, false)).toEqual([false, false, false, false, true, false]);
    const change = {
      row: 5,
      field: 'employees',
      before: company(4).employees,
      after: 7_001,
      beforeQuote: expect.stringContaining(`${company(4).employees} employees`),
      afterQuote: expect.stringContaining('7001 employees'),
    };
    expect(await diffOf(second.id)).toMatchObject([change]);
    expect(await numbersOf(second.id, { changed: true })).toEqual([5]);

    // The later batch holds what it compares with.
    await d.client.batches.delete(id);
    expect(await d.client.batches.changes(second.id)).toMatchObject({
      items: [change],
      changedRows: 1,
      nextOffset: null,
    });
    const third = await rerun(second.id);
    expect([await diffOf(third.id), d.testbed.stats.modelCalls]).toEqual([[], 0]);
  });

  test('a failed fetch is no change, a value that left its page is one, and the next rerun still sees what was missed', async () => {
    const id = await sheet(3, 'founded:integer,employees:integer');
    pages.remove(0);
    pages.setEmployees(1, null);
    const second = await rerun(id);
    expect(await diffOf(second.id)).toMatchObject([{ row: 2, field: 'employees', after: null, afterQuote: null }]);
    const [kept] = await resultsOf(d.client, second.id);
    expect(kept).toMatchObject({
      fields: { founded: { value: company(0).founded } },
      redo: { failure: expect.any(String) },
    });

    pages.setEmployees(0, 12);
    expect(await diffOf((await rerun(second.id)).id)).toMatchObject([
      { row: 1, before: company(0).employees, after: 12 },
    ]);
  });

  test("a sheet of products is extended and compared from its pages' own data, with no search or model", async () => {
    const stock = (name, price) => {
      const product = { '@type': 'Product', name, sku: `${name}-01`, offers: { price, priceCurrency: 'EUR' } };
      d.testbed.routes[`/shop/${name}`] =
        `<title>${name}</title><script type="application/ld+json">${JSON.stringify(product)}</script>` +
        `<main><h1>${name}</h1><p>A fine ${name}, made to last.</p><p>€${price}</p></main>`;
      return { url: `${d.testbed.urls.web}/shop/${name}` };
    };
    const rows = [stock('kettle', '19.90'), stock('lamp', '45.00')];
    const id = await sheet(0, 'price:number', { rows, template: undefined, siteColumn: 'url', search: false });
    await d.client.batches.addFields(id, { fields: 'sku' });
    expect((await settled(d.client, id)).outcomes.answered).toBe(2);
    expect(valuesOf(await resultsOf(d.client, id), 'sku')).toEqual(['kettle-01', 'lamp-01']);
    expect(d.testbed.stats).toMatchObject({ searches: 0, modelCalls: 0 });
    stock('lamp', '39.00');
    expect(await diffOf((await rerun(id)).id)).toMatchObject([{ row: 2, field: 'price', before: 45, after: 39 }]);
  });

  test('a row keeps its result while it is redone, and after a redo that is cancelled or finds its page gone', async () => {
    const id = await sheet(2, 'founded:integer,mascot');
    const [{ fields, citations, finalAnswer }] = await resultsOf(d.client, id);
    const stands = { fields, finalAnswer, citations: citations.map(({ excerpt }) => ({ excerpt })) };
    d.testbed.model.callMs = 60_000;
    await d.client.batches.retry(id, { rows: [1] });
    await eventually(() => d.testbed.stats.callsInFlight);
    expect(await resultsOf(d.client, id)).toMatchObject([
      { ...stands, status: 'running', redo: { kind: 'retry', failure: null } },
      { status: 'completed', redo: null },
    ]);
    await expect(d.client.batches.correct(id, 1, 'mascot', { value: 'Owl' })).rejects.toMatchObject(
      refused(409, 'running'),
    );
    await expect(d.client.batches.addFields(id, { fields: 'town' })).rejects.toMatchObject(
      refused(409, 'still running'),
    );
    await expect(d.client.batches.rerun(id)).rejects.toMatchObject(refused(409, 'still running'));

    expect(await d.client.batches.cancel(id)).toMatchObject({ outcomes: { partial: 2 }, failedRedos: 1 });
    const failed = { ...stands, status: 'completed', outcome: 'partial', revision: { number: 1 } };
    expect((await resultsOf(d.client, id))[0]).toMatchObject({ ...failed, redo: { failure: 'It was cancelled.' } });

    d.testbed.model.callMs = 0;
    expect((await d.client.batches.rows(id)).retryable).toBe(1);
    await d.client.batches.retry(id);
    expect((await settled(d.client, id)).failedRedos).toBe(0);

    pages.remove(0);
    await d.client.batches.retry(id, { include: ['partial'] });
    expect((await settled(d.client, id)).failedRedos).toBe(1);
    expect((await resultsOf(d.client, id))[0]).toMatchObject({
      ...failed,
      revision: { number: 2 },
      redo: { failure: expect.stringContaining('could not be read') },
    });
  });

  test('a correction shows wherever the value does, outlasts every redo, and can be removed', async () => {
    const rows = [...rowsOf(2), { company: '' }];
    const id = await sheet(0, 'founded:integer', { rows });
    const corrected = { value: 1850, citations: [], confidence: null, corrected: true };
    expect(await d.client.batches.correct(id, 1, 'Founded', { value: '1,850' })).toMatchObject({
      fields: { founded: corrected },
      finalAnswer: 'founded: 1850 (corrected)',
      corrections: [{ field: 'founded', researched: company(0).founded }],
    });
    await d.client.batches.correct(id, 3, 'founded', { value: 1999 });
    expect((await d.client.batches.summary(id)).fields).toEqual([{ name: 'founded', filled: 3 }]);
    expect(await (await d.client.batches.results(id, 'csv')).text()).toMatch(/1850.*corrected/);

    await d.client.batches.retry(id, { state: 'answered' });
    await settled(d.client, id);
    await d.client.batches.addFields(id, { fields: 'town' });
    await settled(d.client, id);
    const second = await rerun(id);
    for (const batch of [id, second.id])
      expect(valuesOf(await resultsOf(d.client, batch), 'founded')).toEqual([1850, company(1).founded, 1999]);
    expect([await diffOf(second.id), await numbersOf(id, { cell: 'corrected' })]).toEqual([[], [1, 3]]);

    expect(await d.client.batches.removeCorrection(id, 1, 'founded')).toMatchObject({
      fields: { founded: { value: company(0).founded, citations: [expect.any(Number)], corrected: false } },
      finalAnswer: expect.stringContaining(`founded: ${company(0).founded} [`),
    });
  });

  test('an accepted candidate keeps its quote', async () => {
    d.testbed.model.check = () => false;
    const id = await sheet(1);
    expect(await numbersOf(id, { cell: 'doubtful', field: 'founded' })).toEqual([1]);
    const { fields, citations, finalAnswer } = await d.client.batches.correct(id, 1, 'founded', {
      acceptCandidate: true,
    });
    expect(fields.founded).toMatchObject({ value: company(0).founded, candidate: null, corrected: true });
    expect(citations[fields.founded.citations[0] - 1].excerpt).toContain(`founded in ${company(0).founded}`);
    expect(finalAnswer).toBe(`founded: ${company(0).founded} [1] (corrected)`);
    expect(await numbersOf(id, { cell: 'doubtful' })).toEqual([]);
  });

  test('rows are filtered, sorted and counted, and lists find them by any cell', async () => {
    const rows = [...rowsOf(3), { company: 'Umbrafax Kites', city: 'São Tomé' }, { company: '' }];
    const id = await sheet(0, 'founded:integer', { rows, name: 'Müller & Söhne.csv' });
    const byYear = [1, 2, 3].sort((a, b) => company(a - 1).founded - company(b - 1).founded);
    const [{ confidence }] = (await resultsOf(d.client, id)).map(({ fields }) => fields?.founded);
    for (const [query, numbers] of [
      [{ sort: 'value', field: 'founded' }, [...byYear, 4, 5]],
      [{ sort: 'value', sortField: 'founded', order: 'desc', offset: 1, limit: 3 }, [byYear[1], byYear[0], 4]],
      [{ sort: 'outcome', order: 'desc', offset: 1, limit: 2 }, [4, 1]],
      [{ order: 'desc', limit: 2 }, [5, 4]],
      [{ confidence: [confidence, 'low'], field: 'founded', offset: 1 }, [2, 3]],
      [{ cell: 'blank', state: ['not_found', 'failed'] }, [4]],
      [{ q: `${company(1).founded} WAS` }, [2]],
    ])
      expect([query, await numbersOf(id, query)]).toEqual([query, numbers]);
    expect(await d.client.batches.rows(id, { limit: 1 })).toMatchObject({ total: 5, retryable: 0 });
    expect(await d.client.batches.rows(id, { state: ['not_found', 'failed'] })).toMatchObject({
      total: 2,
      retryable: 1,
    });

    expect((await d.client.sessions.list({ q: 'tome umbrafax sao' })).items).toMatchObject([
      { id: `${id}-00003`, batchName: 'Müller & Söhne.csv' },
    ]);
    expect((await d.client.batches.list({ q: 'sohne muller' })).items).toMatchObject([{ id }]);
    const followUp = await d.client.ask({ query: d.questions[12].question, parentId: `${id}-00000` });
    expect((await d.client.sessions.list({ parentId: `${id}-00000` })).items).toMatchObject([{ id: followUp.id }]);
  });

  test("a retry runs just its rows, and leaves a paused batch's others paused", async () => {
    d.testbed.faults.model = 401;
    const { id } = await d.client.batches.create({ rows: rowsOf(5), template });
    await settled(d.client, id);
    for (const row of [1, 3]) await d.client.sessions.cancel(`${id}-0000${row}`);
    delete d.testbed.faults.model;
    expect(await d.client.batches.retry(id)).toMatchObject({ status: 'paused' });
    expect(await settled(d.client, id)).toMatchObject({ status: 'paused', retrying: false, counts: { queued: 3 } });
    expect(await numbersOf(id, { state: 'answered' })).toEqual([2, 4]);
    await d.client.batches.delete(id);
  });

  test('bad input names its cause and changes nothing, and a repeated request is not done twice', async () => {
    const id = await sheet(0, 'founded:integer', { rows: [...rowsOf(1), { company: '' }] });
    const { batches } = d.client;
    const state = async () => [await batches.list(), await resultsOf(d.client, id)];
    const before = await state();
    for (const [request, status, text] of [
      [() => batches.correct(id, 3, 'founded', { value: 1 }), 400, '1 to 2'],
      [() => batches.correct(id, 'x', 'founded', { value: 1 }), 400, 'numbered from 1'],
      [() => batches.correct(id, 1, 'ceo', { value: 1 }), 400, 'The fields are: "founded"'],
      [() => batches.correct(id, 1, 'founded', { value: 'soon' }), 400, 'whole number'],
      [() => batches.correct(id, 1, 'founded', { value: 19.5 }), 400, 'whole number'],
      [() => batches.correct(id, 1, 'founded', {}), 400, 'Give either a value'],
      [() => batches.correct(id, 1, 'founded', { acceptCandidate: true }), 409, 'no candidate'],
      [() => batches.addFields(id, { fields: 'town,FOUNDED' }), 409, 'field named "FOUNDED"'],
      [() => batches.addFields(id, { fields: 'company' }), 409, 'column named "company"'],
      [() => batches.addFields(id, { fields: 'town:colour' }), 400, 'unknown type'],
      [() => batches.retry(id, { rows: [1, 9] }), 400, 'no row 9'],
      [() => batches.retry(id, { rows: [2] }), 409, 'can never run'],
      [() => batches.retry(id, { field: 'ceo', confidence: 'low' }), 400, 'no field "ceo"'],
      [() => batches.rows(id, { sort: 'value' }), 400, 'name the field'],
      [() => batches.diff(id), 409, 'not a rerun'],
    ])
      await expect(request()).rejects.toMatchObject(refused(status, text));
    await batches.retry(id);
    expect(await state()).toEqual(before);

    for (const _time of [1, 2]) {
      await batches.addFields(id, { fields: 'town' }, { idempotencyKey: 'town' });
      await settled(d.client, id);
    }
    const reruns = await Promise.all([1, 2].map(() => batches.rerun(id, {}, { idempotencyKey: 'again' })));
    expect(reruns[1].id).toBe(reruns[0].id);
    await settled(d.client, reruns[0].id);
  });
});
