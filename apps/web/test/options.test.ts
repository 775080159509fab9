import { OptionsRequest } from '@footnote/contract';
import { parseFields } from '@footnote/contract/input';
import { expect, test } from '@jest/globals';
import { fieldsSchema, withFields } from '../src/ask/fields.ts';
import { defaultOptions, optionsRequest } from '../src/ask/options.ts';
import { readyMadeFields } from '../src/ask/readyMadeFields.ts';

const request = (typed) => OptionsRequest.parse(optionsRequest({ ...defaultOptions, ...typed }));

test.each([
  ['a.org; b.org', ['a.org', 'b.org']],
  ['a.org,b.org\nA.org,', ['a.org', 'b.org']],
  ['https://www.a.org:8080/x,y?z=1#top', ['a.org']],
  ['https://a.org;b.org', ['a.org', 'b.org']],
  ['https://a.org/x,https://b.org/y', ['a.org', 'b.org']],
  ['*.a.org .gov', ['a.org', 'gov']],
  [' ', undefined],
])('the sites %j are %j', (includeDomains, sites) => {
  expect(request({ includeDomains }).includeDomains).toEqual(sites);
});

test('start pages keep the commas of their paths', () => {
  expect(request({ urls: 'a.org/Paris,_Texas; https://b.org', search: false })).toMatchObject({
    urls: ['https://a.org/Paris,_Texas', 'https://b.org/'],
    search: false,
  });
});

test.each([
  [{ maxIterations: '2.5' }, '“Iterations” must be a whole number'],
  [{ since: 'lately' }, '“Pages since” must be an age'],
  [{ includeDomains: 'a.org me@b.org' }, '“Only these sites” has “me@b.org”'],
  [{ urls: 'about us' }, '“Start from these pages” has “about”'],
])('%j is refused in the words of the form', (typed, words) => {
  expect(() => request(typed)).toThrow(words);
});

test.each(Object.entries(readyMadeFields))('the fields for %s reach the server as they are, and once', (_, specs) => {
  expect(parseFields(fieldsSchema(withFields(withFields([], specs), specs)))).toEqual(specs);
});
