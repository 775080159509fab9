import type { Failure } from '../failure.ts';
import type { SessionRecord } from '../records.ts';
import { isLastAttempt } from '../retryPolicy.ts';

/** Whether the step runner would fail the session for this, rather than retry, wait, or pause its batch. */
export function wouldEndSession(session: SessionRecord, { kind, options }: Failure): boolean {
  if (kind === 'unavailable') {
    const waitedMs = session.waitingSince ? Date.now() - Date.parse(session.waitingSince) : 0;
    return session.batchId === null && waitedMs >= (session.outageWaitMs ?? Infinity);
  }
  if (options.affectsAll) return session.batchId === null;
  return kind === 'permanent' || isLastAttempt(session);
}
