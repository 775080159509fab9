import type { Document } from '@footnote/research/ports';
import type Database from 'libsql';
import type { Problem, SkippedFile } from './files.ts';
import { openIndexFile } from './indexFile.ts';
import type { LoadedFile } from './loadFile.ts';

/** Part of the index's file name. Raise it when the tables change. */
export const LAYOUT_VERSION = 1;

// A passage's rowid is its file's id followed by its offset in the text, so it needs no row of its own elsewhere.
const OFFSET_BITS = 28;
const SCHEMA = `
  CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, version TEXT NOT NULL, stamp TEXT NOT NULL,
    digest TEXT NOT NULL, problem TEXT
  );
  CREATE TABLE IF NOT EXISTS documents (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
  CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(terms, content='', contentless_delete=1, tokenize='ascii');
`;
// libsql binds every number as a float, which FTS5 does not take for a rowid.
const FIRST_ROWID = `(CAST(?1 AS INTEGER) << ${OFFSET_BITS})`;

const SCORED_PASSAGES = { least: 300, most: 3_000 };

export interface KnownFile {
  stamp: string;
  digest: string;
}

const OUTDATED: KnownFile = { stamp: 'outdated', digest: '' };

export interface IndexedFile extends KnownFile {
  document: Document | null;
  problem: Problem | null;
}

export interface Match {
  path: string;
  digest: string;
  /** Where the file's best passage starts. */
  start: number;
}

type Value = string | number | null;

/** A folder's text and its full-text index, in one SQLite file that any number of processes may share. */
export class FolderIndex {
  private readonly statements = new Map<string, Database.Statement>();

  /** Files that were indexed under another `version` count as changed. */
  static async open(file: string, version: string): Promise<FolderIndex> {
    return new FolderIndex(await openIndexFile(file, SCHEMA), version);
  }

  private constructor(
    private readonly db: Database.Database,
    private readonly version: string,
  ) {}

  known(): Map<string, KnownFile> {
    // One JSON value crosses from SQLite far faster than a row for each file.
    const sql = 'SELECT json_group_array(json_array(path, version = ?, stamp, digest)) AS json FROM files';
    const rows: [string, number, string, string][] = JSON.parse(
      this.all<{ json: string }>(sql, this.version)[0]?.json ?? '[]',
    );
    return new Map(rows.map(([path, current, stamp, digest]) => [path, current ? { stamp, digest } : OUTDATED]));
  }

  get(path: string): IndexedFile | undefined {
    const sql =
      'SELECT stamp, digest, problem, json FROM files LEFT JOIN documents USING (id) WHERE path = ? AND version = ?';
    const [row] = this.all<KnownFile & { problem: string | null; json: string | null }>(sql, path, this.version);
    if (!row) return undefined;
    const { stamp, digest, json, problem } = row;
    return { stamp, digest, document: JSON.parse(json ?? 'null'), problem: JSON.parse(problem ?? 'null') };
  }

  problems(): SkippedFile[] {
    const rows = this.all<{ path: string; problem: string }>('SELECT path, problem FROM files WHERE problem NOT NULL');
    return rows.map(({ path, problem }) => ({ path, ...JSON.parse(problem) }));
  }

  documentCount(): number {
    return this.all<{ count: number }>('SELECT count(*) AS count FROM files WHERE problem IS NULL')[0]?.count ?? 0;
  }

  /** The files that hold any of the terms, ordered by the BM25 score of their best passage. Copies count once. */
  search(terms: string[], count: number): Match[] {
    const phrases = terms.map((term) => `"${term.replaceAll('"', '""')}"`);
    const telling = this.rarestOf(phrases);
    const matches = this.rank(phrases, telling, count);
    return matches.length < count && telling.length < phrases.length ? this.rank(phrases, phrases, count) : matches;
  }

  save(files: LoadedFile[]): void {
    this.write(() => {
      // FTS5 writes out a segment whenever another kind of statement interrupts it, so the passages go in last.
      const ids = files.map((file) => this.saveFile(file));
      const insert = this.prepared(
        `INSERT INTO passages (rowid, terms) VALUES (${FIRST_ROWID} + CAST(?2 AS INTEGER), ?3)`,
      );
      files.forEach(({ content }, position) => {
        for (const { start, terms } of content?.passages ?? [])
          insert.run([ids[position], start, `${terms} ${content?.nameTerms}`]);
      });
    });
  }

  remove(paths: string[]): void {
    this.write(() => {
      for (const path of paths) this.removeFile(path);
    });
  }

  close(): void {
    this.db.close();
  }

  /** Scoring is what takes time, and a passage that has only the query's commonest terms is hardly ever the best. */
  private rarestOf(phrases: string[]): string[] {
    const sql = 'SELECT count(*) AS passages FROM passages WHERE passages MATCH ?';
    const counted = phrases.map((phrase) => ({
      phrase,
      passages: this.all<{ passages: number }>(sql, phrase)[0]?.passages ?? 0,
    }));
    const rarest: string[] = [];
    let scored = 0;
    for (const { phrase, passages } of counted.sort((a, b) => a.passages - b.passages)) {
      if (scored >= SCORED_PASSAGES.least && scored + passages > SCORED_PASSAGES.most) break;
      rarest.push(phrase);
      scored += passages;
    }
    return rarest;
  }

  /** Scores by all of `phrases` the passages that hold one of `required`. */
  private rank(phrases: string[], required: string[], count: number): Match[] {
    // The + keeps SQLite from starting a new full-text query for each rowid.
    const sql = `
      WITH best AS (
        SELECT rowid >> ${OFFSET_BITS} AS id, rowid % (1 << ${OFFSET_BITS}) AS start, min(rank) AS score
        FROM passages
        WHERE passages MATCH ? AND +rowid IN (SELECT rowid FROM passages WHERE passages MATCH ?)
        GROUP BY 1
      )
      SELECT path, digest, start, min(score) FROM best JOIN files USING (id) GROUP BY digest ORDER BY 4, path LIMIT ?`;
    return this.all<Match>(sql, phrases.join(' OR '), required.join(' OR '), count);
  }

  private saveFile({ path, stamp, digest, content, problem }: LoadedFile): number | undefined {
    if (!content && !problem) {
      this.run('UPDATE files SET stamp = ? WHERE path = ? AND digest = ?', stamp, path, digest);
      return undefined;
    }
    this.removeFile(path);
    const sql = 'INSERT INTO files (path, version, stamp, digest, problem) VALUES (?, ?, ?, ?, ?)';
    const id = Number(
      this.run(sql, path, this.version, stamp, digest, problem ? JSON.stringify(problem) : null).lastInsertRowid,
    );
    if (content) this.run('INSERT INTO documents (id, json) VALUES (?, ?)', id, JSON.stringify(content.document));
    return id;
  }

  private removeFile(path: string): void {
    const [file] = this.all<{ id: number }>('SELECT id FROM files WHERE path = ?', path);
    if (!file) return;
    this.run(
      `DELETE FROM passages WHERE rowid >= ${FIRST_ROWID} AND rowid < ${FIRST_ROWID} + (1 << ${OFFSET_BITS})`,
      file.id,
    );
    this.run('DELETE FROM documents WHERE id = ?', file.id);
    this.run('DELETE FROM files WHERE id = ?', file.id);
  }

  private write(work: () => void): void {
    this.db.transaction(work).immediate();
  }

  private all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.prepared(sql).all(values) as Row[];
  }

  private run(sql: string, ...values: Value[]): Database.RunResult {
    return this.prepared(sql).run(values);
  }

  private prepared(sql: string): Database.Statement {
    const statement = this.statements.get(sql) ?? this.db.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }
}
