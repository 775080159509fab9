import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { z } from 'zod';
import { FieldSpec } from '../src/fields.ts';
import { parseFields } from '../src/input/parseFields.ts';
import { columnsOf, tableOfQueries, tableOfRows } from '../src/input/tableOf.ts';
import { questionMaker } from '../src/input/template.ts';
import { limits } from '../src/limits.ts';

const seeded = { seed: 5, numRuns: 300 };

function ask(cells, template?, subject?) {
  const { columns, rows } = tableOfRows([cells]);
  return questionMaker(columns, { template, subject })(rows[0]);
}

describe('a template', () => {
  const acme = { Company: ' Acme ', city: 'Rome' };

  test.each(['{company}', '{ COMPANY }', '{{company}}'])('fills %s from its column', (placeholder) => {
    expect(ask(acme, `Who founded ${placeholder} in {city}?`)).toEqual({
      query: 'Who founded Acme in Rome?',
      subject: 'Acme',
      urls: [],
      flag: null,
    });
  });

  test('keeps escaped braces, and writes numbers and lists as text', () => {
    expect(ask({ n: 0, tags: ['a', 'b'] }, '\\{{n}\\} {tags}').query).toBe('{0} a, b');
  });

  test.each([
    ['Who founded {compnay}?', /\{compnay\} is not a column. The columns are: "Company", "city"/],
    ['Who founded {constructor}?', /is not a column/],
    ['Who founded it?', /no placeholder/],
    [undefined, /--template "Who founded \{Company\}\?"/],
  ])('%j is refused', (template, message) => {
    expect(() => ask(acme, template)).toThrow(message);
  });

  test('needs the exact case only where two columns differ by nothing else', () => {
    expect(ask({ id: 'a', ID: 'b' }, 'Is {ID}?').query).toBe('Is b?');
    expect(() => ask({ id: 'a', ID: 'b' }, 'Is {Id}?')).toThrow(/more than one column/);
  });

  test('is not needed for a column named question or query, or the only one', () => {
    for (const cells of [{ id: 1, ' Question': 'Why?' }, { id: 1, query: 'Why?' }, { topic: 'Why?' }]) {
      expect(ask(cells)).toEqual({ query: 'Why?', subject: null, urls: [], flag: null });
    }
  });

  test('takes its subject from another column, or none, when told', () => {
    expect(ask(acme, 'In {city}, who runs {company}?', 'company').subject).toBe('Acme');
    expect(ask(acme, 'Who runs {company}?', 'none').subject).toBeNull();
    expect(() => ask(acme, 'Who runs {company}?', 'firm')).toThrow(/subject "firm" is not a column/);
  });

  test('does not take a whole question for a subject', () => {
    expect(ask({ question: 'Who founded Acme?' }, '{question} Be brief.').subject).toBeNull();
    expect(ask({ question: 'Acme' }, 'Who founded {question}?').subject).toBe('Acme');
  });

  test.each(['', '  ', null, '#N/A'])('flags a row whose cell is %j', (city) => {
    expect(ask({ ...acme, city }, 'Is {company} in {city}?')).toMatchObject({
      query: 'Is Acme in {city}?',
      flag: { code: 'empty_cell', message: expect.stringContaining('"city"') },
    });
  });

  test('flags a question past the limit', () => {
    expect(ask({ question: 'x'.repeat(limits.questionChars) }).flag).toBeNull();
    expect(ask({ question: 'x'.repeat(limits.questionChars + 1) }).flag.code).toBe('question_too_long');
  });

  test("never reads a cell's text as a template", () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a{}\\$&', '{b}'), minLength: 1 });
    fc.assert(
      fc.property(cell, cell, (a, b) => ask({ a, b }, '<{a}|{b}>').query === `<${a}|${b}>`),
      seeded,
    );
  });
});

