import type { Failure } from '@footnote/contract';
import { Setback } from '@footnote/research';
import type { SessionRecord } from '@footnote/research/records';

const FIRST_DELAY_MS = 1_000;
const LONGEST_DELAY_MS = 10_000;
const JITTER = 0.2;

/** A step runs once, and again after 1, 2 and 4 seconds. */
export const MAX_ATTEMPTS = 4;

export function isLastAttempt(session: { attempts: number }): boolean {
  return session.attempts + 1 >= MAX_ATTEMPTS;
}

/** How long a row waits for its own sites, and how long at most for one that is likely to be back. */
export const ROW_WAIT_MS = 60_000;
const LONGEST_ROW_WAIT_MS = 300_000;
/** Hundreds of rows may wait like this, beside others that are at work. */
const LONGEST_ROW_DELAY_MS = 30_000;

/** The pause after the `failures`-th failure in a row. Jitter only shortens it. */
export function backoffMs(failures: number, longestMs = LONGEST_DELAY_MS): number {
  const delay = Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), longestMs);
  return Math.round(delay * (1 - JITTER * Math.random()));
}

/** When the session began to wait for a failure of this scope. An hour's outage takes nothing from a row's own wait. */
export function waitingSince(session: SessionRecord, { options }: Failure): string | null {
  return Boolean(session.waitsAlone) === Boolean(options.affectsOnlyRow) ? session.waitingSince : null;
}

export type Remedy = { type: 'retry' | 'wait'; delayMs: number } | { type: 'pauseBatch' | 'fail' };

/** The pause before the next try, or null once the session has waited long enough. */
function waitDelayMs(session: SessionRecord, failure: Failure, outageWaitMs: number): number | null {
  const { affectsOnlyRow, isWorthWaiting, retryAfterMs = 0 } = failure.options;
  const since = waitingSince(session, failure);
  const waitedMs = since ? Math.max(0, Date.now() - Date.parse(since)) : 0;
  const rowWaitMs = isWorthWaiting ? LONGEST_ROW_WAIT_MS : ROW_WAIT_MS;
  const leftMs = Math.min(outageWaitMs, affectsOnlyRow ? rowWaitMs : Infinity) - waitedMs;
  if (leftMs <= 0) return null;
  // Pauses of 1, 2 and 4 s end after 1, 3 and 7 s, so the time waited tells how many failures there were.
  const failures = Math.round(Math.log2(waitedMs / 1000 + 1)) + 1;
  if (!affectsOnlyRow) return Math.min(Math.max(backoffMs(failures), retryAfterMs), leftMs);
  if (waitedMs + retryAfterMs > Math.min(outageWaitMs, LONGEST_ROW_WAIT_MS)) return null;
  return Math.max(Math.min(backoffMs(failures, LONGEST_ROW_DELAY_MS), leftMs), retryAfterMs);
}

/** What is done about a failed step. `outageWaitMs` holds for a session that has no limit of its own. */
export function remedyFor(session: SessionRecord, failure: Failure, outageWaitMs: number): Remedy {
  const { kind, options } = failure;
  // A cause that would fail every row pauses the batch instead.
  const givingUp: Remedy = { type: session.batchId === null || options.affectsOnlyRow ? 'fail' : 'pauseBatch' };
  if (kind === 'unavailable') {
    const delayMs = waitDelayMs(session, failure, session.outageWaitMs ?? outageWaitMs);
    return delayMs === null ? givingUp : { type: 'wait', delayMs };
  }
  if (options.affectsAll) return givingUp;
  if (kind === 'permanent' || isLastAttempt(session)) return { type: 'fail' };
  return { type: 'retry', delayMs: backoffMs(session.attempts + 1) };
}

/** Where a setback would fail the session, its fallback. */
export async function survived(session: SessionRecord, failure: unknown, outageWaitMs: number) {
  const isGivenUp = failure instanceof Setback && remedyFor(session, failure, outageWaitMs).type === 'fail';
  return isGivenUp ? failure.fallback() : null;
}

/** Runs a stage without an engine around it. Where its failure would fail the session, a fallback stands in. */
export function orFallback(
  session: SessionRecord,
  outageWaitMs: number,
  stage: () => Promise<SessionRecord>,
): Promise<SessionRecord> {
  return stage().catch(
    async (error: unknown) => (await survived(session, error, outageWaitMs)) ?? Promise.reject(error),
  );
}
