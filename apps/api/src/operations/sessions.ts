import { Refusal } from '@footnote/research/failure';
import { newId, unitOf } from '@footnote/research/lifecycle/ids';
import { cancelling, requeueing, stoppedStates, unfinishedStates } from '@footnote/research/lifecycle/sessionChanges';
import { defaultOptions, newSession } from '@footnote/research/newSession';
import type { SessionRecord } from '@footnote/research/records';
import type { SessionRequest } from '@footnote/research/requests';
import { followUp } from '@footnote/research/stages/followUp';
import { hasEnded } from '@footnote/research/state';
import type { Runtime } from '@footnote/runtime/createRuntime';
import { reopenBatch } from './batches.ts';
import { findSession } from './lookUp.ts';
import { optionsOf, requireSource } from './options.ts';

async function parentOf(runtime: Runtime, id: string): Promise<SessionRecord> {
  const parent = await findSession(runtime.store, id);
  requireSource(runtime, parent);
  if (parent.status === 'completed') return parent;
  throw new Refusal('conflict', `Session ${id} is ${parent.status}. Only a completed session can be followed up.`);
}

/** Checks a request, and gives the session that it asks for. Nothing is stored. */
export async function draftSession(runtime: Runtime, request: SessionRequest): Promise<SessionRecord> {
  const { query, parentId = null, webhookUrl = null } = request;
  const parent = parentId === null ? null : await parentOf(runtime, parentId);
  if (webhookUrl) await runtime.webhooks.check(webhookUrl);
  // A follow-up keeps to the limits that its parent was given.
  const { language, safeSearch, includeDomains, excludeDomains } = parent ?? defaultOptions;
  const options = optionsOf(request, { ...defaultOptions, language, safeSearch, includeDomains, excludeDomains });
  const { sourceName: source, outageWaitMs } = runtime;
  const session = newSession({ id: newId(), query, ...options, source, parentId, webhookUrl, outageWaitMs });
  return parent ? followUp(session, parent) : session;
}

export async function startSession(runtime: Runtime, session: SessionRecord): Promise<SessionRecord> {
  await runtime.adopt(session.id);
  if (!(await runtime.store.sessions.insert([session]))) return findSession(runtime.store, session.id);
  await runtime.enqueue(session);
  return session;
}

export async function cancelSession({ store, adopt }: Runtime, id: string): Promise<void> {
  const session = await findSession(store, id);
  if (session.webhookUrl) await adopt(id);
  if ((await store.sessions.patch({ ids: [id], states: unfinishedStates }, cancelling(session))) > 0) return;
  const { status } = await findSession(store, id);
  if (status !== 'cancelled')
    throw new Refusal('conflict', `Session ${id} has already ${status}, so there is nothing to cancel.`);
}

export async function retrySession(runtime: Runtime, id: string): Promise<void> {
  const { store } = runtime;
  const session = await findSession(store, id);
  requireSource(runtime, session);
  if (session.status === 'completed') {
    throw new Refusal('conflict', `Session ${id} is completed. To research it afresh, ask again with fresh set.`);
  }
  await runtime.adopt(unitOf(session));
  if (!hasEnded(session)) return;
  // A row is admitted here and now: its batch may be paused, or have 100,000 others in line.
  const status = session.batchId === null ? 'queued' : 'running';
  const requeue = () => store.sessions.patch({ ids: [id], states: stoppedStates }, { ...requeueing, status });
  await (session.batchId === null ? requeue() : reopenBatch(runtime, session.batchId, requeue));
  await runtime.enqueue(await findSession(store, id));
}
