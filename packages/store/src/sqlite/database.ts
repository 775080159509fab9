import { chmodSync, existsSync, statSync, writeFileSync } from 'node:fs';
import { Failure, messageOf } from '@footnote/contract';
import Database from 'libsql';
import { FORMAT, requireKnownFormat } from '../format.ts';

export type Value = string | number | Uint8Array | null;

export interface Sql {
  /** Each row as an array of its columns. */
  all<Row extends Value[]>(sql: string, values?: Value[]): Row[];
  /** Gives the number of rows changed. */
  run(sql: string, values?: Value[]): number;
  transaction<T>(work: () => T): T;
  /** Empties the write-ahead log, which would keep deleted text readable, and so lets the file shrink. */
  checkpoint(): void;
  /** What the data takes, without the file's free pages. */
  usedBytes(): number;
  /** Rewrites a file that was made without auto-vacuum and has room to give back. From then on it shrinks by itself. */
  compact(): void;
  close(): void;
}

const WORTH_COMPACTING = 0.1;

function codeOf(error: unknown): string {
  return String(((error instanceof Failure ? error.cause : error) as { code?: unknown } | undefined)?.code);
}

/** Where it cannot make or grow one of its other files, SQLite reports no more than an I/O error. */
export function isDiskFull(error: unknown): boolean {
  return /^(SQLITE_(FULL|IOERR_(WRITE|SHMSIZE|SHMOPEN))|ENOSPC|EDQUOT)$/.test(codeOf(error));
}

/** A plain SQLITE_ERROR is a table or column that is missing. */
export function isDamaged(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB|IOERR_SHORT_READ|ERROR$)/.test(codeOf(error));
}

/** The folder may be one that others can read. SQLite gives its other files the mode of the database. */
export function keepPrivate(file: string): void {
  for (const path of [file, `${file}-wal`, `${file}-shm`]) {
    try {
      if (statSync(path).mode & 0o077) chmodSync(path, 0o600);
    } catch {
      // It is not there, it is another user's, or the file system has no modes.
    }
  }
}

/**
 * With `durable`, a write is on the disk when it returns. Without, a power cut may undo the last ones.
 * `migrate` runs once, with the schema, on a file of an earlier format.
 */
export function openDatabase(file: string, schema: string, durable: boolean, migrate?: (sql: Sql) => void): Sql {
  function guarded<T>(work: () => T): T {
    try {
      return work();
    } catch (cause) {
      if (cause instanceof Failure || !codeOf(cause).startsWith('SQLITE_')) throw cause;
      const fix = isDiskFull(cause) ? '. Free some space: `footnote cache clear` and `footnote prune` do.' : '';
      const message = `${file} cannot be used: ${messageOf(cause)}${fix}`;
      throw new Failure('unavailable', 'store_unavailable', message, { cause });
    }
  }

  // Opening a file that exists would drop this process's locks on it.
  if (!existsSync(file)) writeFileSync(file, '', { flag: 'a', mode: 0o600 });
  keepPrivate(file);
  const db = new Database(file);
  const statements = new Map<string, Database.Statement>();
  function prepared(sql: string, raw: boolean): Database.Statement {
    const statement = statements.get(sql) ?? (raw ? db.prepare(sql).raw() : db.prepare(sql));
    statements.set(sql, statement);
    return statement;
  }

  // Not libsql's own: on a full disk SQLite rolls back by itself, and a second rollback's error would hide the first.
  function transaction<T>(work: () => T): T {
    db.exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      db.exec('COMMIT');
      return result;
    } finally {
      if (db.inTransaction) db.exec('ROLLBACK');
    }
  }

  const pragma = (name: string) => sql.all<[number]>(`PRAGMA ${name}`)[0]?.[0] ?? 0;

  const sql: Sql = {
    all: <Row>(text: string, values: Value[] = []) => guarded(() => prepared(text, true).all(values) as Row[]),
    run: (text, values = []) => guarded(() => prepared(text, false).run(values).changes),
    transaction: (work) => guarded(() => transaction(work)),
    checkpoint: () => guarded(() => void db.exec('PRAGMA wal_checkpoint(TRUNCATE)')),
    usedBytes: () => (pragma('page_count') - pragma('freelist_count')) * pragma('page_size'),
    compact() {
      try {
        if (pragma('freelist_count') <= pragma('page_count') * WORTH_COMPACTING) return;
        guarded(() => db.exec('PRAGMA temp_store = FILE; PRAGMA auto_vacuum = FULL; VACUUM'));
      } catch (error) {
        // The copy did not fit. The free pages are used again all the same.
        if (!isDiskFull(error)) throw error;
      } finally {
        sql.checkpoint();
      }
    },
    close: () => void db.close(),
  };

  try {
    guarded(() => {
      db.exec('PRAGMA busy_timeout = 15000');
      const format = pragma('user_version');
      requireKnownFormat(format, file);
      // It takes effect only before the first page is written.
      if (format === 0) db.exec('PRAGMA auto_vacuum = FULL');
      db.exec(
        `PRAGMA journal_mode = WAL; PRAGMA synchronous = ${durable ? 'FULL' : 'NORMAL'}; PRAGMA secure_delete = ON`,
      );
      // A file may lack an index that came later. Where nothing is missing, this writes nothing.
      if (format === FORMAT) return void db.exec(schema);
      transaction(() => {
        // Another process may have been first.
        const found = pragma('user_version');
        db.exec(`${schema}; PRAGMA user_version = ${FORMAT}`);
        if (found > 0 && found < FORMAT) migrate?.(sql);
      });
    });
  } catch (error) {
    db.close();
    throw error;
  }
  return sql;
}
