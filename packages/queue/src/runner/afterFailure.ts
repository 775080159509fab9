import type { Failure } from '@footnote/research/failure';
import { ending, requeueing, withErrors } from '@footnote/research/lifecycle/sessionChanges';
import { untroubled } from '@footnote/research/newSession';
import type { SessionRecord } from '@footnote/research/records';
import { backoffMs, isLastAttempt } from '@footnote/research/retryPolicy';
import type { Usage } from '@footnote/research/session';
import type { Verdict } from '../delivery/delivery.ts';

export interface StepResult {
  next: SessionRecord;
  verdict: Verdict;
  /** The reason to pause the session's batch. */
  pause?: string;
}

export function failed(session: SessionRecord, reason: string): StepResult {
  const next = { ...session, ...untroubled, ...ending(session), status: 'failed', step: session.step + 1 } as const;
  return { next, verdict: { type: 'failed', reason } };
}

/** A cause that would fail every row pauses the batch, and the row goes back in line with its work. */
function givingUp(session: SessionRecord, reason: string): StepResult {
  if (session.batchId === null) return failed(session, reason);
  return { next: { ...session, ...requeueing, step: session.step + 1 }, verdict: { type: 'done' }, pause: reason };
}

function waiting(session: SessionRecord, failure: Failure, outageWaitMs: number): StepResult {
  const waitingSince = session.waitingSince ?? new Date().toISOString();
  const waitedMs = Math.max(0, Date.now() - Date.parse(waitingSince));
  if (waitedMs >= outageWaitMs) return givingUp(session, failure.message);
  // Pauses of 1, 2 and 4 s end after 1, 3 and 7 s, so the time waited tells how many failures there were.
  const failures = Math.round(Math.log2(waitedMs / 1000 + 1)) + 1;
  return {
    next: { ...session, waitingFor: failure.message, waitingSince },
    verdict: { type: 'wait', delayMs: Math.min(backoffMs(failures), outageWaitMs - waitedMs) },
  };
}

/** What a failure means for its session. A retry or a wait keeps the step, and so the job. */
export function afterFailure(before: SessionRecord, failure: Failure, outageWaitMs: number): StepResult {
  const { code, message, kind, options } = failure;
  const errors = withErrors(before, [...(options.details ?? []), { stage: before.stage, code, message }]);
  const usage = { ...before.usage };
  for (const [key, amount] of Object.entries(options.spent ?? {})) usage[key as keyof Usage] += amount;
  const session = { ...before, errors, usage, recoveries: 0, crashes: 0 };

  if (kind === 'unavailable') return waiting(session, failure, session.outageWaitMs ?? outageWaitMs);
  if (options.affectsAll) return givingUp(session, message);
  if (kind === 'permanent' || isLastAttempt(session)) return failed(session, message);
  const attempts = session.attempts + 1;
  return {
    next: { ...session, ...untroubled, attempts },
    verdict: { type: 'retry', delayMs: backoffMs(attempts), reason: message },
  };
}
