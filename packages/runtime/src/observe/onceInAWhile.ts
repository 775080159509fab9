import { LRUCache } from 'lru-cache';

/** True unless the same message came up within `ms`. In an outage, every loop meets the same error. */
export function onceInAWhile(ms: number): (message: string) => boolean {
  const recent = new LRUCache<string, true>({ max: 100, ttl: ms });
  return (message) => !recent.has(message) && Boolean(recent.set(message, true));
}
