import { expect, test } from '@jest/globals';
import { isOfDescription, isSameItem, websiteOf } from '../src/lists/identity.ts';

const DESCRIPTION = 'coworking spaces in Dunmore';
const item = (name, website = null) => ({ name, website, source: 'https://forgetful.test/best', quote: name });

test.each([
  [item('Ward4'), item('Ward4 Coworking'), true],
  [item('Acme Limited'), item('ACME Ltd.'), true],
  [item('Regus', 'https://regus.test/'), item('Regus Downtown', 'http://www.regus.test'), true],
  [item('Regus Airport', 'https://regus.test/'), item('Regus Downtown', 'https://regus.test/'), false],
  [item('Hive', 'https://hive.test/'), item('Hive', 'https://other.test/'), false],
  [item('Hive', 'https://hive.com/'), item('Hive', 'https://www.hive.org/'), true],
  [item('Desk 1'), item('Desk 2'), false],
])('%j and %j are one: %s', (a, b, isSame) => expect(isSameItem(a, b, DESCRIPTION)).toBe(isSame));

test.each([
  ['Hive', 'https://bees.test/'],
  ['Ward4', 'https://w4.test/'],
  ['Mill', 'https://old-mill.test/'],
  ['Loft', 'https://loftcoworking.test/'],
  ['Forge', null],
])('the website of %s is %s', (name, website) => {
  const links = [
    { url: 'https://archive.test/', text: 'Archived' },
    { url: 'https://bees.test/', text: 'The Hive' },
    { url: 'https://w4.test/', text: 'Website', under: ['Ward4', 'The best: Ward4, Forge and more'] },
    {
      url: 'https://old-mill.test/',
      text: 'Visit website',
      under: ['Desks by the river.', '3. Mill - best for teams'],
    },
    { url: 'https://loftcoworking.test/', text: 'here' },
  ];
  expect(websiteOf(item(name), links, DESCRIPTION)).toBe(website);
});

test('a thing is no alternative to itself', () => {
  expect(['Acme', 'Bolt'].map((name) => isOfDescription(name, 'alternatives to Acme'))).toEqual([true, false]);
});
