import type { Failure, Usage } from '@footnote/contract';
import type { SessionRecord } from '@footnote/research/records';
import { noRetries, withErrors } from '@footnote/research/records';
import type { Verdict } from '../delivery/delivery.ts';
import { ending, requeueing } from '../lifecycle/sessionChanges.ts';
import { remedyFor, waitingSince } from './retryPolicy.ts';

export interface StepResult {
  next: SessionRecord;
  verdict: Verdict;
  /** The reason to pause the session's batch. */
  pause?: string;
}

export function failed(session: SessionRecord, reason: string): StepResult {
  const next = { ...session, ...noRetries, ...ending(session), status: 'failed', step: session.step + 1 } as const;
  return { next, verdict: { type: 'failed', reason } };
}

/** What a failure means for its session. A retry or a wait keeps the step, and so the job. */
export function afterFailure(before: SessionRecord, failure: Failure, outageWaitMs: number): StepResult {
  const { code, message, options } = failure;
  const errors = withErrors(before, [...(options.details ?? []), { stage: before.stage, code, message }]);
  const usage = { ...before.usage };
  for (const [key, amount] of Object.entries(options.spent ?? {})) usage[key as keyof Usage] += amount;
  const session = { ...before, errors, usage, recoveries: 0, crashes: 0 };

  const remedy = remedyFor(session, failure, outageWaitMs);
  switch (remedy.type) {
    case 'fail':
      return failed(session, message);
    case 'pauseBatch':
      // The row goes back in line with its work.
      return { next: { ...session, ...requeueing, step: session.step + 1 }, verdict: { type: 'done' }, pause: message };
    case 'wait':
      return {
        next: {
          ...session,
          waitingFor: message,
          waitingSince: waitingSince(session, failure) ?? new Date().toISOString(),
          waitsAlone: options.affectsOnlyRow ?? false,
        },
        verdict: { type: 'wait', delayMs: remedy.delayMs },
      };
    case 'retry':
      return {
        next: { ...session, ...noRetries, attempts: session.attempts + 1 },
        verdict: { type: 'retry', delayMs: remedy.delayMs, reason: message },
      };
  }
}
