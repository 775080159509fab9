/** A timer that is later than this was held up by a sleep of the machine, or by a process that stood still. */
const MOST_LATE_MS = 250;
const STEP_MS = 250;

/** Calls `onTick` about every `stepMs` with the time spent awake since the last call. Gives a function that stops it. */
export function tickWhileAwake(stepMs: number, onTick: (awakeMs: number) => void): () => void {
  let last = performance.now();
  const timer = setInterval(() => {
    const now = performance.now();
    const awakeMs = Math.min(now - last, stepMs + MOST_LATE_MS);
    last = now;
    onTick(awakeMs);
  }, stepMs);
  return () => clearInterval(timer);
}

/** A timeout that counts neither time asleep nor time while `isPaused`. Gives a function that cancels it. */
export function awakeTimeout(ms: number, onTimeout: () => void, isPaused = () => false): () => void {
  const stepMs = ms > 100 * STEP_MS ? STEP_MS : Math.ceil(ms / Math.ceil(ms / STEP_MS)) || 1;
  let leftMs = ms;
  const cancel = tickWhileAwake(stepMs, (awakeMs) => {
    if (isPaused()) return;
    leftMs -= awakeMs;
    // Timers may fire a millisecond early.
    if (leftMs > 2) return;
    cancel();
    onTimeout();
  });
  return cancel;
}
