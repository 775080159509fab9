import type { RateLimiter } from '@footnote/net';
import type { Call } from '@footnote/research/ports';

export interface SiteLimiter {
  /** Resolves when the URL's site may be sent another request. */
  awaitTurn(url: URL, call: Pick<Call, 'signal' | 'urgent'>): Promise<void>;
  /** Keeps every worker away from the site, as its Retry-After asked. */
  stayAway(url: URL, ms: number): Promise<void>;
}

/** A site that wants to be left alone for longer is skipped at once: another result can stand in for it. */
const maxHoldMs = 5_000;
const longestStayMs = 10 * 60_000;

export function createSiteLimiter(limiter: RateLimiter, perSecond: number): SiteLimiter {
  const keyOf = (url: URL) => `site:${url.host.replace(/^www\./, '')}`;
  return {
    awaitTurn: (url, call) => limiter.take(keyOf(url), { perSecond, maxHoldMs }, call),
    stayAway: (url, ms) => limiter.hold(keyOf(url), Math.min(ms, longestStayMs)),
  };
}
