import { Failure } from '@footnote/contract';
import { parseFields } from '@footnote/contract/input';
import { describe, expect, test } from '@jest/globals';
import { readValue } from '../src/check/types.ts';
import { asShown } from '../src/revisions/asShown.ts';
import { changesIn, quotedCells } from '../src/revisions/changes.ts';
import { replaced } from '../src/revisions/merge.ts';
import { firstStageOf } from '../src/revisions/redo.ts';
import { revising } from '../src/revisions/revising.ts';
import { runStage } from '../src/stages/runStage.ts';
import { numberOf, sessionFor, urlOf, world } from './support/world.ts';

const row = { batchId: 'b', row: { index: 0, cells: {} } };
const about = (fields, more) =>
  sessionFor('About Acme Tools', { ...row, subject: 'Acme Tools', fieldSpecs: parseFields(fields), ...more });

const VALUES = { founded: /founded in (\d+)/, employees: /employs (\d+)/, ceo: /chief executive is (\w+ \w+)/ };
function reply({ prompt }) {
  const cited = (text) => [numberOf(prompt, text)];
  const claims = (pattern) =>
    [...prompt.matchAll(new RegExp(pattern, 'g'))].map(([text, value]) => ({ value, passages: cited(text) }));
  const fields = Object.fromEntries(Object.entries(VALUES).map(([name, pattern]) => [name, claims(pattern)]));
  const [statement] = /Acme Tools makes \w+\./.exec(prompt) ?? [];
  const findings = statement ? [{ statement, passages: cited(statement) }] : [];
  return { findings, complete: Boolean(statement), nextQueries: [], fields };
}

/** Runs a row to its end in a world of its own, with nothing cached. */
async function run(session, web, options = {}) {
  const { finish, log } = world({ web, reply, stage: revising(runStage), ...options });
  return { row: await finish(session), calls: log.requests.length, searches: log.searches };
}

function redo(earlier, kind, more = {}) {
  const redone = { ...earlier, ...more, status: 'running', redo: { kind, askedAt: kind, failure: null } };
  const previous = { id: earlier.id, outcome: earlier.outcome, cells: quotedCells(earlier) };
  return { ...redone, stage: firstStageOf(redone, kind), ...(kind === 'rerun' && { outcome: null, previous }) };
}

const changed = (rerun) => changesIn(rerun).map(({ field, before, after }) => [field, before, after]);
const acme = (text, clock = '09:00') => ({
  title: 'Acme Tools',
  text: `${text}\n\n${'Anvils last. '.repeat(800)}\n\nPrinted at ${clock}.`,
});
const FOUNDED = 'Acme Tools was founded in 1998.';
const down = () => Promise.reject(new Failure('permanent', 'http_503', 'The site answered 503.'));
const page = (text) => ({ title: 'Acme Tools', text });
const employing = (count) => page(`Acme Tools employs ${count} people.`);
const adding = (earlier, fields, more) => redo(earlier, 'fields', { fieldSpecs: parseFields(fields), ...more });

