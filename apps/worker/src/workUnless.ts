import { type Pool, repeat } from '@footnote/engine';

const LOOK_EVERY_MS = 250;

/** A pool that takes no jobs, and is not counted as a worker, while `standsAside` holds. */
export function workUnless(standsAside: () => boolean, start: () => Pool, onError: (error: unknown) => void): Pool {
  let pool: Pool | null = null;
  async function stopPool(): Promise<void> {
    const running = pool;
    pool = null;
    await running?.stop();
  }
  const follow = async () => {
    if (standsAside()) await stopPool();
    else pool ??= start();
  };
  const following = repeat(LOOK_EVERY_MS, follow, onError);
  return { stop: async () => void (await Promise.all([following.stop(), stopPool()])) };
}
