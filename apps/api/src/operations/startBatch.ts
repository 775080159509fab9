import { setImmediate } from 'node:timers/promises';
import { Failure } from '@footnote/research/failure';
import { questionMaker } from '@footnote/research/input/template';
import { purgeBatch } from '@footnote/research/lifecycle/batchChanges';
import { newId, rowId } from '@footnote/research/lifecycle/ids';
import { whenRowsAreFree } from '@footnote/research/lifecycle/rowsLock';
import { newSession } from '@footnote/research/newSession';
import type { BatchRecord, SessionRecord } from '@footnote/research/records';
import type { Row } from '@footnote/research/table';
import type { Runtime } from '@footnote/runtime/createRuntime';
import { fingerprintOf } from '../http/idempotency.ts';
import { resumeBatch } from './batches.ts';
import type { BatchInput } from './batchInput.ts';
import { findBatch } from './lookUp.ts';
import { optionsOf } from './options.ts';

const ROWS_A_WRITE = 1_000;
/** Long enough for another request to store the largest batch. */
const AGREEMENT_MS = 60_000;

export interface BatchDraft {
  batch: BatchRecord;
  rows: Row[];
  resume: boolean;
  questionOf: ReturnType<typeof questionMaker>;
}

/** Checks a request, and gives the batch that it asks for. Nothing is stored. */
export async function draftBatch(runtime: Runtime, input: BatchInput): Promise<BatchDraft> {
  const { table, template = null, subject, webhookUrl = null, resume = false } = input;
  const { columns, rows } = table;
  const options = optionsOf(input);
  const questionOf = questionMaker(columns, input);
  if (webhookUrl) await runtime.webhooks.check(webhookUrl);
  const asked = { columns, template, options, source: runtime.sourceName, webhookUrl };
  const batch: BatchRecord = {
    ...asked,
    id: newId(),
    name:
      input.name ||
      rows
        .slice(0, 1)
        .map((row) => questionOf(row).query.slice(0, 255))
        .join(),
    status: 'running',
    pausedReason: null,
    total: rows.length,
    createdAt: new Date().toISOString(),
    completedAt: null,
    version: 0,
    phase: 'staging',
    finalCounts: null,
    fingerprint: fingerprintOf([asked, subject, ...rows]),
    webhookDueAt: null,
    webhookAttempts: 0,
  };
  return { batch, rows, resume, questionOf };
}

function sessionMaker({ batch, questionOf }: BatchDraft): (row: Row) => SessionRecord {
  const { id: batchId, options, source, createdAt } = batch;
  // Copying a finished object is many times faster than filling in defaults for each of 100,000 rows.
  const blank = structuredClone(newSession({ id: batchId, query: '', ...options, batchId, source, createdAt }));
  return (row) => {
    const { query, subject, flag } = questionOf(row);
    const session = { ...blank, id: rowId(batchId, row.index), query, subject, row };
    return flag
      ? { ...session, status: 'failed', errors: [{ stage: 'input', ...flag }], completedAt: createdAt }
      : session;
  };
}

/** The batch opens only once it has all of its rows. */
async function write(runtime: Runtime, draft: BatchDraft): Promise<void> {
  const { batches, sessions } = runtime.store;
  const { batch, rows } = draft;
  const sessionOf = sessionMaker(draft);
  const interrupted = new Failure(
    'transient',
    'store_interrupted',
    'Storing the batch was interrupted. Send it again.',
  );
  if (!(await batches.insert(batch))) throw interrupted;
  // Two writes at a time: one is being made ready while the store takes the other.
  for (let start = 0; start < rows.length; start += 2 * ROWS_A_WRITE) {
    const parts = [start, start + ROWS_A_WRITE].map((from) => rows.slice(from, from + ROWS_A_WRITE));
    const inserts = parts.filter((part) => part.length > 0).map((part) => sessions.insert(part.map(sessionOf)));
    if ((await Promise.all(inserts)).includes(false)) throw interrupted;
    await setImmediate();
  }

  const pausedReason = await runtime.modelObjection();
  const opened: BatchRecord = {
    ...batch,
    phase: 'open',
    status: pausedReason ? 'paused' : 'running',
    pausedReason,
    version: 1,
  };
  await runtime.adopt(batch.id);
  if (!(await batches.replace(opened, batch.version))) throw interrupted;
}

/** Two requests with one id store one batch: the second waits for the first, or clears up after it if it died. */
async function storeOnce(runtime: Runtime, draft: BatchDraft, id: string): Promise<BatchRecord> {
  const { store } = runtime;
  await whenRowsAreFree(store, id, async () => {
    await purgeBatch(store, id);
    await ((await store.batches.get(id))
      ? runtime.adopt(id)
      : write(runtime, { ...draft, batch: { ...draft.batch, id } }));
  });
  runtime.wakeDispatcher();
  return findBatch(store, id);
}

export async function startBatch(runtime: Runtime, draft: BatchDraft, id = draft.batch.id): Promise<BatchRecord> {
  if (!draft.resume) return storeOnce(runtime, draft, id);
  const { claims, batches } = runtime.store;
  const { fingerprint } = draft.batch;
  // Commands that start at the same moment agree on one id.
  const agreedId = await claims.claim(`start:${fingerprint}`, id, AGREEMENT_MS);
  try {
    const open = await batches.list({ phases: ['open'], fingerprint }, { limit: 10, newestFirst: true });
    const unfinished = open.find((batch) => batch.status !== 'cancelled');
    if (!unfinished) return await storeOnce(runtime, draft, agreedId);
    await resumeBatch(runtime, unfinished.id);
    return await findBatch(runtime.store, unfinished.id);
  } finally {
    await claims.release(`start:${fingerprint}`, agreedId);
  }
}
