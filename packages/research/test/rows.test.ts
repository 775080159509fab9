import { Failure } from '@footnote/contract';
import { namesSubject } from '@footnote/text';
import { describe, expect, test } from '@jest/globals';
import { numberOf, pages, refusing, stating, world } from './support/world.ts';

describe('the subject of a row', () => {
  test.each([
    ['ACME Inc.', 'Acme makes anvils.'],
    ['Acme, Inc.', "Acme's anvils"],
    ['The Coca-Cola Company', 'Coca Cola is sold widely'],
    ['Nestlé S.A.', 'Nestle sells coffee'],
    ['Marsh & Sons Ltd', 'Marsh and Sons'],
    ['Open AI', 'OpenAI'],
    ['John F. Kennedy', 'John Kennedy'],
    ['John Kennedy', 'John F. Kennedy'],
    ['Curie, Marie', 'Marie Curie'],
    ['Mercury (planet)', 'Mercury is small'],
    ['ПАО Газпром', 'акции Газпрома'],
    ['トヨタ自動車株式会社', 'トヨタ自動車は'],
    ['C++', 'C++ is a language'],
  ])('%s is named in "%s"', (subject, text) => expect(namesSubject(text, subject)).toBe(true));

  test.each([
    ['Apex', 'Acme was founded by Jo.'],
    ['Apex', 'Apexion was founded by Jo.'],
    ['General Motors', 'General Electric makes motors.'],
    ['Company 12', 'Company 123 has 12 employees.'],
    ['Company A', 'Company B is a firm.'],
    ['Paris, Texas', 'Paris is in France.'],
  ])('%s is not named in "%s"', (subject, text) => expect(namesSubject(text, subject)).toBe(false));

  test('a fact about another company is not an answer', async () => {
    const reply = stating({ 'Jo Marsh': 'It was founded by Jo Marsh.' }, { nextQueries: ['founder history'] });
    const { ask, log } = world({ reply });
    const session = await ask('Who founded Apex Paints?', { subject: 'Apex Paints' });

    expect(session.outcome).toBe('not_found');
    expect(log.searches).toContain('Apex Paints founder history');
    expect(log.searches.filter((query) => !query.includes('Apex Paints'))).toEqual([]);
  });
});

function timingOut() {
  throw new Failure('transient', 'model_timeout', 'No reply');
}