describe('a rerun', () => {
  const webAt = (clock, staff = 'Acme Tools employs 120 people.') => ({
    home: acme(FOUNDED, clock),
    staff: acme(staff, clock),
  });
  // Only the search for the fields that are still missing leads to the second page.
  const search = (query) => (query.includes('founded') ? ['home'] : ['home', 'staff']);
  const first = () => run(about('founded:integer,employees:integer,ceo'), webAt('09:00'), { search });

  test('costs no model call when only what the model never saw has changed, in any of its rounds', async () => {
    const earlier = await first();
    expect([earlier.row.fields.employees.value, earlier.row.iterations.length > 1]).toEqual([120, true]);
    const again = await run(redo(earlier.row, 'rerun'), webAt('17:30'), { search });
    expect([again.calls, again.searches, changed(again.row)]).toEqual([0, earlier.searches, []]);
    expect(again.row).toMatchObject({ fields: earlier.row.fields, outcome: 'partial', redo: null, draft: null });
  });

  test.each([
    ['a value that changed', 'Acme Tools employs 150 people.', [['employees', 120, 150]]],
    [
      'a blank that is filled',
      'Acme Tools employs 120 people. The ceo, or chief executive is Jo Marsh.',
      [['ceo', null, 'Jo Marsh']],
    ],
  ])("sees %s on a later round's page", async (_, staff, changes) => {
    const again = await run(redo((await first()).row, 'rerun'), webAt('17:30', staff), { search });
    expect(changed(again.row)).toEqual(changes);
    expect(again.row.fields.founded).toMatchObject({ value: 1998, citations: [expect.any(Number)] });
  });

  test('reads a cited page that the search no longer finds', async () => {
    const earlier = await run(about('employees:integer'), { home: acme('Acme Tools employs 120 people.') });
    const again = await run(
      redo(earlier.row, 'rerun'),
      { home: acme('Acme Tools employs 150 people.') },
      { search: () => [] },
    );
    expect(changed(again.row)).toEqual([['employees', 120, 150]]);
  });

  test("keeps the value of a site that is down beside another's new one, and says so", async () => {
    const earlier = await run(about('founded:integer,employees:integer'), webAt('09:00'));
    const { row: again } = await run(redo(earlier.row, 'rerun'), {
      ...webAt('17:30', 'Acme Tools employs 150 people.'),
      home: down,
    });
    expect(changed(again)).toEqual([['employees', 120, 150]]);
    const { fields, citations, finalAnswer, redo: failed } = asShown(again);
    expect(citations[fields.founded.citations[0] - 1]).toMatchObject({
      sourceUrl: urlOf('home'),
      excerpt: expect.stringContaining('1998'),
    });
    expect(finalAnswer).toContain(`founded: 1998 [${fields.founded.citations[0]}]`);
    expect(failed.failure).toContain('503');
  });

  test("of a row's own site costs no model call either", async () => {
    const site = { urls: [urlOf('home')], search: false };
    const earlier = await run(about('founded:integer', site), webAt('09:00'));
    const again = await run(redo(earlier.row, 'rerun'), webAt('17:30'));
    expect([again.row.fields.founded.value, again.calls, again.searches]).toEqual([1998, 0, []]);
  });
});

test('an added field is searched for only when the known pages lack it, or are gone', async () => {
  const web = { home: acme(FOUNDED), staff: acme('Acme Tools employs 120 people.') };
  const { row: earlier } = await run(about('founded:integer', { maxIterations: 1 }), web, { search: () => ['home'] });
  for (const pages of [web, { staff: web.staff }]) {
    const asked = adding(earlier, 'founded:integer,employees:integer');
    const { row: added, searches } = await run(asked, pages, { search: () => ['staff'] });
    expect(added).toMatchObject({
      fields: { ...earlier.fields, employees: { value: 120, citations: [2] } },
      outcome: 'answered',
    });
    expect(searches).toEqual([expect.stringContaining('employees')]);
  }
});

