import { expect, test } from '@jest/globals';
import { spawnTestbed } from '../src/spawnTestbed.ts';

test('as a process, the testbed can be made to fail, healed and read', async () => {
  const testbed = await spawnTestbed({ companies: 3 });
  const search = () => fetch(`${testbed.env.SEARXNG_URL}/search?format=json&q=founded`);
  try {
    await testbed.change({ faults: { searxng: 500 } });
    expect((await search()).status).toBe(500);
    await testbed.change({ faults: { searxng: undefined } });
    expect((await (await search()).json()).results).toHaveLength(3);
    expect(await testbed.stats()).toMatchObject({ searches: 1, requests: { searxng: 2 } });
  } finally {
    await testbed.close();
  }
});
