import { expect, test } from '@jest/globals';
import { runChaos } from './support/chaos.ts';
import { hasDatabases } from './support/databases.ts';

(hasDatabases ? test : test.skip)(
  'a batch survives one fault of each kind, with every step stored once and no blank for an untrue reason',
  async () => {
    const result = await runChaos({ sessions: 200, faults: 9, seed: 7, outageMs: 4_000, modelCallMs: 1_000 });
    expect(result).toMatchObject({
      rows: 200,
      lostOrUntrue: [],
      rightAndInOrder: 188,
      failedForTheirTrueReason: 12,
      withAnIterationTwice: 0,
    });
    expect(result.unfinishedAtLastFault).toBeGreaterThan(0);
  },
  600_000,
);