describe('an earlier value', () => {
  const first = async () => (await run(about('employees:integer'), { home: employing(120) })).row;

  test('stands while its page is down, though other sites disagree among themselves', async () => {
    const web = { home: down, one: employing(90), other: employing(300) };
    const { row: again } = await run(redo(await first(), 'rerun'), web);
    expect([changed(again), again.redo.failure]).toEqual([[], expect.stringContaining('503')]);
  });

  test('gives way when its page, down at first, is read later in the redo', async () => {
    const other = page('Acme Tools has a new shop, and more employees are wanted.');
    const { runUntil } = world({ web: { home: down, other }, reply, stage: revising(runStage) });
    const begun = await runUntil(redo(await first(), 'rerun'), ({ draft }) => draft?.quotes);
    const { row: again } = await run(begun, { home: employing(150), other });
    expect([changed(again), again.redo]).toEqual([[['employees', 120, 150]], null]);
  });

  test('gives way when its page is about something else now', async () => {
    const home = { title: 'Bolt Group', text: 'Bolt Group is a maker of bolts with many employees.' };
    const { row: again } = await run(redo(await first(), 'rerun'), { home });
    expect([changed(again), again.redo]).toEqual([[['employees', 120, null]], null]);
  });

  const citations = ['Ann and Bo', 'Bo and Cy'].map((excerpt, at) => ({
    index: at + 1,
    sourceUrl: urlOf(at),
    excerpt,
  }));
  const found = { outcome: 'answered', answerMode: 'model', citations };
  const nothing = { outcome: 'not_found', answerMode: 'model', finalAnswer: 'Not found.' };

  test.each([
    ['x', 'Bo', [1], 'Bo', ['Bo and Cy']],
    ['x', 'Bo', [1, 2], null, []],
    ['x:string[]', ['Ann', 'Bo', 'Cy'], [1], ['Bo', 'Cy'], ['Bo and Cy']],
  ])('of %s, %j, that loses the quotes %j is %j', (spec, value, lost, expected, quotes) => {
    const earlier = about(spec, { ...found, finalAnswer: 'x: Bo [1][2]', fields: { x: { value, citations: [1, 2] } } });
    const fresh = about(spec, { ...nothing, fields: { x: { value: null, citations: [], reason: 'not_found' } } });
    const { result, failure } = replaced(earlier, fresh, { lost, unread: [] });
    expect([result.fields.x.value, result.citations.map(({ excerpt }) => excerpt), failure]).toEqual([
      expected,
      quotes,
      null,
    ]);
  });

  test.each([
    [{ lost: [2], unread: [{ index: 1, message: '503', isGone: false }] }, 'answered', '503'],
    [{ lost: [2], unread: [] }, 'answered', expect.stringContaining('has left its page')],
    [{ lost: [1, 2], unread: [] }, 'not_found', null],
  ])('that is an answer, given %j and nothing new, is %s', (quotes, outcome, failure) => {
    const earlier = sessionFor('Who?', { ...found, finalAnswer: 'Ann. [1] Cy. [2]' });
    expect(replaced(earlier, sessionFor('Who?', nothing), quotes)).toMatchObject({ result: { outcome }, failure });
  });
});

describe('a question that was given a field', () => {
  const web = { home: page('Acme Tools makes anvils.'), staff: employing(120) };
  const question = sessionFor('What does Acme Tools make?', row);
  const withField = async (earlier, pages) =>
    (await run(adding(earlier, 'employees:integer', { beganWithoutFields: true }), pages)).row;
  const first = async () => withField((await run(question, web)).row, web);

  test.each([120, 150])('keeps its cited answer while that page is down, beside %d employees', async (count) => {
    const { row: again } = await run(redo(await first(), 'rerun'), { home: down, staff: employing(count) });
    expect(quotedCells(again)).toMatchObject([
      { value: expect.stringMatching(/^Acme Tools makes anvils\. \[\d\]$/), quote: web.home.text },
      { value: count, quote: employing(count).text },
    ]);
    expect(changed(again)).toEqual(count === 120 ? [] : [['employees', 120, 150]]);
    expect(again.redo.failure).toContain('503');
  });

  test('is still compared by its answer', async () => {
    const { row: again } = await run(redo(await first(), 'rerun'), { ...web, home: page('Acme Tools makes hammers.') });
    expect(changed(again)).toEqual([['answer', expect.stringContaining('anvils'), expect.stringContaining('hammers')]]);
  });

  test("does not take the field's line for a new answer", async () => {
    const pages = { staff: web.staff };
    const { row: again } = await run(redo((await run(question, pages)).row, 'rerun'), pages);
    const added = await withField(again, pages);
    expect([added.finalAnswer, changed(added)]).toEqual(['employees: 120 [1]', []]);
  });
});

test('added fields keep the mark of a failed redo, and say when a fault left them blank', async () => {
  const web = { home: employing(120), about: page(FOUNDED) };
  const { row: earlier } = await run(about('employees:integer'), web);
  const failureOf = async (more, options) =>
    (await run(adding(earlier, 'employees:integer,founded:integer', more), web, options)).row.redo?.failure;
  expect(await failureOf({ earlierFailure: 'It was cancelled.' })).toBe('It was cancelled.');
  expect(await failureOf({ model: 'a/model' }, { reply: null })).toBe('No model read the pages.');
  expect(await failureOf({ model: null }, { reply: null })).toBeUndefined();
});

