import type { SessionRequest } from '@footnote/contract';
import { hasEnded, Refusal } from '@footnote/contract';
import { urlsIn } from '@footnote/contract/input';
import { asShown, followUp } from '@footnote/research';
import type { SessionRecord } from '@footnote/research/records';
import { defaultOptions, newSession } from '@footnote/research/records';
import { newId, unitOf } from '../lifecycle/ids.ts';
import { changeRows, retrying } from '../lifecycle/redos.ts';
import { cancelling, unfinishedStates } from '../lifecycle/sessionChanges.ts';
import { reopenBatch } from './batches.ts';
import type { Engine } from './engine.ts';
import { findSession } from './lookUp.ts';
import { optionsOf, requireSource, requireWebFor } from './options.ts';

async function parentOf(engine: Engine, id: string): Promise<SessionRecord> {
  const parent = asShown(await findSession(engine.store, id));
  requireSource(engine, parent);
  if (parent.status === 'completed') return parent;
  throw new Refusal('conflict', `Session ${id} is ${parent.status}. Only a completed session can be followed up.`);
}

/** Checks a request, and gives the session that it asks for. Nothing is stored. */
export async function draftSession(engine: Engine, request: SessionRequest): Promise<SessionRecord> {
  const { query, parentId = null, webhookUrl = null } = request;
  const parent = parentId === null ? null : await parentOf(engine, parentId);
  if (webhookUrl) await engine.webhooks.check(webhookUrl);
  // A follow-up keeps to the limits that its parent was given.
  const { language, safeSearch, includeDomains, excludeDomains, since, search } = parent ?? defaultOptions;
  const options = optionsOf(request, {
    ...defaultOptions,
    since,
    search,
    language,
    safeSearch,
    includeDomains,
    excludeDomains,
  });
  requireWebFor(engine, options);
  if (!options.search && !parent && options.urls.length + urlsIn(query).length === 0)
    throw new Refusal('invalid', 'Search is off, and no page is named. Give a page to start from.');
  const { sourceName: source, outageWaitMs } = engine;
  const model = await engine.modelName();
  const session = newSession({ id: newId(), query, ...options, source, model, parentId, webhookUrl, outageWaitMs });
  return parent ? followUp(session, parent) : session;
}

export async function startSession(engine: Engine, session: SessionRecord): Promise<SessionRecord> {
  await engine.adopt(session.id);
  if (!(await engine.store.sessions.insert([session]))) return findSession(engine.store, session.id);
  await engine.enqueue(session);
  return session;
}

export async function cancelSession({ store, adopt }: Engine, id: string): Promise<void> {
  const session = await findSession(store, id);
  if (session.webhookUrl) await adopt(id);
  if ((await store.sessions.patch({ ids: [id], states: unfinishedStates }, cancelling(session))) > 0) return;
  const { status } = await findSession(store, id);
  if (status !== 'cancelled')
    throw new Refusal('conflict', `Session ${id} has already ${status}, so there is nothing to cancel.`);
}

export async function retrySession(engine: Engine, id: string): Promise<void> {
  const { store } = engine;
  const session = await findSession(store, id);
  requireSource(engine, session);
  if (session.status === 'completed' && !session.redo) {
    throw new Refusal('conflict', `Session ${id} is completed. To research it afresh, ask again with fresh set.`);
  }
  await engine.adopt(unitOf(session));
  if (!hasEnded(session)) return;
  // A row is admitted here and now: its batch may be paused, or have 100,000 others in line.
  const status = session.batchId === null ? 'queued' : 'running';
  const requeue = ({ model }: { model: string | null }) =>
    changeRows(store, [id], (row) =>
      hasEnded(row) && (row.status !== 'completed' || row.redo) ? { ...retrying(row, model), status } : null,
    );
  await (session.batchId === null ? requeue(session) : reopenBatch(engine, session.batchId, requeue));
  await engine.enqueue(await findSession(store, id));
}
