import type { Link } from './adapter.ts';
import type { Server } from './server.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Leaves the OpenAI and Anthropic SDKs only the protocol: keys and timeouts are the link's, and retries the queue's. */
export function sdkSettings(server: Server, link: Link) {
  return {
    baseURL: server.baseUrl,
    // Without a key, the SDKs look for one in the environment and in files.
    apiKey: 'set-by-the-link',
    fetch: link.fetch,
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    logLevel: 'off' as const,
  };
}
