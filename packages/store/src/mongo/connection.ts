import { Failure, messageOf, Refusal } from '@footnote/contract';
import { withDeadline } from '@footnote/research/calls';
import { type Db, MongoClient, MongoError, MongoServerError } from 'mongodb';
import { FORMAT, requireKnownFormat } from '../format.ts';

/** Longer than the driver's own limits put together. */
const DEADLINE_MS = 11_000;
const CLOSE_WAIT_MS = 2_000;
const SOCKET_ERROR = /^E[A-Z]+$|^ERR_(?:STREAM|SOCKET)_/;

/** Runs `work`, which must be brief, once the database is reached, checked and indexed. */
export type WithDb = <T>(work: (db: Db) => Promise<T>) => Promise<T>;

export function isDuplicateKey(error: unknown): boolean {
  return error instanceof MongoServerError && error.code === 11000;
}

/** True if the insert went through, false if its id was taken. */
export function inserted(insert: Promise<unknown>): Promise<boolean> {
  return insert.then(
    () => true,
    (error: unknown) => (isDuplicateKey(error) ? false : Promise.reject(error)),
  );
}

/** `filledUpTo` is there for as long as some session may lack its facets. */
export const formatStamp = (db: Db) => db.collection<{ _id: string; version: number; filledUpTo?: string }>('meta');

function createClient(uri: string): MongoClient {
  try {
    return new MongoClient(uri, {
      // Without the journal, a killed server can lose a write that it acknowledged.
      writeConcern: { w: 'majority', journal: true },
      readPreference: 'primary',
      serverSelectionTimeoutMS: 2_000,
      connectTimeoutMS: 3_000,
      // Ends a call to a server that has gone silent. Long jobs are done in short calls.
      socketTimeoutMS: 5_000,
      retryReads: false,
      ignoreUndefined: true,
    });
  } catch (error) {
    throw new Refusal('invalid', `MONGODB_URI is not a usable connection string: ${messageOf(error)}`);
  }
}

function openLink(uri: string, createIndexes: (db: Db) => Promise<unknown>) {
  const client = createClient(uri);
  // The driver's own default is "test".
  const db = client.db(/:\/\/[^/]*\/[^?]/.test(uri) ? undefined : 'footnote');
  let ready: Promise<void> | undefined;

  async function prepare(): Promise<void> {
    await client.connect();
    const stamp = await formatStamp(db).findOneAndUpdate(
      { _id: 'format' },
      { $setOnInsert: { version: FORMAT } },
      { upsert: true },
    );
    requireKnownFormat(stamp?.version ?? FORMAT, `The MongoDB database "${db.databaseName}"`);
    if (stamp && stamp.version < FORMAT) {
      const upgraded = { $set: { version: FORMAT, filledUpTo: '' } };
      await formatStamp(db).updateOne({ _id: 'format', version: stamp.version }, upgraded);
    }
    await createIndexes(db);
  }

  const withDb: WithDb = async (work) => {
    ready ??= prepare().catch((error: unknown) => {
      ready = undefined;
      throw error;
    });
    await ready;
    return work(db);
  };
  return { withDb, close: () => client.close() };
}

export function connect(uri: string, createIndexes: (db: Db) => Promise<unknown>) {
  let link = openLink(uri, createIndexes);

  // The driver waits for ever on a connection that closes in the middle of a write, and never frees its place in the pool.
  function abandon(stuck: typeof link): MongoError {
    if (link === stuck) {
      link = openLink(uri, createIndexes);
      stuck.close().catch(() => {});
    }
    return new MongoError('it did not answer in time');
  }

  const withDb: WithDb = async (work) => {
    const used = link;
    try {
      return await withDeadline(used.withDb(work), DEADLINE_MS, () => abandon(used));
    } catch (cause) {
      // The driver passes on a socket's own error when that meets a write. The EPIPE after a FIN names no system call.
      if (!(cause instanceof MongoError || SOCKET_ERROR.test(Object(cause).code))) throw cause;
      throw new Failure('unavailable', 'store_unavailable', `MongoDB cannot be used: ${messageOf(cause)}`, { cause });
    }
  };
  return { withDb, close: () => withDeadline(link.close(), CLOSE_WAIT_MS, () => null).catch(() => {}) };
}
