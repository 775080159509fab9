import { type ListRequest, listColumns, Refusal } from '@footnote/contract';
import { defaultOptions, type SessionRecord, WEB_SOURCE } from '@footnote/research/records';
import type { Engine } from './engine.ts';
import { draftSession } from './sessions.ts';
import { draftBatch, startBatch } from './startBatch.ts';

const DEFAULTS = { limit: 25, searches: 5 };

/** Checks a request, and gives the session that will find its list. Nothing is stored. */
export async function draftList(engine: Engine, request: ListRequest): Promise<SessionRecord> {
  const { description: query, limit = DEFAULTS.limit, maxIterations = DEFAULTS.searches, ...options } = request;
  const session = await draftSession(engine, { ...options, query, maxIterations });
  if (session.model === null) {
    throw new Refusal(
      'conflict',
      'Finding a list needs a language model, and none is set up. Start Ollama, or name a hosted model.',
    );
  }
  return { ...session, list: { limit, items: [], ranOut: false, batchId: null } };
}

/** Starts the batch that researches a complete list's fields. Its id follows from the list's, so it is started once. */
export async function researchList(engine: Engine, session: SessionRecord): Promise<SessionRecord> {
  const { id, query, list, fieldSpecs, source, webhookUrl } = session;
  if (!list || !fieldSpecs || list.items.length === 0) return session;
  const { language, safeSearch, topK, includeDomains, excludeDomains, since, effort, fresh, metadata } = session;
  const table = {
    columns: listColumns.map((name) => ({ name })),
    rows: list.items.map((cells, index) => ({ index, cells })),
  };
  const options = { language, safeSearch, topK, includeDomains, excludeDomains, since, effort, fresh, metadata };
  const template = `{name} (${query.slice(0, 300).replace(/[{}\\]/g, ' ')})`;
  // A site that was found is not one that the user gave, so it may not pass the limits on sites.
  const siteColumn =
    source === WEB_SOURCE && includeDomains.length + excludeDomains.length === 0 ? 'website' : undefined;
  const input = { table, template, siteColumn, name: query.slice(0, 255), webhookUrl };
  const draft = await draftBatch(engine, input, { ...defaultOptions, ...options, fieldSpecs });
  const batch = await startBatch(engine, { ...draft, batch: { ...draft.batch, model: session.model } }, `${id}r`);
  return { ...session, list: { ...list, batchId: batch.id } };
}
