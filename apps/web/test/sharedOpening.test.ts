import { expect, test } from '@jest/globals';
import { sharedOpening } from '../src/batch/sharedOpening.ts';

test.each([
  [['Who owns Apex?', 'Who owns Arle?'], 'Who owns '],
  [['Who owns Apex', 'Who owns Apex Looms'], 'Who owns '],
  [['Who owns Apex?', 'When was it sold?'], ''],
  [['Who owns Apex?', 'Who owns Apex?'], ''],
  [['Who owns Apex?'], ''],
  [[], ''],
])('%j begin with %j', (texts, opening) => {
  expect(sharedOpening(texts)).toBe(opening);
});