describe.each([
  ['page data alone', 'sku', reply, 'declared', { sku: 'AN-40' }],
  ['page data, with no model', 'sku', null, 'declared', { sku: 'AN-40' }],
  ['page data and the model', 'sku,founded:integer', reply, 'model', { sku: 'AN-40', founded: 1998 }],
  ['page data and blanks, with no model', 'sku,founded:integer', null, 'quotes', { sku: 'AN-40', founded: null }],
])('a row of its own site, filled from %s', (_, more, reply, answerMode, values) => {
  const shop = (price, clock) => {
    const text = `Product: Anvil; price: ${price} EUR; SKU: AN-40`;
    const facts = [{ where: 'page data', text, values: { price, currency: 'EUR', sku: 'AN-40' } }];
    return { home: { ...acme(FOUNDED, clock), facts } };
  };
  const site = { urls: [urlOf('home')], search: false, model: reply && 'a/model' };
  const go = (session, price = '120.00', clock = '09:00') => run(session, shop(price, clock), { reply });
  const valuesOf = (result) => Object.fromEntries(quotedCells(result).map(({ field, value }) => [field, value]));

  test.each(['at once', 'by added fields'])('%s, reports a changed price and nothing else', async (way) => {
    const fields = `price:number,${more}`;
    const asked = way === 'at once' ? about(fields, site) : adding((await go(about('price:number', site))).row, fields);
    const { row: earlier } = await go(asked);
    expect([valuesOf(earlier), earlier.redo]).toEqual([{ price: 120, ...values }, null]);
    if (way === 'at once') expect(earlier.answerMode).toBe(answerMode);

    const same = await go(redo(earlier, 'rerun'), '120.00', '17:30');
    expect([changed(same.row), same.calls, same.row.redo]).toEqual([[], 0, null]);
    const { row: again } = await go(redo(same.row, 'rerun'), '99.00');
    expect([changed(again), again.redo]).toEqual([[['price', 120, 99]], null]);
  });
});

test.each([
  ['integer', '12abc', null],
  ['number', 'abc 3', null],
  ['number', '1.2.3', null],
  ['number(kg)', 'under 2 lb', null],
  ['number(kg)', '2 boxes', null],
  ['date', '2024-02-31', null],
  ['date', '2024-02-29', '2024-02-29'],
  ['integer', '1.2 million', 1_200_000],
  ['number', '-$1,200.50', -1200.5],
  ['number', '19,90 €', 19.9],
  ['number(kg)', '2 lb 3 oz', 0.9922],
  ['number(m)', '-150 cm', -1.5],
  ['number(m)', '5 m', 5],
])('a correction of a %s to "%s" is %s', (type, typed, value) => {
  expect(readValue(parseFields(`x:${type}`)[0], typed)).toBe(value);
});

