import type { State } from '@footnote/contract';
import { coalesce, stoppedStates, storedState } from '@footnote/engine';
import { markFields, type Paging, type SessionFilter, type SessionStore, zeroCounts } from '@footnote/engine/store';
import type { SessionHead, SessionRecord } from '@footnote/research/records';
import { upgradeHead, upgradeSession } from '../format.ts';
import { isDiskFull, type Sql, type Value } from './database.ts';
import { hasWords, writeFacets } from './facets.ts';
import { asList, type Condition, commonConditions, IN_LIST, page, where } from './where.ts';

// `head` and `trail` are the record, as JSON. Lists never read the trail, which is most of it.
// `lower_text` is what format 1 searched, and is searched still where a session has no facets yet.
export const sessionsSchema = `
  CREATE TABLE IF NOT EXISTS sessions (
    id TEXT PRIMARY KEY, batch_id TEXT, source TEXT NOT NULL, lower_text TEXT NOT NULL,
    state TEXT NOT NULL, step INTEGER NOT NULL, webhook_due_at TEXT, head TEXT NOT NULL, trail TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS sessions_by_batch ON sessions (batch_id, id);
  CREATE INDEX IF NOT EXISTS sessions_by_batch_state ON sessions (batch_id, state, id);
  CREATE INDEX IF NOT EXISTS sessions_by_state ON sessions (state, id);
  CREATE INDEX IF NOT EXISTS sessions_with_webhook ON sessions (id) WHERE webhook_due_at IS NOT NULL;
  CREATE INDEX IF NOT EXISTS sessions_by_parent ON sessions (json_extract(head, '$.parentId')) WHERE batch_id IS NULL`;

const FOLLOWS_UP = `id IN (SELECT id FROM sessions INDEXED BY sessions_by_parent
  WHERE batch_id IS NULL AND json_extract(head, '$.parentId') ${IN_LIST})`;

const REPLACE =
  'UPDATE sessions SET state = ?, step = ?, webhook_due_at = ?, head = ?, trail = ? WHERE id = ? AND step = ?';
const REPLACE_HEAD = 'UPDATE sessions SET state = ?, step = ?, webhook_due_at = ?, head = ? WHERE id = ? AND step = ?';
const ASKED = 'coalesce((SELECT asked FROM facets WHERE facets.id = sessions.id), lower_text)';
const MARK = `json_object(${markFields.map((field) => `'${field}', head -> '${field}'`).join(', ')})`;

function headColumns(head: SessionHead): Value[] {
  return [storedState(head), head.step, head.webhookDueAt, JSON.stringify(head)];
}

function changingColumns({ iterations, work, draft, pageDigests, ...head }: SessionRecord): Value[] {
  return [...headColumns(head), JSON.stringify({ iterations, work, draft, pageDigests })];
}

function recordOf([, head, trail]: [string, string, string]): SessionRecord {
  return upgradeSession(Object.assign(JSON.parse(head), JSON.parse(trail)));
}

function conditionsOf(filter: SessionFilter, paging?: Paging): Condition[] {
  return [
    [`id ${IN_LIST}`, asList(filter.ids)],
    [FOLLOWS_UP, asList(filter.parentIds)],
    ['batch_id IS ?', filter.batchId],
    ['step = ?', filter.step],
    hasWords(ASKED, filter.text),
    ...commonConditions(filter, paging),
  ];
}

/** `json_set` of each entry, with its values. Undefined ones are left as they are. */
function setting(column: string, entries: object): { clause: string; values: Value[] } {
  const given = Object.entries(entries).filter(([, value]) => value !== undefined);
  return {
    clause: `json_set(${column}${', ?, json(?)'.repeat(given.length)})`,
    values: given.flatMap(([key, value]) => [`$.${key}`, JSON.stringify(value)]),
  };
}

