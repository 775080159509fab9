import { answerAsText, linkToQuote, splitAtValues, valueText } from '@footnote/contract/render';
import { expect, test } from '@jest/globals';

test.each([
  ['It has 120 staff, 1204 shares and 12 sites.', 120, ['120']],
  ['Sie hat 12.500 Mitarbeiter.', 12_500, ['12.500']],
  ['Elle emploie 12\u202f500 personnes.', 12_500, ['12\u202f500']],
  ['Sales were $1.2 million in 2020.', 1_200_000, ['1.2']],
  ['Price: €49.90', 49.9, ['49.90']],
  ['It weighs 15 kg and is 1.5 m long.', 1.5, ['1.5']],
  ['Founded in 1998 120 km north.', 1998, ['1998']],
  ['Its seat is ZÜRICH, not Zurichberg.', 'Zurich', ['ZÜRICH']],
  ['🏭 İzmir and Ada\nLovelace', ['Ada Lovelace', 'Izmir'], ['İzmir', 'Ada\nLovelace']],
  ['本社は東京都にある。', '東京', ['東京']],
  ['Opened on 4th September 1998, at noon.', '1998-09-04', ['4th September 1998']],
  ['Opened Sept. 4, 1998.', '1998-09-04', ['Sept. 4, 1998']],
  ['1998年9月4日に設立', '1998-09-04', ['1998年9月4日']],
  ['Call (020) 7946 0018 today.', '+442079460018', ['(020) 7946 0018']],
  ['See example.org for more.', 'https://www.example.org/', ['example.org']],
  ['Costs (a+b)* nothing.', '(a+b)*', ['(a+b)*']],
  ['It is true.', true, []],
  ['Nothing here.', '', []],
])('in %j, the value %j is found as %j', (quote, value, found) => {
  const parts = splitAtValues(quote, [value]);
  expect(parts.filter((_, index) => index % 2)).toEqual(found);
  expect(parts.join('')).toBe(quote);
});

test.each([
  [{ excerpt: 'A well-known firm, R&D' }, '#:~:text=A%20well%2Dknown%20firm%2C%20R%26D'],
  [{ excerpt: 'Weight | 4 kg' }, '#:~:text=Weight,4%20kg'],
  [
    { excerpt: 'a b c d e f g h i j k l m.' },
    '#:~:text=a%20b%20c%20d%20e%20f,h%20i%20j%20k%20l%20m&text=a%20b%20c%20d%20e%20f&text=h%20i%20j%20k%20l%20m',
  ],
  [{ excerpt: 'Here', sourceUrl: 'https://a.test/p#/route' }, '#/route:~:text=Here'],
  [{ excerpt: 'Here', pageNumber: 4 }, '#page=4'],
  [{ excerpt: 'Here', sourceUrl: 'https://a.test/p#page=4' }, '#page=4'],
  [{ excerpt: '…' }, ''],
])('the link to %j ends in %s', (citation, fragment) => {
  expect(linkToQuote({ sourceUrl: 'https://a.test/p', ...citation })).toBe(`https://a.test/p${fragment}`);
});

test.each(['file:///notes.txt', 'javascript:alert(1)'])('%s gets no link', (sourceUrl) => {
  expect(linkToQuote({ sourceUrl, excerpt: 'Here' })).toBeNull();
});

test('values read as a person writes them', () => {
  expect([valueText(true), valueText(false), valueText(2, 'kg'), valueText(['Paris, Texas', 'Lyon'])]).toEqual([
    'Yes',
    'No',
    '2 kg',
    'Paris, Texas; Lyon',
  ]);
});

test('an answer as text has no escapes, and each field once', () => {
  const text = answerAsText({
    query: 'What does C# cost?',
    finalAnswer: 'It costs $5 * 2. [1][2]\n\n| A | B |\n| --- | --- |\n| x [1] | y [2] |\n\nfree: true [1]',
    fields: { free: { value: true, citations: [1] }, ceo: { value: null, citations: [] } },
    citations: [{ index: 1, excerpt: 'a_b', sourceTitle: 'Acme', sourceUrl: 'https://a.test/(x)', pageNumber: 2 }],
  });
  expect(text.split('\n\n')).toEqual([
    'What does C# cost?',
    'It costs $5 * 2. [1][2]',
    'A\tB\nx [1]\ty [2]',
    'free: Yes [1]\nceo: (not found)',
    '[1] “a_b” (page 2)\nAcme\nhttps://a.test/(x)',
  ]);
});
