import { states } from '@footnote/contract';
import { facetsOf, searchWords, storedState } from '@footnote/engine';
import type { BatchSize, RowFilter, RowIndex } from '@footnote/engine/store';
import type { SessionHead, StateCounts } from '@footnote/research/records';
import { type Backfill, type Backlog, idRange } from '../backfill.ts';
import { upgradeHead } from '../format.ts';
import type { Sql, Value } from './database.ts';
import { asList, type Condition, IN_LIST, where } from './where.ts';

// A table of their own, since a session's row is too long to scan, and one of format 1 need not be written again.
// `backlog` has a row for as long as some session may lack its facets.
export const facetsSchema = `
  CREATE TABLE IF NOT EXISTS facets (
    id TEXT NOT NULL UNIQUE, state TEXT NOT NULL, tags TEXT NOT NULL,
    keys TEXT NOT NULL, asked TEXT NOT NULL, found TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS facets_by_id ON facets (id, state, tags);
  CREATE TRIGGER IF NOT EXISTS facets_follow_state AFTER UPDATE OF state ON sessions WHEN new.state != old.state
    BEGIN UPDATE facets SET state = new.state WHERE id = new.id; END;
  CREATE TRIGGER IF NOT EXISTS facets_follow_deletion AFTER DELETE ON sessions
    BEGIN DELETE FROM facets WHERE id = old.id; END;
  CREATE TABLE IF NOT EXISTS backlog (filled_up_to TEXT NOT NULL)`;

export const beginBacklog = "INSERT INTO backlog VALUES ('')";

const WRITE = `INSERT INTO facets VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
  SET (tags, keys, asked, found) = (excluded.tags, excluded.keys, excluded.asked, excluded.found)
  WHERE (tags, keys, asked, found) != (excluded.tags, excluded.keys, excluded.asked, excluded.found)`;

/** Call in the transaction that writes the session. */
export function writeFacets(sql: Sql, session: SessionHead): void {
  const { tags, keys, asked, found } = facetsOf(session);
  sql.run(WRITE, [session.id, storedState(session), ` ${tags.join(' ')} `, JSON.stringify(keys), asked, found]);
}

/** Whether a text holds every word of a list, which is one value so that any number of words share a statement. */
export function hasWords(text: string, query: string | undefined): Condition {
  const words = searchWords(query);
  return [`NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(${text}, value))`, words[0] && asList(words)];
}

function matching({ id }: BatchSize, { states: wanted, tags = [], text }: RowFilter) {
  const [after, before] = idRange(id);
  const { clause, values } = where([
    ['id > ?', after],
    ['id < ?', before],
    [`state ${IN_LIST}`, asList(wanted)],
    hasWords("asked || ' ' || found", text),
  ]);
  const tagged = tags.map((anyOf) => ` AND (${anyOf.map(() => 'instr(tags, ?)').join(' OR ')})`).join('');
  return {
    clause: `FROM facets INDEXED BY facets_by_id WHERE ${clause}${tagged}`,
    values: [...values, ...tags.flat().map((tag) => ` ${tag} `)] as Value[],
  };
}

export function sqliteRows(sql: Sql, backfill: Backfill): RowIndex {
  return {
    async choose(batch, filter, { offset, limit, sort }) {
      await backfill.of(batch.id);
      const { clause, values } = matching(batch, filter);
      const direction = sort?.descending ? 'DESC' : 'ASC';
      const order = sort?.key ? `keys ->> ? ${direction} NULLS LAST, id` : `id ${direction}`;
      const query = `SELECT id ${clause} ORDER BY ${order} LIMIT ? OFFSET ?`;
      return sql.all<[string]>(query, [...values, ...(sort?.key ? [`$.${sort.key}`] : []), limit, offset]).flat();
    },
    async count(batch, filter) {
      await backfill.of(batch.id);
      const { clause, values } = matching(batch, filter);
      // GROUP BY would sort every match.
      const counts = states.map((state) => `count(*) FILTER (WHERE state = '${state}')`);
      const [row = []] = sql.all<number[]>(`SELECT ${counts.join(', ')} ${clause}`, values);
      return Object.fromEntries(states.map((state, at) => [state, row[at] ?? 0])) as StateCounts;
    },
  };
}

export function sqliteBacklog(sql: Sql): Backlog {
  const unfilled = `SELECT id, iif(EXISTS (SELECT 1 FROM facets WHERE facets.id = sessions.id), NULL, head)
    FROM sessions WHERE id > ? AND id < ? ORDER BY id LIMIT ?`;
  return {
    progress: async () => sql.all<[string]>('SELECT filled_up_to FROM backlog')[0]?.[0] ?? null,
    async saveProgress(upTo) {
      if (upTo === null) sql.run('DELETE FROM backlog');
      else sql.run('UPDATE backlog SET filled_up_to = max(filled_up_to, ?)', [upTo]);
    },
    fill: async (after, before, limit) =>
      sql.transaction(() =>
        sql.all<[string, string | null]>(unfilled, [after, before, limit]).map(([id, head]) => {
          if (head) writeFacets(sql, upgradeHead(JSON.parse(head)));
          return id;
        }),
      ),
  };
}
