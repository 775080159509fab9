import { setImmediate } from 'node:timers/promises';
import type { BatchChanges, Change, ChangesQuery, RerunRequest } from '@footnote/contract';
import { Refusal } from '@footnote/contract';
import { changesIn, heldOutcome, quotedCells } from '@footnote/research';
import type { BatchRecord, SessionHead, SessionRecord } from '@footnote/research/records';
import { newSession, untouchedBatch } from '@footnote/research/records';
import { isUnaskable, rowTags } from '../lifecycle/facets.ts';
import { fingerprintOf, newId, rowId } from '../lifecycle/ids.ts';
import { redoing } from '../lifecycle/redos.ts';
import type { Store } from '../store.ts';
import { pages, sumOf } from '../store.ts';
import { modelForRedo, requireEnded } from './batches.ts';
import type { Engine } from './engine.ts';
import { findBatch } from './lookUp.ts';
import { requireSource } from './options.ts';
import { headsInOrder, requireRerun } from './rows.ts';
import type { BatchDraft } from './startBatch.ts';

const ROWS_A_READ = 500;
const DEFAULT_ROWS = 100;
const CHANGED = { tags: [[rowTags.changed]] };

function deletedMeanwhile(id: string): Refusal {
  return new Refusal('not_found', `Batch ${id} was deleted while it was being read.`);
}

/** The same question, with its corrections, and the earlier result to show until there is a fresh one. */
function rowAgain(
  earlier: SessionHead,
  { id: batchId, options, source, model, createdAt }: BatchRecord,
): SessionRecord {
  const { query, subject, urls, row, corrections } = earlier;
  const outcome = heldOutcome(earlier);
  const session = newSession({
    ...options,
    ...{ query, subject, urls, row, corrections, batchId, source, model, createdAt },
    id: rowId(batchId, row?.index ?? 0),
    ...(earlier.beganWithoutFields && { beganWithoutFields: true }),
    cacheNotBefore: createdAt,
    previous: { id: earlier.id, outcome, cells: quotedCells(earlier) },
  });
  if (isUnaskable(earlier)) return { ...session, status: 'failed', errors: earlier.errors, completedAt: createdAt };
  if (outcome === null) return session;
  const { answerMode, shortAnswer, finalAnswer, fields, citations, totalSources, errors, revision } = earlier;
  const result = { answerMode, shortAnswer, finalAnswer, fields, citations, totalSources, errors, revision };
  return { ...session, ...result, ...redoing(session, 'rerun', model), cacheNotBefore: createdAt };
}

/** Checks a request, and gives the rerun that it asks for. Nothing is stored. */
export async function draftRerun(engine: Engine, id: string, request: RerunRequest): Promise<BatchDraft> {
  const { store } = engine;
  const previous = await findBatch(store, id);
  requireSource(engine, previous);
  requireEnded(previous, 'run it again');
  const { name, webhookUrl = previous.webhookUrl, resume = false } = request;
  if (webhookUrl) await engine.webhooks.check(webhookUrl);
  const { total, columns, template, siteColumn, options, source } = previous;
  const batch: BatchRecord = {
    ...untouchedBatch,
    ...{ total, columns, template, siteColumn, options, source, webhookUrl },
    id: newId(),
    name: name || previous.name,
    model: await modelForRedo(engine, previous),
    previousId: id,
    hasRedos: true,
    createdAt: new Date().toISOString(),
    fingerprint: fingerprintOf(['rerun', id, options.fieldSpecs, webhookUrl]),
  };
  async function* sessionsOf(stored: BatchRecord): AsyncGenerator<SessionRecord[]> {
    let count = 0;
    for await (const page of pages(ROWS_A_READ, (paging) => store.sessions.heads({ batchId: id }, paging))) {
      count += page.length;
      yield page.map((row) => rowAgain(row, stored));
    }
    if (count < total) throw deletedMeanwhile(id);
  }
  return { batch, resume, sessionsOf };
}

/** The changes of a rerun so far, in the order of its rows. Another batch has none. */
export async function* changesOf(store: Store, batch: BatchRecord): AsyncGenerator<Change> {
  const ids = batch.previousId ? await store.rows.choose(batch, CHANGED, { offset: 0, limit: batch.total }) : [];
  for (let start = 0; start < ids.length; start += ROWS_A_READ) {
    const part = ids.slice(start, start + ROWS_A_READ);
    const rows = await headsInOrder(store, part);
    if (rows.length < part.length) throw deletedMeanwhile(batch.id);
    yield* rows.flatMap(changesIn);
    await setImmediate();
  }
}

/** Refuses a batch whose changes are not all known yet, so that part of a diff is never taken for the whole. */
export function wholeDiff(store: Store, batch: BatchRecord): AsyncGenerator<Change> {
  requireRerun(batch);
  requireEnded(batch, 'compare it');
  return changesOf(store, batch);
}

export async function findChanges(store: Store, batch: BatchRecord, query: ChangesQuery): Promise<BatchChanges> {
  requireRerun(batch);
  const { offset = 0, limit = DEFAULT_ROWS } = query;
  const changedRows = sumOf(await store.rows.count(batch, CHANGED));
  const rows = await headsInOrder(store, await store.rows.choose(batch, CHANGED, { offset, limit }));
  return {
    items: rows.flatMap(changesIn),
    changedRows,
    nextOffset: offset + limit < changedRows ? offset + limit : null,
  };
}
