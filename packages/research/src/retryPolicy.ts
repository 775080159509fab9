const FIRST_DELAY_MS = 1_000;
const LONGEST_DELAY_MS = 10_000;
const JITTER = 0.2;

/** A step runs once, and again after 1, 2 and 4 seconds. */
export const MAX_ATTEMPTS = 4;

export function isLastAttempt(session: { attempts: number }): boolean {
  return session.attempts + 1 >= MAX_ATTEMPTS;
}

/** The pause after the `failures`-th failure in a row. Jitter only shortens it. */
export function backoffMs(failures: number): number {
  const delay = Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), LONGEST_DELAY_MS);
  return Math.round(delay * (1 - JITTER * Math.random()));
}
