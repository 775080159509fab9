import type { Stage } from '@footnote/contract';
import type { JobCounts } from '../delivery/delivery.ts';

export const SMALLEST_WINDOW = 48;
const LARGEST_WINDOW = 2_000;
/** More jobs than this in line for a slot gain nothing. */
export const LONGEST_LINE = 32;
/** With fewer jobs than this in line for the model, it may soon be idle. */
const SHORT_LINE = 8;
/** Besides one for each row that leaves. More would overshoot, since a row takes a while to reach the model. */
const WIDENING_A_SECOND = 4;
/** Slow, so that rows keep coming while a long line is worked off, and no gap follows it. */
const NARROWING_A_SECOND = 1;

/**
 * Says how many rows may be admitted now. Rows in hand are kept within a window, which widens while the model is short
 * of work, as when pages are slow, and narrows while its line is long. Delayed jobs count for nothing.
 */
export function admissionWindow(): (jobs: Record<Stage, JobCounts>, now?: number) => number {
  let window = SMALLEST_WINDOW;
  let lastAsked: number | undefined;
  let expected = 0;

  return ({ search, scrape, llm }, now = performance.now()) => {
    const seconds = Math.min((now - (lastAsked ?? now)) / 1000, 1);
    lastAsked = now;
    const inHand = [search, scrape, llm].reduce((sum, { ready, active }) => sum + ready + active, 0);
    const roomInLine = LONGEST_LINE - search.ready - scrape.ready;
    const left = Math.max(0, expected - inHand);
    const isTooNarrow = llm.ready < SHORT_LINE && window - inHand < roomInLine;
    if (isTooNarrow) window += left + WIDENING_A_SECOND * seconds;
    else if (llm.ready > LONGEST_LINE || inHand < window / 2) window -= NARROWING_A_SECOND * seconds;
    window = Math.min(Math.max(window, SMALLEST_WINDOW), LARGEST_WINDOW);
    const room = Math.max(0, Math.min(roomInLine, Math.floor(window) - inHand));
    expected = inHand + room;
    return room;
  };
}
