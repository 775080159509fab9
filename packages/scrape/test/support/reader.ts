import { memoryLedger } from '@footnote/engine';
import { createRateLimiter } from '@footnote/net';
import { uncachedCall } from '@footnote/research/calls';
import { createPageReader, type PageReaderOptions } from '../../src/pageReader.ts';
import { createParser } from '../../src/parser.ts';
import { threadFile } from './site.ts';

export const installedBrowser = {
  searchPath: process.env.PATH ?? '',
  executablePath: process.env.FOOTNOTE_BROWSER_PATH,
};

/** A reader that may reach 127.0.0.1, with no cache, no rate limit and, unless given one, no browser. */
export function openReader(options: Partial<PageReaderOptions> = {}) {
  const parser = options.parser ?? createParser({ threadFile });
  const ledger = options.ledger ?? memoryLedger();
  const reader = createPageReader({
    parser,
    limiter: createRateLimiter(ledger),
    ledger,
    isOnline: async () => true,
    userAgent: 'Footnote/0.0.0 (test)',
    hostRate: Number.POSITIVE_INFINITY,
    allowNetworks: ['127.0.0.1/32'],
    retryDelayMs: 1,
    browser: { searchPath: '', executablePath: '/no/such/browser' },
    ...options,
  });
  return {
    ...reader,
    read: (url: string, call = uncachedCall(new AbortController().signal)) => reader.read(url, call),
    async close() {
      await reader.close();
      await parser.close();
    },
  };
}
