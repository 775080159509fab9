import { Failure } from '@footnote/contract';
import type { HttpClient } from '@footnote/net';
import { PRODUCT_TOKEN, statusFailure } from '@footnote/net';
import type { Call } from '@footnote/research/ports';
import { LRUCache } from 'lru-cache';
import robotsParser from 'robots-parser';
import type { SiteLimiter } from './siteLimiter.ts';

export interface RobotsCheck {
  /** Rejects unless the site's robots.txt lets us read the URL. */
  check(url: URL, call: Call): Promise<void>;
  /** Whether the request for the file waits for its turn. */
  isInLine(origin: string): boolean;
}

// The package's types declare an ES default export, but it is CommonJS.
const parseRules = robotsParser as unknown as typeof robotsParser.default;

// From RFC 9309.
const maxBytes = 500 * 1024;
const maxRedirects = 5;
const maxAgeMs = 24 * 60 * 60_000;

export function createRobotsCheck(http: HttpClient, siteLimiter: SiteLimiter, timeoutMs: number): RobotsCheck {
  const parsed = new LRUCache<string, ReturnType<typeof parseRules>>({ max: 2_000, maxSize: 4e6, ttl: 5 * 60_000 });
  const inLine = new Set<string>();

  /** Rejects when the file is unreachable, so that verdict is never cached. */
  async function download(url: URL, call: Call): Promise<string> {
    const { signal } = call;
    let lastHop = url;
    const beforeHop = (hop: URL) => {
      lastHop = hop;
      inLine.add(url.origin);
      // Every page of the site waits for this file, a question's too.
      return siteLimiter.awaitTurn(hop, { signal, urgent: true }).finally(() => inLine.delete(url.origin));
    };
    const response = await http
      .request({ url, signal, timeoutMs, maxBytes, maxRedirects, truncate: true, beforeHop })
      .catch((error) => {
        if (error instanceof Failure && error.code === 'too_many_redirects') return null;
        throw error;
      });
    if (response && (response.status >= 500 || response.status === 429)) {
      const { retryAfterMs } = statusFailure(response).options;
      if (retryAfterMs) await siteLimiter.stayAway(lastHop, retryAfterMs);
      const message = `${url.host} answered HTTP ${response.status} for its robots.txt, which forbids reading it for now.`;
      throw new Failure('transient', response.status === 429 ? 'http_429' : 'robots_unreachable', message);
    }
    return response && response.status < 300 ? response.body.toString() : '';
  }

  async function check(url: URL, call: Call): Promise<void> {
    let rules = parsed.get(url.origin);
    if (!rules) {
      const file = new URL('/robots.txt', url.origin);
      // The day is in the key because the cache's lifetime may be set longer than the standard allows.
      const key = [url.origin, Math.floor(Date.now() / maxAgeMs)];
      const text = await call.remember('robots', key, (signal) => download(file, { ...call, signal }));
      rules = parsed.get(url.origin) ?? parseRules(file.href, decodeUnreserved(text));
      parsed.set(url.origin, rules, { size: text.length + 1 });
    }
    if (url.pathname !== '/robots.txt' && rules.isDisallowed(decodeUnreserved(url.href), PRODUCT_TOKEN)) {
      throw new Failure('permanent', 'robots_disallowed', `The robots.txt of ${url.host} forbids reading this page.`);
    }
  }

  return { check, isInLine: (origin) => inLine.has(origin) };
}

/** The standard counts /%7Ejo and /~jo as one path, and the library does not. */
function decodeUnreserved(text: string): string {
  return text.replace(/%[2-7][\da-f]/gi, (escaped) => /[\w.~-]/.exec(decodeURIComponent(escaped))?.[0] ?? escaped);
}
