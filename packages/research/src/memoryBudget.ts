import { setTimeout as sleep } from 'node:timers/promises';

/** What one step holds of a budget. */
export interface MemoryShare {
  /** Whether the step may take this much more now. */
  hasRoomFor(bytes: number): boolean;
  /** A negative number gives some back. */
  add(bytes: number): void;
  /** Gives all of it back. */
  close(): void;
}

/** A step with ordinary pages stays under this, and never waits. */
const ALLOWANCE_BYTES = 2 * 2 ** 20;
const LOOK_AGAIN_MS = 50;

/**
 * Bounds the memory of the steps that run side by side. Past the limit, only the step that was first to need much may
 * grow, and the first urgent one. So a page larger than the whole budget is still read, and no two steps wait for each other.
 */
export function memoryBudget(limitBytes: number): (urgent: boolean) => MemoryShare {
  const lines = { urgent: new Set<MemoryShare>(), others: new Set<MemoryShare>() };
  let usedBytes = 0;
  return (urgent) => {
    const line = urgent ? lines.urgent : lines.others;
    let heldBytes = 0;
    let isClosed = false;
    const share: MemoryShare = {
      hasRoomFor(bytes) {
        if (isClosed || heldBytes + bytes <= ALLOWANCE_BYTES) return true;
        const [first] = line.add(share);
        return usedBytes + bytes <= limitBytes || first === share;
      },
      add(bytes) {
        if (isClosed) return;
        heldBytes += bytes;
        usedBytes += bytes;
      },
      close() {
        isClosed = true;
        usedBytes -= heldBytes;
        heldBytes = 0;
        line.delete(share);
      },
    };
    return share;
  };
}

/** Calls `tryNow` until it says that it has had its way. */
export async function keepTrying(tryNow: () => boolean, signal: AbortSignal): Promise<void> {
  while (!tryNow()) {
    await sleep(LOOK_AGAIN_MS);
    signal.throwIfAborted();
  }
}
