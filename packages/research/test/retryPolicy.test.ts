import { backoffMs } from '@footnote/research/retryPolicy';
import { expect, test } from '@jest/globals';

test.each([
  [1, 1000],
  [2, 2000],
  [3, 4000],
  [9, 10_000],
])('failure %i is followed by a pause of at most %i ms, and not much less', (failures, longest) => {
  expect(backoffMs(failures)).toBeLessThanOrEqual(longest);
  expect(backoffMs(failures)).toBeGreaterThanOrEqual(longest * 0.8);
});
