import { setImmediate } from 'node:timers/promises';

const TURN_MS = 20;

/** Visits every item, and lets the event loop run in between: the API serves others while it reads a file. */
export async function takeTurns<Item>(items: Iterable<Item>, visit: (item: Item) => void): Promise<void> {
  let turnEnds = performance.now() + TURN_MS;
  for (const item of items) {
    visit(item);
    if (performance.now() < turnEnds) continue;
    await setImmediate();
    turnEnds = performance.now() + TURN_MS;
  }
}
