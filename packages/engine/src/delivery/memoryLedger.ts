import type { RateLedger } from '@footnote/research/ports';
import { LRUCache } from 'lru-cache';

const SWEEP_ABOVE = 10_000;

/** The rate ledger of a single process. */
export function memoryLedger(): RateLedger {
  const clocks = new Map<string, { nextTurn: number; heldUntil: number }>();
  const notes = new LRUCache<string, string>({ max: SWEEP_ABOVE });

  function clockOf(key: string) {
    const known = clocks.get(key);
    if (known) return known;
    if (clocks.size > SWEEP_ABOVE) {
      for (const [other, clock] of clocks) if (clock.nextTurn < Date.now()) clocks.delete(other);
    }
    const clock = { nextTurn: 0, heldUntil: 0 };
    clocks.set(key, clock);
    return clock;
  }

  return {
    async reserve(key, intervalMs, maxWaitMs) {
      const clock = clockOf(key);
      const now = Date.now();
      const waitMs = Math.max(0, clock.nextTurn - now);
      const booked = waitMs <= maxWaitMs;
      if (booked) clock.nextTurn = now + waitMs + intervalMs;
      return { booked, waitMs: Math.floor(waitMs) };
    },
    async hold(key, ms) {
      const clock = clockOf(key);
      clock.heldUntil = Math.max(clock.heldUntil, Date.now() + ms);
      clock.nextTurn = Math.max(clock.nextTurn, clock.heldUntil);
    },
    async heldFor(key) {
      return Math.max(0, (clocks.get(key)?.heldUntil ?? 0) - Date.now());
    },
    note: async (key, text, ms) => void notes.set(key, text, { ttl: ms }),
    noted: async (key) => notes.get(key) ?? null,
  };
}
