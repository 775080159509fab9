import type { BatchRows, FieldSpec, RetryBatchRequest, RowChoice, RowsQuery, State } from '@footnote/contract';
import { hasEnded, Refusal, statesOf } from '@footnote/contract';
import { counted, foldName, listed, quoted } from '@footnote/contract/input';
import type { BatchRecord, SessionHead, StateCounts } from '@footnote/research/records';
import { countFailedRedos } from '../lifecycle/batchChanges.ts';
import { cellTag, isUnaskable, rowTags, sortKey } from '../lifecycle/facets.ts';
import { rowId } from '../lifecycle/ids.ts';
import { endedStates, stoppedStates } from '../lifecycle/sessionChanges.ts';
import { briefView } from '../lifecycle/views.ts';
import type { RowFilter, RowPaging, Store } from '../store.ts';
import { sumOf } from '../store.ts';

const DEFAULT_ROWS = 100;
const BY_OUTCOME: State[] = [...endedStates, 'running', 'queued'];

/** The batch's field of that name, in any letter case. */
export function findField({ id, options }: BatchRecord, name: string): FieldSpec & { place: number } {
  const specs = options.fieldSpecs ?? [];
  const place = specs.findIndex((spec) => foldName(spec.name) === foldName(name));
  const spec = specs[place];
  if (spec) return { ...spec, place };
  const others = specs.length > 0 ? `The fields are: ${listed(specs.map((each) => each.name))}.` : 'It has no fields.';
  throw new Refusal('invalid', `Batch ${id} has no field ${quoted(name)}. ${others}`);
}

/** The id of a row, given its number from 1. */
export function findRowId({ id, total }: BatchRecord, row: number): string {
  if (Number.isInteger(row) && row >= 1 && row <= total) return rowId(id, row - 1);
  throw new Refusal('invalid', `There is no row ${row}. The rows of batch ${id} are 1 to ${counted(total)}.`);
}

export function requireRerun({ id, previousId }: BatchRecord): void {
  if (previousId) return;
  const fix = 'Run it again, and compare the new batch.';
  throw new Refusal('conflict', `Batch ${id} is not a rerun, so it has no previous batch to compare with. ${fix}`);
}

/** Null for a choice that leaves out no row. */
function filterOf(batch: BatchRecord, { state, field, confidence, cell, changed, q }: RowChoice): RowFilter | null {
  const place = field === undefined ? undefined : findField(batch, field).place;
  if (changed) requireRerun(batch);
  const tags = [
    [...new Set([confidence ?? []].flat())].map((level) => cellTag(level, place)),
    cell ? [cellTag(cell, place)] : [],
    changed ? [rowTags.changed] : [],
  ].filter((anyOf) => anyOf.length > 0);
  const filter = { states: state && [...new Set([state].flat())], tags, text: q?.trim() || undefined };
  return filter.states || filter.text || tags.length > 0 ? filter : null;
}

function among(states: State[], filter: RowFilter): RowFilter {
  return { ...filter, states: states.filter((state) => filter.states?.includes(state) ?? true) };
}

function sortOf(batch: BatchRecord, { sort, field, sortField = field, order }: RowsQuery): RowPaging['sort'] {
  const place = sortField === undefined ? undefined : findField(batch, sortField).place;
  if (sort === 'value' && place === undefined) throw new Refusal('invalid', 'To sort by value, name the field.');
  const key =
    sort === 'question' ? sortKey(sort) : sort === 'value' || sort === 'confidence' ? sortKey(sort, place) : null;
  return { key, descending: order === 'desc' };
}

async function idsInView(store: Store, batch: BatchRecord, query: RowsQuery, counts: StateCounts): Promise<string[]> {
  const { offset = 0, limit = DEFAULT_ROWS } = query;
  const [filter, sort] = [filterOf(batch, query), sortOf(batch, query)];
  if (query.sort === 'outcome') {
    const ids: string[] = [];
    let skipped = offset;
    for (const state of sort?.descending ? BY_OUTCOME.toReversed() : BY_OUTCOME) {
      const paging = { offset: skipped, limit: limit - ids.length };
      if (skipped < counts[state] && paging.limit > 0)
        ids.push(...(await store.rows.choose(batch, { ...filter, states: [state] }, paging)));
      skipped = Math.max(0, skipped - counts[state]);
    }
    return ids;
  }
  if (filter || sort?.key) return store.rows.choose(batch, filter ?? {}, { offset, limit, sort });
  // Without a filter the offset is a row's index, so nothing has to be skipped over.
  const length = Math.max(0, Math.min(limit, batch.total - offset));
  return Array.from({ length }, (_, at) =>
    rowId(batch.id, sort?.descending ? batch.total - 1 - offset - at : offset + at),
  );
}

