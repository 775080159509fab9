import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { BatchSummary, ExportFormat, ResultsQuery, SessionBrief, Usage } from '@footnote/contract';
import { Refusal } from '@footnote/contract';
import { batchView, briefView, sessionView } from '@footnote/engine';
import { changesOf } from '@footnote/engine/operations';
import type { Paging, SessionFilter, Store } from '@footnote/engine/store';
import { pages } from '@footnote/engine/store';
import type { BatchRecord } from '@footnote/research/records';
import type { Response } from 'express';
import type { z } from 'zod';

export const MEDIA_TYPES: Record<ExportFormat, string> = {
  jsonl: 'application/x-ndjson',
  csv: 'text/csv',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
};

async function* rowsOf<Row extends { id: string }>(
  batch: BatchRecord,
  list: (filter: SessionFilter, paging: Paging) => Promise<Row[]>,
): AsyncGenerator<Row> {
  let count = 0;
  for await (const page of pages(200, (paging) => list({ batchId: batch.id }, paging))) {
    count += page.length;
    yield* page;
  }
  if (count < batch.total) throw new Refusal('not_found', `Batch ${batch.id} was deleted while it was being read.`);
}

/** The rows as users see them, corrections included. */
async function* briefsOf(store: Store, batch: BatchRecord): AsyncGenerator<SessionBrief> {
  for await (const head of rowsOf(batch, store.sessions.heads)) yield briefView(head);
}

/** Sends every row as a download. */
export async function sendResults(
  store: Store,
  batch: BatchRecord,
  { format = 'jsonl', valuesOnly }: z.infer<typeof ResultsQuery>,
  response: Response,
): Promise<void> {
  if (valuesOnly && format === 'jsonl') {
    throw new Refusal(
      'invalid',
      'valuesOnly is for tables: add format=csv or format=xlsx. JSON Lines has whole sessions.',
    );
  }
  response.attachment(`${fileStem(batch)}-results.${format}`).type(MEDIA_TYPES[format]);
  await exportBatch(store, batch, format, response, valuesOnly);
}

/** The input file's name without its ending, and without what no file's name may hold. A batch of no file has its id. */
function fileStem({ id, name }: BatchRecord): string {
  return /^(.+)\.\w{3,5}$/.exec(name.replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}/\\:*?"<>|]/gu, '_'))?.[1] ?? id;
}

async function exportBatch(
  store: Store,
  batch: BatchRecord,
  format: ExportFormat,
  out: Writable,
  valuesOnly?: boolean,
): Promise<void> {
  if (format !== 'jsonl') {
    const { writeResults } = await import('@footnote/runtime/tables');
    const changes = batch.previousId ? changesOf(store, batch) : undefined;
    return writeResults(format, batch, () => briefsOf(store, batch), out, { valuesOnly, changes });
  }
  await pipeline(async function* () {
    for await (const record of rowsOf(batch, store.sessions.records)) yield `${JSON.stringify(sessionView(record))}\n`;
  }, out);
}

function countIn<Entry extends { rows: number }>(tally: Map<string, Entry>, key: string, first: Entry): void {
  const entry = tally.get(key) ?? first;
  entry.rows++;
  tally.set(key, entry);
}

export async function summariseBatch(store: Store, batch: BatchRecord): Promise<BatchSummary> {
  const usage: Usage = { modelCalls: 0, promptTokens: 0, outputTokens: 0, searches: 0, pages: 0 };
  const fields = (batch.options.fieldSpecs ?? []).map(({ name }) => ({ name, filled: 0 }));
  const failures = new Map<string, BatchSummary['failures'][number]>();
  const fallbacks = new Map<string, BatchSummary['searchFallbacks'][number]>();
  let quotedRows = 0;

  for await (const row of briefsOf(store, batch)) {
    for (const key of Object.keys(usage) as (keyof Usage)[]) usage[key] += row.usage[key];
    for (const field of fields) if ((row.fields?.[field.name]?.value ?? null) !== null) field.filled++;
    for (const provider of row.searchFallbacks) countIn(fallbacks, provider, { provider, rows: 0 });
    const cause = row.status === 'failed' ? row.errors.at(-1) : undefined;
    if (cause) countIn(failures, cause.code, { code: cause.code, example: cause.message, rows: 0 });
    if (row.answerMode === 'quotes') quotedRows++;
  }

  const commonestFirst = <Entry extends { rows: number }>(tally: Map<string, Entry>) =>
    [...tally.values()].sort((a, b) => b.rows - a.rows);
  const endedAt = batch.completedAt ? Date.parse(batch.completedAt) : Date.now();
  return {
    batch: await batchView(store, batch),
    fields,
    failures: commonestFirst(failures),
    searchFallbacks: commonestFirst(fallbacks),
    quotedRows,
    usage,
    seconds: (endedAt - Date.parse(batch.createdAt)) / 1000,
  };
}
