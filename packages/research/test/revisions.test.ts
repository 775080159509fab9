import { Failure } from '@footnote/contract';
import { parseFields } from '@footnote/contract/input';
import { describe, expect, test } from '@jest/globals';
import { asShown } from '../src/revisions/asShown.ts';
import { changesIn, quotedCells } from '../src/revisions/changes.ts';
import { firstStageOf } from '../src/revisions/redo.ts';
import { revising } from '../src/revisions/revising.ts';
import { runStage } from '../src/stages/runStage.ts';
import { numberOf, sessionFor, urlOf, world } from './support/world.ts';

const row = { batchId: 'b', row: { index: 0, cells: {} } };
const about = (fields, more) =>
  sessionFor('About Acme Tools', { ...row, subject: 'Acme Tools', fieldSpecs: parseFields(fields), ...more });

const VALUES = { founded: /founded in (\d+)/, employees: /employs (\d+)/, ceo: /chief executive is (\w+ \w+)/ };
function reply({ prompt }) {
  const found = Object.entries(VALUES).map(([name, pattern]) => [name, pattern.exec(prompt)]);
  const claims = (match) => (match ? [{ value: match[1], passages: [numberOf(prompt, match[0])] }] : []);
  const fields = Object.fromEntries(found.map(([name, match]) => [name, claims(match)]));
  return { findings: [], complete: false, nextQueries: [], fields };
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
    const down = () => Promise.reject(new Failure('permanent', 'http_503', 'The site answered 503.'));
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
    const adding = redo(earlier, 'fields', { fieldSpecs: parseFields('founded:integer,employees:integer') });
    const { row: added, searches } = await run(adding, pages, { search: () => ['staff'] });
    expect(added).toMatchObject({
      fields: { ...earlier.fields, employees: { value: 120, citations: [2] } },
      outcome: 'answered',
    });
    expect(searches).toEqual([expect.stringContaining('employees')]);
  }
});

describe('a diff', () => {
  const resultOf = (fields, [value, excerpt, shortAnswer = null]) =>
    sessionFor('Who runs Acme, and since when?', {
      ...{ ...row, status: 'completed', outcome: 'answered', shortAnswer, finalAnswer: `${value} [1]` },
      citations: [{ index: 1, sourceUrl: urlOf('a'), excerpt }],
      ...(fields && { fieldSpecs: parseFields(fields), fields: { x: { value, citations: [1] } } }),
    });
  const RUNS = 'Jo Marsh has run Acme since 1998.';

  test.each([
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
