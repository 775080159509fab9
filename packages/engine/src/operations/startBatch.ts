import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { BatchOptionsRequest, ResearchOptions, Row, Table } from '@footnote/contract';
import { Failure } from '@footnote/contract';
import { questionMaker, siteColumnOf } from '@footnote/contract/input';
import type { BatchRecord, SessionRecord } from '@footnote/research/records';
import { defaultOptions, firstStage, newSession, untouchedBatch } from '@footnote/research/records';
import { pausing, purgeBatch } from '../lifecycle/batchChanges.ts';
import { isUnaskable } from '../lifecycle/facets.ts';
import { fingerprintOf, newId, rowId } from '../lifecycle/ids.ts';
import { whenRowsAreFree } from '../lifecycle/rowsLock.ts';
import { resumeBatch } from './batches.ts';
import type { Engine } from './engine.ts';
import { findBatch } from './lookUp.ts';
import { optionsOf, requireWebFor } from './options.ts';

const ROWS_A_WRITE = 1_000;
/** Long enough for another request to store the largest batch. */
const AGREEMENT_MS = 60_000;

export interface BatchInput extends BatchOptionsRequest {
  table: Table;
}

export interface BatchDraft {
  batch: BatchRecord;
  resume: boolean;
  /** Its rows, a write's worth at a time, for the id that it is stored under. */
  sessionsOf(batch: BatchRecord): Iterable<SessionRecord[]> | AsyncIterable<SessionRecord[]>;
}

/** A batch of format 1 may lack these options. The same command must still find it by its fingerprint. */
function withoutAbsent(options: ResearchOptions): object {
  const { urls, search, since, effort } = defaultOptions;
  const absent = new Map(Object.entries({ urls, search, since, effort }));
  return Object.fromEntries(
    Object.entries(options).filter(([name, value]) => !isDeepStrictEqual(absent.get(name), value)),
  );
}

/** Checks a request, and gives the batch that it asks for. Nothing is stored. */
export async function draftBatch(engine: Engine, input: BatchInput, defaults = defaultOptions): Promise<BatchDraft> {
  const { table, template = null, subject, webhookUrl = null, resume = false } = input;
  const { columns, rows } = table;
  const options = optionsOf(input, defaults);
  requireWebFor(engine, options, input.siteColumn);
  const questionOf = questionMaker(columns, input);
  const siteColumn = input.siteColumn ? siteColumnOf(columns, input.siteColumn).name : null;
  if (webhookUrl) await engine.webhooks.check(webhookUrl);
  const asked = { columns, template, options, source: engine.sourceName, webhookUrl };
  const batch: BatchRecord = {
    ...untouchedBatch,
    ...asked,
    siteColumn,
    model: await engine.modelName(),
    id: newId(),
    name:
      input.name ||
      rows
        .slice(0, 1)
        .map((row) => questionOf(row).query.slice(0, 255))
        .join(),
    total: rows.length,
    createdAt: new Date().toISOString(),
    fingerprint: fingerprintOf([
      { ...asked, options: withoutAbsent(options), ...(siteColumn && { siteColumn }) },
      subject,
      ...rows,
    ]),
  };
  function* sessionsOf(stored: BatchRecord): Generator<SessionRecord[]> {
    const sessionOf = sessionMaker(stored, questionOf);
    for (let start = 0; start < rows.length; start += ROWS_A_WRITE)
      yield rows.slice(start, start + ROWS_A_WRITE).map(sessionOf);
  }
  return { batch, resume, sessionsOf };
}

function sessionMaker(batch: BatchRecord, questionOf: ReturnType<typeof questionMaker>): (row: Row) => SessionRecord {
  const { id: batchId, options, source, model, createdAt } = batch;
  // Copying a finished object is many times faster than filling in defaults for each of 100,000 rows.
  const blank = structuredClone(newSession({ id: batchId, query: '', ...options, batchId, source, model, createdAt }));
  return (row) => {
    const { query, subject, urls, flag } = questionOf(row);
    const stage = firstStage({ report: options.report, urls });
    const session = { ...blank, id: rowId(batchId, row.index), query, subject, urls, row, stage };
    return flag
      ? { ...session, status: 'failed', errors: [{ stage: 'input', ...flag }], completedAt: createdAt }
      : session;
  };
}

/** The batch opens only once it has all of its rows. */
async function write(engine: Engine, draft: BatchDraft): Promise<void> {
  const { batches, sessions } = engine.store;
  const { batch } = draft;
  const interrupted = new Failure(
    'transient',
    'store_interrupted',
    'Storing the batch was interrupted. Send it again.',
  );
  if (!(await batches.insert(batch))) throw interrupted;
  // Two writes at a time: one is being made ready while the store takes the other.
  let storing = Promise.resolve(true);
  let unaskable = 0;
  try {
    for await (const part of draft.sessionsOf(batch)) {
      unaskable += part.filter(isUnaskable).length;
      const before = storing;
      storing = sessions.insert(part);
      // It is awaited in the next turn, and may fail before that.
      storing.catch(() => {});
      if (!(await before)) throw interrupted;
      await setImmediate();
    }
    if (!(await storing)) throw interrupted;
  } finally {
    await storing.catch(() => {});
  }

  const pausedReason = await engine.modelObjection(batch);
  const opened: BatchRecord = {
    ...batch,
    phase: 'open',
    unaskable,
    ...(pausedReason && pausing(batch, pausedReason)),
    version: 1,
  };
  await engine.adopt(batch.id);
  if (!(await batches.replace(opened, batch.version))) throw interrupted;
}

/** Two requests with one id store one batch: the second waits for the first, or clears up after it if it died. */
async function storeOnce(engine: Engine, draft: BatchDraft, id: string): Promise<BatchRecord> {
  const { store } = engine;
  await whenRowsAreFree(store, id, async () => {
    await purgeBatch(store, id);
    await ((await store.batches.get(id))
      ? engine.adopt(id)
      : write(engine, { ...draft, batch: { ...draft.batch, id } }));
  });
  engine.wakeDispatcher();
  return findBatch(store, id);
}

export async function startBatch(engine: Engine, draft: BatchDraft, id = draft.batch.id): Promise<BatchRecord> {
  if (!draft.resume) return storeOnce(engine, draft, id);
  const { claims, batches } = engine.store;
  const { fingerprint } = draft.batch;
  // Commands that start at the same moment agree on one id.
  const agreedId = await claims.claim(`start:${fingerprint}`, id, AGREEMENT_MS);
  try {
    const open = await batches.list({ phases: ['open'], fingerprint }, { limit: 10, newestFirst: true });
    const unfinished = open.find((batch) => batch.status !== 'cancelled');
    if (!unfinished) return await storeOnce(engine, draft, agreedId);
    await resumeBatch(engine, unfinished.id);
    return await findBatch(engine.store, unfinished.id);
  } finally {
    await claims.release(`start:${fingerprint}`, agreedId);
  }
}
