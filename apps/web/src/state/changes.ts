import { useLayoutEffect, useState } from 'preact/hooks';

const otherTabs = new BroadcastChannel('footnote-changes');
const listeners = new Set<(revision: number) => void>();
let revision = 0;

/** Has everything that this tab shows loaded again. */
export function refresh(): void {
  revision++;
  for (const listener of listeners) listener(revision);
}

/** Says that work was started, changed or deleted, in this tab and in the others. */
export function announceChange(): void {
  otherTabs.postMessage(null);
  refresh();
}

const refreshIfSeen = () => document.hidden || refresh();
otherTabs.addEventListener('message', refreshIfSeen);
document.addEventListener('visibilitychange', refreshIfSeen);
addEventListener('online', refreshIfSeen);

/** A number that rises whenever what was loaded may be out of date. */
export function useRevision(): number {
  const [seen, setSeen] = useState(revision);
  useLayoutEffect(() => {
    listeners.add(setSeen);
    return () => void listeners.delete(setSeen);
  }, []);
  return seen;
}