describe('a diff', () => {
  const resultOf = (fields, [value, excerpt, shortAnswer = null]) =>
    sessionFor('Who runs Acme, and since when?', {
      ...{ ...row, status: 'completed', outcome: 'answered', shortAnswer, finalAnswer: `${value} [1]` },
      citations: [{ index: 1, sourceUrl: urlOf('a'), excerpt }],
      ...(fields && { fieldSpecs: parseFields(fields), fields: { x: { value, citations: [1] } } }),
    });
  const RUNS = 'Jo Marsh has run Acme since 1998.';
  const MAKES = 'Acme is a maker of anvils and hammers, in red or blue, in Paris and Lyon.';
  const edited = (fields, ...texts) => [true, fields, ...texts.map((text) => [text, text])];

  test.each([
    edited('x', '$1.25', '$12.5'),
    edited('x', 'v1.12', 'v11.2'),
    edited('x', '1-10', '11-0'),
    edited('x', 'before 2020', 'after 2020'),
    edited('x', 'Acme bought Bolt', 'Bolt bought Acme'),
    edited(null, 'The widget is in stock.', 'The widget is out of stock.'),
    edited(null, 'It is open on Sundays.', 'It is open on Sundays only in summer.'),
    [false, 'x', ['1,200 staff', 'a'], ['1200 Staff', 'b']],
    [false, 'x', ['Maker of anvils and hammers', MAKES], ['Anvil and hammer manufacturer', MAKES]],
    [false, null, [MAKES, MAKES, 'anvil maker'], [MAKES, MAKES, 'manufacturer of anvils']],
    [true, 'x', ['made in Paris', MAKES], ['made in Lyon', MAKES]],
    [true, 'x', ['red', MAKES], ['blue', MAKES]],
    [false, 'x', ['ACME, Inc.', 'a'], ['Acme Inc', 'b']],
    [false, 'x', ['Marsh', RUNS], ['Jo Marsh', RUNS]],
    [true, 'x', ['Acme', 'Its name is Acme.'], ['Acme Holdings', 'Its name is Acme Holdings.']],
    [true, 'x', ['C', 'It is in C.'], ['C++', 'It is in C++.']],
    [true, 'x', ['1.5 kg', '1.5 kg'], ['15 kg', '15 kg']],
    [true, 'x', ['in stock', 'It is in stock.'], ['not in stock', 'It is not in stock.']],
    [false, 'x:string[]', [['a b', 'c'], 'q'], [['C', 'A B'], 'r']],
    [true, 'x:string[]', [['Ann'], 'Ann, Bo'], [['Ann', 'Bo'], 'Ann, Bo']],
    [false, 'x:phone', ['+44 20 7946 0000', 'q'], ['+442079460000', 'r']],
    [true, 'x:number', [12, 'q'], [12.5, 'q']],
    [false, null, [RUNS, RUNS], ['Acme has been led by Jo Marsh since 1998.', RUNS]],
    [false, null, [RUNS, RUNS], ['Jo Marsh took over Acme in 1998.', 'In 1998, Jo Marsh took over Acme.']],
    [true, null, [RUNS, RUNS], ['Al Reed has run Acme since 1998.', 'Al Reed has run Acme since 1998.']],
    [true, null, [RUNS, RUNS], ['Jo Marsh has not run Acme since 1998.', 'Jo Marsh has not run Acme since 1998.']],
    [false, null, ['It was 1998.', RUNS, '1998'], ['Since 1998.', 'Since 1998, it is so.', 'in 1998']],
    [true, null, ['It was 1998.', RUNS, '1998'], ['Since 2001.', 'Since 2001, it is so.', '2001']],
  ])('is %s for %s: %j and %j', (isChange, fields, before, after) => {
    const previous = { cells: quotedCells(resultOf(fields, before)) };
    expect(changesIn({ ...resultOf(fields, after), previous })).toHaveLength(Number(isChange));
  });
});

test.each([
  ['founded: 1998 [1]\nceo: Jo [2]', {}, 'founded: 1850 (corrected)\nceo: Jo [2]'],
  ['It opened in 1998. [1]', {}, 'It opened in 1998. [1]\n\nfounded: 1850 (corrected)'],
  ['Sources disagree: founded: 1998 [1]; 1999 [2]', { reason: 'sources_conflict' }, 'founded: 1850 (corrected)'],
  ['Not found. Searched for:\n- Acme', { outcome: 'not_found' }, 'founded: 1850 (corrected)'],
  [
    '# A\n\n## Summary\n\nOld. [1]\n\n## B',
    { report: true },
    '# A\n\n## Summary\n\nOld. [1]\n\n- founded: 1850 (corrected)\n\n## B',
  ],
])('a correction takes its place in the answer %j', (finalAnswer, { reason, ...more }, expected) => {
  const fields = { founded: { value: null, citations: [], reason }, ceo: { value: 'Jo', citations: [2] } };
  const corrections = [{ field: 'founded', value: 1850, citations: [] }];
  const stored = about('founded,ceo', {
    status: 'completed',
    outcome: 'partial',
    finalAnswer,
    fields,
    corrections,
    ...more,
  });
  expect(asShown(stored).finalAnswer).toBe(expected);
});
