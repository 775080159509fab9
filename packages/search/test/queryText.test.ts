import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { webQuery } from '../src/queryText.ts';
import { requestFor } from './support.ts';

const limit = { chars: 400, words: 50 };
const queryFor = (text, changes) => webQuery(requestFor(text, changes), limit);

test.each([
  'Who directed "Jaws" (the 1975 film)?',
  'C++ std::vector at 10:30, e-mail & 50%',
  '¿Cuándo abrió? 東京タワー',
])('ordinary text is sent as it is: %s', (text) => expect(queryFor(text)).toBe(text));

test.each([
  ['!w Yahoo! !!g history', 'w Yahoo g history'],
  [':fr <3 \\lucky', 'fr 3 lucky'],
  ['tar -xzf --help', 'tar xzf help'],
  ['Portland OR site:example.com', 'Portland or site example.com'],
])('what an engine would obey becomes words: %s', (text, sent) => expect(queryFor(text)).toBe(sent));

test('a long query loses its small words before its end', () => {
  expect(queryFor(`${'and what is the '.repeat(30)}tallest lighthouse?`)).toBe('tallest lighthouse?');
});

test('any query fits the limit, operators included, and gives no command', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme', maxLength: 300 }),
    fc.constantFrom(' ', '!', ' -', ' :', 'site:'),
  );
  const text = fc.array(piece, { size: 'large' }).map((pieces) => pieces.join(''));
  const property = fc.property(text, (words) => {
    const query = queryFor(words, { includeDomains: ['a.example', 'b.example'] });
    expect(query.length).toBeLessThanOrEqual(limit.chars);
    expect(query.split(/\s+/).length).toBeLessThanOrEqual(limit.words);
    expect(query.isWellFormed()).toBe(true);
    expect(query.replace('site:a.example OR site:b.example', '')).not.toMatch(/!|\s[-:<\\]|\bsite:/);
  });
  fc.assert(property, { seed: 1 });
});
