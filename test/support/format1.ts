import { join } from 'node:path';
import Database from 'libsql';
import { MongoClient } from 'mongodb';
import type { Env } from './footnote.ts';

const HEAD_FIELDS = ['revision', 'redo', 'corrections', 'previous', 'choice', 'model'];
const TRAIL_FIELDS = ['draft', 'pageDigests'];

/** Takes out of a closed store what format 2 added to its sessions, for more of them than a fixture can hold. */
export async function asFormat1({ FOOTNOTE_DATA_DIR = '', MONGODB_URI }: Env): Promise<void> {
  if (!MONGODB_URI) {
    const paths = (fields: string[]) => fields.map((field) => `'$.${field}'`).join(', ');
    const db = new Database(join(FOOTNOTE_DATA_DIR, 'footnote.db'));
    db.exec(`
      DROP TRIGGER facets_follow_state; DROP TRIGGER facets_follow_deletion; DROP TABLE facets; DROP TABLE backlog;
      UPDATE sessions SET lower_text = lower(head ->> 'query'),
        head = json_remove(head, ${paths(HEAD_FIELDS)}), trail = json_remove(trail, ${paths(TRAIL_FIELDS)});
      UPDATE batches SET lower_text = lower(head ->> 'name');
      PRAGMA user_version = 1; PRAGMA wal_checkpoint(TRUNCATE)`);
    return void db.close();
  }
  const client = new MongoClient(MONGODB_URI);
  const db = client.db('footnote');
  const $unset = Object.fromEntries([...HEAD_FIELDS, ...TRAIL_FIELDS, 'facets'].map((field) => [field, 1] as const));
  if (await db.collection('sessions').indexExists('byTag')) await db.collection('sessions').dropIndex('byTag');
  await db.collection('sessions').updateMany({}, { $unset });
  await db.collection('batches').updateMany({}, { $unset: { searchText: 1 } });
  await db.collection('meta').updateMany({}, { $set: { version: 1 } });
  await client.close();
}

/** The id that the store's upgrade has reached. Null once it is done. */
export async function upgradedUpTo({ FOOTNOTE_DATA_DIR = '', MONGODB_URI }: Env): Promise<string | null> {
  if (!MONGODB_URI) {
    const db = new Database(join(FOOTNOTE_DATA_DIR, 'footnote.db'));
    const [row] = db.prepare('SELECT filled_up_to FROM backlog').raw().all() as [string][];
    db.close();
    return row?.[0] ?? null;
  }
  const client = new MongoClient(MONGODB_URI);
  const stamp = await client.db('footnote').collection('meta').findOne();
  await client.close();
  return stamp?.filledUpTo ?? null;
}
