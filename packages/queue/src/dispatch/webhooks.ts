import { asFailure, type Failure } from '@footnote/research/failure';
import { withErrors } from '@footnote/research/lifecycle/sessionChanges';
import { batchView, sessionView } from '@footnote/research/lifecycle/views';
import type { BatchRecord, SessionRecord, WebhookState } from '@footnote/research/records';
import type { DispatchContext } from './context.ts';

export interface WebhookMessage {
  url: string;
  /** The same for every attempt, so that the receiver can drop repeats. */
  id: string;
  body: { type: string; timestamp: string; data: object };
}

export interface WebhookOptions {
  /** Rejects with a `Failure`; a permanent one ends the attempts. */
  sendWebhook(message: WebhookMessage): Promise<void>;
  onWebhookGivenUp(id: string, failure: Failure): void;
}

/** Pauses of 1 s, 4 s, 16 s and so on, six hours at most: about a day in all. */
const MAX_ATTEMPTS = 12;
const pauseAfter = (attempts: number) => Math.min(1_000 * 4 ** (attempts - 1), 6 * 3_600_000);
/** Longer than an attempt may take. */
const CLAIM_MS = 20_000;
const AT_ONCE = 50;

type Ended = SessionRecord | BatchRecord;

export function webhooks(
  { store, scope }: DispatchContext,
  options: WebhookOptions,
  onError: (error: unknown) => void,
) {
  const sending = new Map<string, Promise<void>>();

  async function attempt(work: Ended, type: string, data: object) {
    const timestamp = work.completedAt ?? work.createdAt;
    const id = `msg_${work.id}_${Date.parse(timestamp)}`;
    const me = crypto.randomUUID();
    if (!work.webhookUrl || (await store.claims.claim(`${id}:${work.webhookAttempts}`, me, CLAIM_MS)) !== me)
      return null;

    const message = { url: work.webhookUrl, id, body: { type: `${type}.${work.status}`, timestamp, data } };
    const failure = await options.sendWebhook(message).then(() => null, asFailure);
    const webhookAttempts = work.webhookAttempts + 1;
    const again = failure && failure.kind !== 'permanent' && webhookAttempts < MAX_ATTEMPTS;
    const webhookDueAt = again ? new Date(Date.now() + pauseAfter(webhookAttempts)).toISOString() : null;
    const givenUp = again ? null : failure;
    if (givenUp) options.onWebhookGivenUp(work.id, givenUp);
    return { state: { webhookAttempts, webhookDueAt } satisfies Partial<WebhookState>, givenUp };
  }

  async function notifyOfSession(session: SessionRecord): Promise<void> {
    const result = await attempt(session, 'session', sessionView(session));
    if (!result) return;
    const { state, givenUp } = result;
    const errors = withErrors(
      session,
      givenUp ? [{ stage: 'webhook', code: givenUp.code, message: givenUp.message }] : [],
    );
    await store.sessions.replace({ ...session, ...state, errors }, session.step);
  }

  async function notifyOfBatch(batch: BatchRecord): Promise<void> {
    const result = await attempt(batch, 'batch', await batchView(store, batch));
    if (result) await store.batches.replace({ ...batch, ...result.state, version: batch.version + 1 }, batch.version);
  }

  function start<T extends Ended>(due: T[], notify: (work: T) => Promise<void>): void {
    for (const work of due) {
      if (!scope.wants(work.id) || sending.has(work.id) || sending.size >= AT_ONCE) continue;
      const sent = notify(work)
        .catch(onError)
        .finally(() => sending.delete(work.id));
      sending.set(work.id, sent);
    }
  }

  return {
    /** Starts the deliveries that are due. A slow receiver holds up no other. */
    async pass(): Promise<void> {
      const due = { webhookDueBy: new Date().toISOString() };
      start(await store.sessions.records(due, { limit: AT_ONCE * 2 }), notifyOfSession);
      start(await store.batches.list({ ...due, phases: ['settled'] }, { limit: AT_ONCE * 2 }), notifyOfBatch);
    },
    finished: async () => void (await Promise.all(sending.values())),
  };
}
