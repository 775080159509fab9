const TICK_MS = 1_000;
/** A tick this late means that the process was not running. */
const LATE_MS = 3_000;
const GAPS_KEPT = 100;

export type AwakeClock = ReturnType<typeof awakeClock>;

/** Knows when this process was not running: before its start, and while it or its machine was asleep. */
export function awakeClock() {
  let lastTick = Date.now();
  const gaps = [{ from: 0, to: lastTick }];

  // Monotonic clocks would not do: on macOS and Windows they run on during sleep.
  function tick(): void {
    const now = Date.now();
    if (now - lastTick > LATE_MS && gaps.push({ from: lastTick, to: now }) > GAPS_KEPT) gaps.splice(1, 1);
    lastTick = now;
  }
  const timer = setInterval(tick, TICK_MS).unref();

  return {
    /** How much of the time since then this process was not running. */
    asleepSince(time: number): number {
      tick();
      return gaps.reduce((sum, { from, to }) => sum + Math.max(0, to - Math.max(from, time)), 0);
    },
    stop: () => clearInterval(timer),
  };
}