export function sqliteSessions(sql: Sql): SessionStore {
  function select<Row extends [string, ...Value[]]>(columns: string, filter: SessionFilter, paging: Paging): Row[] {
    // A query for each state, merged: `state IN (…)` would sort every match to return one page.
    const parts = (filter.states ?? [undefined]).map((state) =>
      where([...conditionsOf(filter, paging), [filter.ids ? '+state = ?' : 'state = ?', state]]),
    );
    const union = parts.map((part) => `SELECT id, ${columns} FROM sessions WHERE ${part.clause}`).join(' UNION ALL ');
    const order = page(paging);
    return sql.all<Row>(`${union} ${order.clause}`, [...parts.flatMap((part) => part.values), ...order.values]);
  }

  function write(session: SessionHead, statement: string, values: Value[]): boolean {
    const isWritten = sql.run(statement, values) === 1;
    if (isWritten) writeFacets(sql, session);
    return isWritten;
  }

  // Steps that end together share one transaction, and so one wait for the disk.
  const replaceTogether = coalesce((writes: { session: SessionRecord; step: number }[]) =>
    sql.transaction(() =>
      writes.filter(({ session, step }) => {
        const values = [...changingColumns(session), session.id, step];
        // No step but the last changes what a session is found by.
        return session.status === 'running' ? sql.run(REPLACE, values) === 1 : write(session, REPLACE, values);
      }),
    ),
  );

  /** The log of a deletion is as large as what it deletes, so on a full disk it is done in parts. */
  function deleteAll(ids: string[]): void {
    try {
      sql.run(`DELETE FROM sessions WHERE id ${IN_LIST}`, [JSON.stringify(ids)]);
    } catch (error) {
      if (!isDiskFull(error) || ids.length < 2) throw error;
      sql.checkpoint();
      deleteAll(ids.slice(0, ids.length / 2));
      deleteAll(ids.slice(ids.length / 2));
    }
    sql.checkpoint();
  }

  return {
    async insert(sessions) {
      const insert = 'INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING';
      return sql.transaction(() =>
        sessions.every((session) => {
          const { id, batchId, source } = session;
          return write(session, insert, [id, batchId, source, '', ...changingColumns(session)]);
        }),
      );
    },
    async get(id) {
      const [row] = sql.all<[string, string, string]>('SELECT id, head, trail FROM sessions WHERE id = ?', [id]);
      return row ? recordOf(row) : null;
    },
    async replace(session, step) {
      const replacement = { session, step };
      return (await replaceTogether(replacement)).includes(replacement);
    },
    replaceHeads: async (heads) =>
      sql.transaction(
        () => heads.filter((head) => write(head, REPLACE_HEAD, [...headColumns(head), head.id, head.step - 1])).length,
      ),
    async patch(filter, { iterations, work, draft, pageDigests, ...changes }) {
      const head = setting("json_set(head, '$.step', step + 1)", { ...changes, updatedAt: new Date().toISOString() });
      const trail = setting('trail', { iterations, work, draft, pageDigests });
      const match = where([...conditionsOf(filter), [`+state ${IN_LIST}`, asList(filter.states)]]);
      const { status = null, webhookDueAt } = changes;
      return sql.run(
        `UPDATE sessions SET step = step + 1, state = coalesce(iif(?, head ->> 'outcome', NULL), ?, state),
          webhook_due_at = iif(?, ?, webhook_due_at),
          head = ${head.clause}, trail = ${trail.clause} WHERE ${match.clause}`,
        [
          Number(stoppedStates.some((state) => state === status)),
          status,
          Number(webhookDueAt !== undefined),
          webhookDueAt ?? null,
          ...head.values,
          ...trail.values,
          ...match.values,
        ],
      );
    },
    records: async (filter, paging) => select<[string, string, string]>('head, trail', filter, paging).map(recordOf),
    heads: async (filter, paging) =>
      select<[string, string]>('head', filter, paging).map(([, head]): SessionHead => upgradeHead(JSON.parse(head))),
    marks: async (filter, paging) => select<[string, string]>(MARK, filter, paging).map(([, mark]) => JSON.parse(mark)),
    async count(batch) {
      const query = 'SELECT state, count(*) FROM sessions WHERE batch_id = ? GROUP BY state';
      return { ...zeroCounts(), ...Object.fromEntries(sql.all<[State, number]>(query, [batch.id])) };
    },
    delete: async (ids) => deleteAll(ids),
  };
}
