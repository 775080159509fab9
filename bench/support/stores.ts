import type { Store } from '@footnote/engine/store';
import { mongoStore } from '@footnote/store/mongo';
import { sqliteStore } from '@footnote/store/sqlite';
import { startMongo, startRedis } from '../../test/support/databases.ts';
import type { Env } from '../../test/support/footnote.ts';
import { cleanUp, scratchFolder } from '../../test/support/processes.ts';

export interface Place {
  name: string;
  /** The settings that put a server on this store. */
  env: Env;
  open(): Store;
}

/** An empty store of each kind in turn, or only that of `--store sqlite|mongo`. */
export async function* emptyStores(only: string | undefined): AsyncGenerator<Place> {
  if (only !== 'mongo') {
    const FOOTNOTE_DATA_DIR = scratchFolder();
    yield { name: 'sqlite', env: { FOOTNOTE_DATA_DIR }, open: () => sqliteStore(FOOTNOTE_DATA_DIR) };
    await cleanUp();
  }
  if (only !== 'sqlite') {
    // The cache that docker-compose.yml gives it.
    const [redis, mongo] = await Promise.all([startRedis(), startMongo(['--wiredTigerCacheSizeGB', '1'])]);
    yield { name: 'mongo', env: { REDIS_URL: redis.url, MONGODB_URI: mongo.url }, open: () => mongoStore(mongo.url) };
    await cleanUp();
  }
}