describe('fields', () => {
  const field = (name, type, rest = {}) => ({ name, type, list: false, ...rest });

  test('come from the short form', () => {
    expect(parseFields('founded:integer, ceo ,public: Bool,owners:string[],stage:seed|listed,')).toEqual([
      field('founded', 'integer'),
      field('ceo', 'string'),
      field('public', 'boolean'),
      field('owners', 'string', { list: true }),
      field('stage', 'string', { enum: ['seed', 'listed'] }),
    ]);
  });

  const expected = [
    field('founded', 'integer', { description: 'The year' }),
    field('stage', 'string', { enum: ['seed', 'listed'] }),
    field('owners', 'string', { list: true }),
    field('listed', 'date'),
  ];

  test.each(['draft-2020-12', 'draft-7', 'openapi-3.0'])("come from zod's %s schema, or its text", (target) => {
    const model = z.object({
      founded: z.int().nullable().describe('The year'),
      stage: z.enum(['seed', 'listed']).nullish(),
      owners: z.array(z.string()).nullable(),
      listed: z.iso.date(),
    });
    const text = JSON.stringify(z.toJSONSchema(model, { target }));
    expect(parseFields(JSON.parse(text))).toEqual(expected);
    expect(parseFields(`\ufeff${text}`)).toEqual(expected);
  });

  test('come from a schema with references and lists of types', () => {
    const schema = {
      $defs: { Stage: { enum: ['seed', 'listed'], title: 'Stage', type: 'string' } },
      properties: {
        founded: { type: ['integer', 'null'], description: 'The year' },
        stage: { anyOf: [{ $ref: '#/$defs/Stage' }, { type: 'null' }], default: null },
        owners: { anyOf: [{ items: { type: 'string' }, type: 'array' }, { type: 'null' }] },
        listed: { allOf: [{ format: 'date', type: 'string' }] },
      },
    };
    expect(parseFields(schema)).toEqual(expected);
  });

  test.each([
    ['founded:year', /"founded" has the unknown type "year"/],
    ['ceo,CEO', /named twice/],
    [':integer', /no name/],
    [' , ', /No fields/],
    ['{"properties":', /not valid JSON/],
    [Array.from({ length: 41 }, (_, at) => `f${at}`).join(), /limit is 40/],
    [{ type: 'object' }, /no "properties"/],
    [{ properties: { a: { type: 'object' } } }, /"a" is nested/],
    [{ properties: { a: { type: 'array', items: { type: 'array' } } } }, /"a" is nested/],
    [{ properties: { a: { $ref: '#/properties/a' } } }, /refers to itself/],
    [{ properties: { a: { $ref: 'https://a.test/schema' } } }, /not in the schema/],
    [{ properties: { a: { description: 'x'.repeat(limits.schemaChars) } } }, /limit is 20,000/],
  ])('are refused with the cause (%#)', (spec, message) => {
    expect(() => parseFields(spec)).toThrow(message);
  });

  test('of any schema are valid, or refused', () => {
    const key = fc.constantFrom('type', 'items', 'enum', 'anyOf', 'const', '$ref', 'description', 'format');
    const word = fc.constantFrom('string', 'array', 'integer', 'null', '#', '#/properties/a', 1, null, true);
    const { schema } = fc.letrec((tie) => ({
      schema: fc.dictionary(key, tie('value'), { maxKeys: 3 }),
      value: fc.oneof({ maxDepth: 3 }, word, tie('schema'), fc.array(tie('value'), { maxLength: 3 })),
    }));
    const property = fc.property(schema, (a) => {
      try {
        return FieldSpec.safeParse(parseFields({ properties: { a } })[0]).success;
      } catch (error) {
        return error.name === 'Refusal';
      }
    });
    fc.assert(property, seeded);
  });
});

describe('a table', () => {
  test('of queries has one column', () => {
    expect(tableOfQueries(['Why?'])).toEqual({
      columns: [{ name: 'question' }],
      rows: [{ index: 0, cells: { question: 'Why?' } }],
    });
  });

  test('of rows has every key as a column, whatever its name', () => {
    const { columns, rows } = tableOfRows(JSON.parse('[{"__proto__":"x","$where":1,"a.b":2},{"2024":3}]'));
    expect(columns.map(({ name }) => name)).toEqual(['__proto__', '$where', 'a.b', '2024']);
    const questions = rows.map(questionMaker(columns, { template: 'Is {__proto__}?' }));
    expect(questions).toMatchObject([{ query: 'Is x?' }, { flag: { code: 'empty_cell' } }]);
  });

  test('is refused past a limit', () => {
    const wide = Object.fromEntries(Array.from({ length: limits.columns }, (_, at) => [`c${at}`, 1]));
    expect(() => tableOfQueries(Array(limits.rows + 1).fill('Why?'))).toThrow(/100,000 rows/);
    expect(() => tableOfRows([{ a: 1 }, { a: 'x'.repeat(limits.rowChars) }])).toThrow(/Row 2 has/);
    expect(() => tableOfRows([wide, { more: 1 }])).toThrow(/1,000 columns/);
    expect(() => tableOfRows([wide, ...Array(10_000).fill({})])).toThrow(/10,000,000 cells/);
    expect(() => tableOfRows([{}])).toThrow(/no rows/);
  });

  test('gives any headers distinct names', () => {
    const headers = fc.array(fc.constantFrom('', ' ', 'a', 'A', 'a (2)', 'column 1', 'column 2'));
    fc.assert(
      fc.property(headers, (typed) => new Set(columnsOf(typed).map(({ name }) => name)).size === typed.length),
      seeded,
    );
  });
});
