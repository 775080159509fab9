import { describe, expect, test } from '@jest/globals';
import { numberOf, stating, world } from './support/world.ts';

const subject = 'Apex Paints';
const fieldSpecs = [{ name: 'founded', type: 'integer', list: false }];

/** What a row about Apex Paints keeps, as a field and as a statement, when the model gives `year` from a made-up page. */
async function kept(title, text, year) {
  let wasShown = false;
  const reply = ({ prompt }) => {
    const passages = [numberOf(prompt, String(year)) ?? []].flat();
    wasShown ||= passages.length > 0;
    const findings = [{ statement: `It was founded in ${year}.`, passages }];
    return { findings, fields: { founded: [{ value: year, passages }] }, complete: true, nextQueries: [] };
  };
  const { ask } = world({ web: { page: { title, text } }, reply });
  const { fields, finalAnswer } = await ask('When was Apex Paints founded?', { subject, fieldSpecs });
  expect(wasShown).toBe(true);
  return [fields.founded.value, finalAnswer.includes('It was founded')];
}

describe('on a page that names two companies', () => {
  test.each([
    ['one paragraph', 'Makers', 'Acme Tools was founded in 1998. Apex Paints was founded in 1950.'],
    [
      '"It"',
      'Makers',
      'Acme Tools makes anvils. It was founded in 1998.\n\nApex Paints is old. It was founded in 1950.',
    ],
    ['a table', 'Makers', 'Company | Founded\nAcme Tools | 1998\nApex Paints | 1950'],
    ['a list', 'Makers', '- Acme Tools: founded 1998\n- Apex Paints: founded 1950'],
    [
      'headings',
      'Acme Tools or Apex Paints?',
      '## Acme Tools\n\nFounded in 1998.\n\n## Apex Paints\n\nFounded in 1950.',
    ],
    [
      "the rival's page",
      'Acme Tools',
      'Acme Tools makes anvils.\n\nFounded in 1998.\n\nApex Paints, a rival, dates from 1950.',
    ],
    ["the subject's page", 'Apex Paints', 'It was founded in 1950.\n\nAcme Tools was founded in 1998.'],
  ])("only the subject's year is kept: %s", async (_, title, text) => {
    expect(await kept(title, text, 1998)).toEqual([null, false]);
    expect(await kept(title, text, 1950)).toEqual([1950, true]);
  });

  test.each(['Acme Tools was founded by Jo Marsh.', 'Apex Paints was founded by Jo Marsh.', 'Jo Marsh'])(
    '"%s" does not say who founded Apex Paints',
    async (statement) => {
      const text = 'Acme Tools makes anvils. It was founded by Jo Marsh.\n\nIts neighbour is Apex Paints.';
      const { ask } = world({
        web: { acme: { title: 'Acme Tools', text } },
        reply: stating({ 'Jo Marsh': statement }),
      });
      expect(await ask('Who founded Apex Paints?', { subject })).toMatchObject({ outcome: 'not_found' });
    },
  );
});

test.each([
  ['About Us', 'Welcome to Apex Paints.\n\n## History\n\nWe were founded in 1950.'],
  ['Our story', 'Welcome to Apex Paints.\n\nIda Rook founded the firm in 1950.'],
  ['Profile', 'Name | Apex Paints\nFounded | 1950'],
  ['Apex Paints', 'Ida Rook started mixing varnish in 1950.'],
  ['Trade news', 'Apex Paints is hiring.\n\nApex was founded in 1950.'],
  ['Apex Paints', 'Ida Rook runs the works. It was founded in 1950.'],
])('a passage need not name the subject: %s, %j', async (title, text) => {
  expect(await kept(title, text, 1950)).toEqual([1950, true]);
});

test.each([
  ['is the founder of', 'Ida Rook was born in Kilbride.'],
  ['started', 'Ida Rook, who started Apex Paints, was born in Kilbride.'],
])('a question may lead to someone who %s the subject', async (link, statement) => {
  const web = {
    rook: { title: 'Ida Rook', text: `Ida Rook ${link} Apex Paints.\n\nShe was born in Kilbride.` },
  };
  const { ask } = world({ web, reply: stating({ Kilbride: statement }) });
  expect(await ask('Where was the founder of Apex Paints born?', { subject })).toMatchObject({ outcome: 'answered' });
});

test("with no model, another company's row is not quoted", async () => {
  const text = 'Company | Founded\nAcme Paints | 1998\nApex Paints | 1950';
  const { finalAnswer } = await world({ web: { page: { title: 'Makers', text } } }).ask(
    'When was Apex Paints founded?',
    { subject },
  );
  expect(finalAnswer).toContain('1950');
  expect(finalAnswer).not.toContain('1998');
});

test.each([
  'Acme Tools makes anvils. It was founded by Jo Marsh.\n\nIts neighbour is Apex Paints.',
  'It was founded by Jo Marsh.\n\nAcme Tools is near Apex Paints.',
])('a plain question\'s name does not take the place of another\'s "It": %j', async (text) => {
  const reply = stating({ 'Jo Marsh': 'Apex Paints was founded by Jo Marsh.' });
  const { ask } = world({ web: { acme: { title: 'Acme Tools', text } }, reply });
  expect(await ask('Who founded Apex Paints?')).toMatchObject({ outcome: 'not_found' });
});
