import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, Refusal } from '@footnote/contract';
import type { Store } from '@footnote/engine/store';
import { startBackfill } from './backfill.ts';
import { batchesSchema, refoldNames, sqliteBatches } from './sqlite/batches.ts';
import { cacheSchema, sqliteCache } from './sqlite/cache.ts';
import { claimsSchema, sqliteClaims } from './sqlite/claims.ts';
import { isDiskFull, openDatabase, type Sql } from './sqlite/database.ts';
import { disposableDatabase } from './sqlite/disposable.ts';
import { beginBacklog, facetsSchema, sqliteBacklog, sqliteRows } from './sqlite/facets.ts';
import { diskReserve } from './sqlite/reserve.ts';
import { sessionsSchema, sqliteSessions } from './sqlite/sessions.ts';

const SCHEMA = [sessionsSchema, facetsSchema, batchesSchema, claimsSchema].join(';');

function migrate(sql: Sql): void {
  sql.run(beginBacklog);
  refoldNames(sql);
}

/** The cache has a file of its own: it churns, a backup does not need it, and it may be thrown away. */
export function sqliteStore(dataDir: string, cacheBytes = Infinity): Store {
  const cache = disposableDatabase(join(dataDir, 'cache.db'), cacheSchema);
  const reserve = diskReserve(dataDir);

  /** Opens the work's database. On a full disk it gives up each of `makeRoom` in turn. */
  function open(makeRoom: (() => void)[]): Sql {
    try {
      mkdirSync(dataDir, { recursive: true, mode: 0o700 });
      const sql = openDatabase(join(dataDir, 'footnote.db'), SCHEMA, true, migrate);
      reserve.keep();
      return sql;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      const [giveUp, ...others] = makeRoom;
      if (giveUp && isDiskFull(error)) {
        giveUp();
        return open(others);
      }
      const fix = 'Set FOOTNOTE_DATA_DIR to a folder that you can write to.';
      throw new Refusal('invalid', `The data folder ${dataDir} cannot be used (${messageOf(error)}). ${fix}`);
    }
  }

  const work = open([reserve.release, cache.discard]);
  const backfill = startBackfill(sqliteBacklog(work));
  return {
    sessions: sqliteSessions(work),
    rows: sqliteRows(work, backfill),
    batches: sqliteBatches(work),
    claims: sqliteClaims(work),
    cache: sqliteCache(cache, cacheBytes),
    async freeing(deleteSome) {
      await deleteSome().catch((error: unknown) => {
        if (!isDiskFull(error)) throw error;
        reserve.release();
        cache.discard();
        return deleteSome();
      });
      work.compact();
      reserve.keep();
    },
    async ping() {
      work.all('SELECT 1 FROM sessions LIMIT 1');
    },
    async close() {
      backfill.stop();
      work.close();
      cache.close();
    },
  };
}
