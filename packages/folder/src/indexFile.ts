import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import Database from 'libsql';
import pRetry from 'p-retry';

const BUSY_TIMEOUT_MS = 60_000;

/** Opens or creates a SQLite file that other processes may be opening too. A damaged one is started afresh. */
export function openIndexFile(file: string, schema: string): Promise<Database.Database> {
  // The index holds the text of private files.
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  return pRetry(() => connect(file, schema), {
    retries: 8,
    minTimeout: 10,
    randomize: true,
    shouldRetry({ error }) {
      const code = String((error as NodeJS.ErrnoException).code);
      const isDamaged = /^SQLITE_(NOTADB|CORRUPT)/.test(code);
      if (isDamaged) for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
      // Switching a new file to its write-ahead log does not wait for a lock.
      return isDamaged || code.startsWith('SQLITE_BUSY');
    },
  });
}

function connect(file: string, schema: string): Database.Database {
  const db = new Database(file);
  try {
    db.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL`);
    db.exec(schema);
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}
