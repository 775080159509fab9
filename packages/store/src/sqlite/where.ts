import type { Paging, SessionFilter } from '@footnote/engine/store';
import type { Value } from './database.ts';

/** A clause with one placeholder, and its value. It is left out when the value is undefined. */
export type Condition = [clause: string, value: Value | undefined];

export const IN_LIST = 'IN (SELECT value FROM json_each(?))';

export function asList(values: string[] | undefined): string | undefined {
  return values && JSON.stringify(values);
}

export function where(conditions: Condition[]): { clause: string; values: Value[] } {
  const given = conditions.filter((condition): condition is [string, Value] => condition[1] !== undefined);
  return { clause: given.map(([clause]) => clause).join(' AND ') || 'TRUE', values: given.map(([, value]) => value) };
}

/** The conditions that sessions and batches have in common. */
export function commonConditions(
  filter: Pick<SessionFilter, 'source' | 'endedBefore' | 'webhookDueBy'>,
  paging?: Paging,
): Condition[] {
  return [
    ['source = ?', filter.source],
    ["head ->> 'completedAt' < ?", filter.endedBefore],
    ['webhook_due_at <= ?', filter.webhookDueBy],
    [paging?.newestFirst ? 'id < ?' : 'id > ?', paging?.after],
  ];
}

export function page(paging: Paging): { clause: string; values: Value[] } {
  const clause = `ORDER BY id ${paging.newestFirst ? 'DESC' : 'ASC'} LIMIT ? OFFSET ?`;
  return { clause, values: [paging.limit, paging.offset ?? 0] };
}