export async function headsInOrder(store: Store, ids: string[]): Promise<SessionHead[]> {
  const heads = ids.length > 0 ? await store.sessions.heads({ ids }, { limit: ids.length }) : [];
  const byId = new Map(heads.map((head) => [head.id, head]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

async function countRetryable(store: Store, batch: BatchRecord, filter: RowFilter | null, counts: StateCounts) {
  const unaskable = async () => {
    if (counts.failed === 0 || batch.unaskable === 0) return 0;
    if (!filter && batch.unaskable !== null) return Math.min(batch.unaskable, counts.failed);
    const flagged = { ...filter, tags: [[rowTags.unaskable], ...(filter?.tags ?? [])] };
    return sumOf(await store.rows.count(batch, among(['failed'], flagged)));
  };
  if (filter) return sumOf(counts, endedStates) - (await unaskable());
  const failedRedos = batch.finalCounts ? batch.failedRedos : await countFailedRedos(store, batch);
  return sumOf(counts, stoppedStates) + failedRedos - (await unaskable());
}

export async function findRows(store: Store, batch: BatchRecord, query: RowsQuery): Promise<BatchRows> {
  const filter = filterOf(batch, query);
  const counts = filter
    ? await store.rows.count(batch, filter)
    : (batch.finalCounts ?? (await store.sessions.count(batch)));
  return {
    items: (await headsInOrder(store, await idsInView(store, batch, query, counts))).map(briefView),
    total: sumOf(counts),
    retryable: await countRetryable(store, batch, filter, counts),
  };
}

/** The ids of the rows that a retry asks for: those that have ended, less those that can never run. */
export async function rowsToRetry(store: Store, batch: BatchRecord, request: RetryBatchRequest): Promise<string[]> {
  const { rows, include = [] } = request;
  const filter = filterOf(batch, request);
  if (request.field !== undefined && !request.confidence && !request.cell && !filter && !rows)
    throw new Refusal('invalid', 'A field alone chooses no rows. Give a confidence or a kind of cell with it.');
  if (include.length > 0 && (filter || rows))
    throw new Refusal('invalid', 'Give either the outcomes to include or a choice of rows, not both.');
  const numbered = rows && new Set(rows.map((row) => findRowId(batch, row)));
  const choose = (chosen: RowFilter) => store.rows.choose(batch, chosen, { offset: 0, limit: batch.total });

  const found =
    filter || numbered
      ? await choose(among(endedStates, filter ?? {}))
      : [
          ...(await choose({ states: [...stoppedStates, ...new Set(include)] })),
          ...(batch.hasRedos ? await choose({ states: statesOf('completed'), tags: [[rowTags.redo]] }) : []),
        ];
  const unaskable = new Set(batch.unaskable === 0 ? [] : await choose({ tags: [[rowTags.unaskable]] }));
  const ids = [...new Set(found)].filter((id) => !unaskable.has(id) && (numbered?.has(id) ?? true));
  if (numbered && ids.length === 0) await explainNone(store, batch, [...numbered]);
  return ids;
}

/** Refuses a retry that would run none of the rows that it names, with the first one's cause. */
async function explainNone(store: Store, batch: BatchRecord, named: string[]): Promise<void> {
  const [row] = await headsInOrder(store, named.slice(0, 1));
  if (!row?.row) return;
  const fix = batch.status === 'paused' ? 'The batch is paused: resume it to run the row.' : 'Wait for it to end.';
  const cause = isUnaskable(row)
    ? `can never run. ${row.errors.at(-1)?.message}`
    : hasEnded(row)
      ? 'does not meet the other conditions.'
      : `is still ${row.status}, so it cannot be retried. ${fix}`;
  throw new Refusal('conflict', `Row ${row.row.index + 1} ${cause}`);
}
