import { searchText } from '@footnote/engine';
import type { BatchStore } from '@footnote/engine/store';
import type { BatchRecord } from '@footnote/research/records';
import { upgradeBatch } from '../format.ts';
import type { Sql, Value } from './database.ts';
import { hasWords } from './facets.ts';
import { asList, commonConditions, IN_LIST, page, where } from './where.ts';

export const batchesSchema = `
  CREATE TABLE IF NOT EXISTS batches (
    id TEXT PRIMARY KEY, source TEXT NOT NULL, lower_text TEXT NOT NULL, fingerprint TEXT NOT NULL,
    phase TEXT NOT NULL, status TEXT NOT NULL, version INTEGER NOT NULL, webhook_due_at TEXT, head TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS batches_by_phase ON batches (phase, id);
  CREATE INDEX IF NOT EXISTS batches_with_webhook ON batches (id) WHERE webhook_due_at IS NOT NULL`;

function changingColumns(batch: BatchRecord): Value[] {
  return [batch.phase, batch.status, batch.version, batch.webhookDueAt, JSON.stringify(batch)];
}

/** Format 1 kept the accents in `lower_text`. */
export function refoldNames(sql: Sql): void {
  const accented = "SELECT id, lower_text FROM batches WHERE lower_text GLOB '*[^ -~]*'";
  for (const [id, name] of sql.all<[string, string]>(accented))
    sql.run('UPDATE batches SET lower_text = ? WHERE id = ?', [searchText(name), id]);
}

export function sqliteBatches(sql: Sql): BatchStore {
  function select(query: string, values: Value[]): BatchRecord[] {
    return sql
      .all<[string]>(`SELECT head FROM batches WHERE ${query}`, values)
      .map(([head]) => upgradeBatch(JSON.parse(head)));
  }

  return {
    async insert(batch) {
      const values = [batch.id, batch.source, searchText(batch.name), batch.fingerprint, ...changingColumns(batch)];
      return sql.run('INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING', values) === 1;
    },
    get: async (id) => select('id = ?', [id])[0] ?? null,
    async replace(batch, version) {
      const update =
        'UPDATE batches SET phase = ?, status = ?, version = ?, webhook_due_at = ?, head = ? WHERE id = ? AND version = ?';
      return sql.run(update, [...changingColumns(batch), batch.id, version]) === 1;
    },
    async list(filter, paging) {
      // Nearly all batches are settled, so the phase index helps only when those are left out.
      const phase = filter.phases.includes('settled') ? '+phase' : 'phase';
      const match = where([
        [`${phase} ${IN_LIST}`, asList(filter.phases)],
        ['status = ?', filter.status],
        ['fingerprint = ?', filter.fingerprint],
        hasWords('lower_text', filter.text),
        ...commonConditions(filter, paging),
      ]);
      const order = page(paging);
      return select(`${match.clause} ${order.clause}`, [...match.values, ...order.values]);
    },
    async delete(id) {
      sql.run('DELETE FROM batches WHERE id = ?', [id]);
      sql.checkpoint();
    },
  };
}
