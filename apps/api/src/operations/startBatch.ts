import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { Failure, Refusal } from '@footnote/research/failure';
import { questionMaker } from '@footnote/research/input/template';
import { claimRows, releaseRows } from '@footnote/research/lifecycle/batchChanges';
import { newId, rowId } from '@footnote/research/lifecycle/ids';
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
/** Long enough for another request to store the largest batch, or for the dispatcher to clear away a dead one's. */
const TWIN_WAIT_MS = 45_000;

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

/** The batch opens only once it has all of its rows. False if its id is taken. */
async function store(runtime: Runtime, draft: BatchDraft): Promise<boolean> {
  const { batches, sessions } = runtime.store;
  const { batch, rows } = draft;
  const sessionOf = sessionMaker(draft);
  const me = crypto.randomUUID();
  if (!(await claimRows(runtime.store, batch.id, me))) return false;
  try {
    if (!(await batches.insert(batch))) return false;
    const interrupted = new Failure('transient', 'store_too_slow', 'Storing the batch was interrupted. Send it again.');
    for (let start = 0; start < rows.length; start += ROWS_A_WRITE) {
      const some = rows.slice(start, start + ROWS_A_WRITE).map(sessionOf);
      const written = await Promise.all([
        claimRows(runtime.store, batch.id, me),
        sessions.insert(some),
        setImmediate(true),
      ]);
      if (written.includes(false)) throw interrupted;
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
    return true;
  } finally {
    await releaseRows(runtime.store, batch.id, me).catch(runtime.observer.error);
    runtime.wakeDispatcher();
  }
}

/** Two requests with one id store one batch: the second waits for the first. */
async function storeOnce(runtime: Runtime, draft: BatchDraft, id: string): Promise<BatchRecord> {
  for (const deadline = Date.now() + TWIN_WAIT_MS; Date.now() < deadline; await sleep(100)) {
    const stored = await runtime.store.batches.get(id);
    if (stored && stored.phase !== 'staging') return runtime.adopt(id).then(() => stored);
    if (!stored && (await store(runtime, { ...draft, batch: { ...draft.batch, id } })))
      return findBatch(runtime.store, id);
  }
  throw new Refusal('conflict', 'The same batch is still being stored by another request. Try again shortly.');
}

export async function startBatch(runtime: Runtime, draft: BatchDraft, id = draft.batch.id): Promise<BatchRecord> {
  if (!draft.resume) return storeOnce(runtime, draft, id);
  const { claims, batches } = runtime.store;
  const { fingerprint } = draft.batch;
  // Commands that start at the same moment agree on one id.
  const agreedId = await claims.claim(`start:${fingerprint}`, id, TWIN_WAIT_MS);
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