describe('fields', () => {
  const field = (name, type = 'string', more = {}) => ({ name, type, list: false, ...more });

  /** Gives each `[field, value, cue]` once the prompt shows its cue. */
  const giving =
    (values) =>
    ({ prompt }) => {
      const fields = {};
      for (const [name, value, cue] of values) {
        const number = numberOf(prompt, cue);
        if (number) fields[name] = [...(fields[name] ?? []), { value, passages: [number] }];
      }
      return { findings: [], fields, complete: true, nextQueries: [] };
    };
  const row = (fieldSpecs, values, more = {}) => {
    const { ask, log } = world({ reply: giving(values), ...more });
    return ask('Tell me about Acme Tools', { subject: 'Acme Tools', fieldSpecs }).then((session) => ({
      ...session,
      log,
    }));
  };

  test('share one answer call, and are typed, checked and cited one by one', async () => {
    const { fields, citations, outcome, usage, finalAnswer } = await row(
      [field('founded', 'integer'), field('employees', 'integer'), field('makesAnvils', 'boolean')],
      [
        ['founded', '1998', '1998'],
        ['employees', 1200, '1,200'],
        ['makesAnvils', true, 'anvils'],
      ],
    );
    expect(fields).toMatchObject({
      founded: { value: 1998, citations: [1] },
      employees: { value: 1200, citations: [2] },
      makesAnvils: { value: true, citations: [1] },
    });
    expect(citations[1].excerpt).toBe('The firm employs 1,200 people.');
    expect(finalAnswer).toContain('founded: 1998 [1]');
    expect([outcome, usage.modelCalls]).toEqual(['answered', 4]);
  });

  const blank = { value: null, citations: [], confidence: null, candidate: null };

  test.each([
    ['a number', field('x', 'integer'), 1999],
    ['a name', field('x'), 'Al Marsh'],
    ['a word', field('x'), 'hammers'],
    ['a day', field('x', 'date'), '1998-09-04'],
    ['a category against the passage', field('x', 'string', { enum: ['anvils', 'paint'] }), 'paint'],
    ['the founding year as the staff', field('employees', 'integer'), 1998],
    ['a yes against the passage', field('public', 'boolean'), true],
  ])('keep %s only as a candidate, with its quote', async (_, spec, value) => {
    const check = refusing('Answer: paint', '"employees"', '"public"');
    const { fields, outcome, citations, log } = await row([spec], [[spec.name, value, '1998']], { check });
    expect(fields[spec.name]).toEqual({ ...blank, reason: 'refused', candidate: { value, citations: [1] } });
    expect([outcome, citations[0].excerpt]).toEqual(['not_found', expect.stringContaining('1998')]);
    expect(log.requests[1].prompt).toMatch(new RegExp(`1998.*"${spec.name}: ${value}" was refused, because`, 's'));
  });

  test.each([
    ['a fraction for an integer', field('x', 'integer'), 1998.5],
    ['a way of saying nothing', field('x'), 'unknown'],
    ['a category that was not offered', field('x', 'string', { enum: ['paint'] }), 'anvils'],
  ])('stay blank for %s', async (_, spec, value) => {
    const { fields, outcome } = await row([spec], [['x', value, '1998']]);
    expect([fields.x, outcome]).toEqual([{ ...blank, reason: 'not_found' }, 'not_found']);
  });

  const shop = {
    acme: {
      title: 'Acme Tools',
      text: 'Acme Tools anvil. Price: $29.95. Weight: 2.55 lb. Call 800.555.0100, 6 ft 2 in tall, ships in 30 days.',
    },
  };

  test.each([
    [field('weight_g', 'number'), 2.55, 1157],
    [field('weight_g', 'number'), 1150, 1157],
    [field('weight', 'number', { description: 'Weight in kilograms' }), 2.55, 1.157],
    [field('weight', 'number'), 2.55, 2.55],
    [field('height_cm', 'number'), 6, 188],
    [field('days_min', 'number'), 30, 30],
    [field('currency'), 'USD', 'USD'],
    [field('currency'), 'EUR', null],
    [field('phone'), '(800) 555-0100', '(800) 555-0100'],
  ])('%j given as %j is %j', async (spec, given, value) => {
    const { fields } = await row([spec], [[spec.name, given, '2.55']], { web: shop });
    expect(fields[spec.name].value).toBe(value);
  });

  test.each([
    ['stated, and the check is sure', 1998, 0.99, 'high'],
    ['stated, and the check leans to it', 1998, 0.7, 'medium'],
    ['stated, and the check doubts it', 1998, 0.58, 'low'],
    ['in no quote, though the check is sure', 27, 0.99, 'low'],
  ])('have the confidence of a value that is %s', async (_, value, probability, confidence) => {
    const { fields } = await row([field('x', 'integer')], [['x', value, '1998']], { check: () => probability });
    expect(fields.x).toMatchObject({ value, confidence });
  });

  test('a yes is quoted with the passage that speaks of the field, whatever it cites', async () => {
    const web = { acme: { title: 'Acme Tools', text: 'Acme Tools is in Dunmore.\n\nAsk us for a free quote.' } };
    const { citations } = await row([field('free_quote', 'boolean')], [['free_quote', true, 'Dunmore']], { web });
    expect(citations[0].excerpt).toContain('free quote');
  });

  test('two names in one sentence are one value, not a conflict', async () => {
    const web = { acme: { title: 'Acme Tools', text: 'The founder of Acme Tools: Jo Marsh and Ida Rook founded it.' } };
    const names = ['Jo Marsh', 'Ida Rook'].map((name) => ['founder', name, name]);
    const { fields, finalAnswer } = await row([field('founder')], names, { web });
    expect(fields.founder).toMatchObject({ value: 'Jo Marsh, Ida Rook', citations: [1] });
    expect(finalAnswer).not.toContain('disagree');
  });

  const facts = {
    acme: {
      title: 'Acme Tools',
      text: 'Acme Tools, a French firm of 1998, made $1.5 million. Its founder was born on 4 September 1961. See acme.com.',
    },
  };

  test.each([
    ['date', 'September 4, 1961', '1961-09-04'],
    ['date', '1998-09-04', null],
    ['date', '04/09/1961', null],
    ['boolean', 'Yes', true],
    ['number', '$1.5 million', 1_500_000],
    ['string', '5 million', null],
    ['string', '€1.5 million', null],
    ['string', 'https://www.acme.com/', 'https://www.acme.com/'],
    ['string', 'acme.com/tools', null],
    ['string', 'founder@acme.com', null],
  ])('a %s given as %j is %j', async (type, given, value) => {
    const { fields } = await row([field('x', type)], [['x', given, 'French']], { web: facts });
    expect(fields.x.value).toBe(value);
  });

  test('a value in other words than its passage stands when the check is sure', async () => {
    const { fields } = await row([field('x')], [['x', 'France', 'French']], { web: facts, check: () => 0.99 });
    expect(fields.x.value).toBe('France');
  });

  test('a value that cites the wrong passage is pointed at the right one', async () => {
    const { fields, citations } = await row([field('founded', 'integer')], [['founded', 1998, '1,200']]);
    expect(fields.founded.value).toBe(1998);
    expect(citations).toMatchObject([{ excerpt: expect.stringContaining('1998') }]);
  });

  test('a list keeps the items that hold', async () => {
    const { fields } = await row(
      [field('names', 'string', { list: true })],
      ['Jo Marsh', 'Dunmore', 'Zed Quill'].map((name) => ['names', name, 'Dunmore']),
    );
    expect(fields.names.value).toEqual(['Jo Marsh', 'Dunmore']);
  });

  test('conflicting values leave a blank that cites both', async () => {
    const web = { acme: pages.acme, other: { title: 'Register', text: 'Acme Tools was founded in 2001.' } };
    const { fields, finalAnswer, outcome } = await row(
      [field('founded', 'integer')],
      [
        ['founded', 1998, '1998'],
        ['founded', 2001, '2001'],
      ],
      { web },
    );
    expect(fields.founded).toEqual({ ...blank, citations: [1, 2], reason: 'sources_conflict', rivals: [1998, 2001] });
    expect([finalAnswer, outcome]).toEqual(['Sources disagree: founded: 1998 [1]; 2001 [2]', 'partial']);
  });

  const specs = [field('founded', 'integer'), field('chief_executive')];
  const values = [
    ['founded', 1998, '1998'],
    ['chief_executive', 'Ida Rook', 'Ida Rook'],
  ];
  const web = { acme: pages.acme, board: { title: 'Board', text: 'Ida Rook is chief executive of Acme Tools.' } };
  const later = (result) => ({ web, search: (query) => (query.includes('chief') ? result() : ['acme']) });

  test('the next iteration searches and asks for the missing ones only', async () => {
    const { fields, log } = await row(
      specs,
      values,
      later(() => ['board']),
    );
    expect(fields.chief_executive).toEqual({
      value: 'Ida Rook',
      citations: [2],
      confidence: 'medium',
      candidate: null,
    });
    expect(log.searches[1]).toBe('Acme Tools chief executive');
    expect(log.requests[1].schema.properties.fields.required).toEqual(['chief_executive']);
  });

  test.each([
    ['there is none', null, {}],
    ['it keeps timing out', timingOut, { attempts: 3 }],
  ])('a blank says no_model when %s', async (_, reply, state) => {
    const { fields } = await world({ reply }).ask('When was Acme Tools founded?', { fieldSpecs: specs, ...state });
    expect(fields.founded).toEqual({ ...blank, reason: 'no_model' });
  });

  test('a model that stops answering keeps the values that it gave', async () => {
    const reply = (request, call) => (call === 1 ? giving(values)(request) : timingOut());
    const { ask } = world({ reply, ...later(() => ['board']) });
    const { fields } = await ask('Tell me about Acme Tools', { fieldSpecs: specs, attempts: 3 });
    expect(fields).toMatchObject({ founded: { value: 1998 }, chief_executive: { reason: 'no_model' } });
  });

  test.each([
    ['not_found', () => ['gone']],
    ['pages_unreadable', () => ['closed']],
    [
      'search_blocked',
      () => {
        throw new Failure('permanent', 'refused', 'Refused');
      },
    ],
  ])('a blank says %s', async (reason, result) => {
    const closed = () => {
      throw new Failure('permanent', 'http_403', 'Forbidden');
    };
    const options = later(result);
    const { fields, outcome } = await row(specs, values, { ...options, web: { ...(options.web ?? pages), closed } });
    expect(fields).toMatchObject({ founded: { value: 1998 }, chief_executive: { value: null, reason } });
    expect(outcome).toBe('partial');
  });
});
