import type { Store } from '@footnote/engine/store';
import { startBackfill } from './backfill.ts';
import { batchIndexes, mongoBatches } from './mongo/batches.ts';
import { cacheIndexes, mongoCache } from './mongo/cache.ts';
import { claimIndexes, mongoClaims } from './mongo/claims.ts';
import { connect } from './mongo/connection.ts';
import { mongoBacklog, mongoRows } from './mongo/facets.ts';
import { mongoSessions, sessionIndexes } from './mongo/sessions.ts';

const indexes = { sessions: sessionIndexes, batches: batchIndexes, cache: cacheIndexes, claims: claimIndexes };

/** Connects at first use, and again after a failure, so a process may start while MongoDB is down. */
export function mongoStore(uri: string, cacheBytes = Infinity): Store {
  const { withDb, close } = connect(uri, (db) =>
    Promise.all(Object.entries(indexes).map(([name, wanted]) => db.collection(name).createIndexes(wanted))),
  );
  const backfill = startBackfill(mongoBacklog(withDb));
  const closing = new AbortController();
  return {
    sessions: mongoSessions(withDb),
    rows: mongoRows(withDb, backfill, closing.signal),
    batches: mongoBatches(withDb),
    cache: mongoCache(withDb, cacheBytes),
    claims: mongoClaims(withDb),
    // MongoDB uses the space again, and only its administrator can give it back.
    freeing: async (deleteSome) => void (await deleteSome()),
    ping: () => withDb(async (db) => void (await db.command({ ping: 1 }))),
    close() {
      closing.abort();
      backfill.stop();
      return close();
    },
  };
}
