import { type Check, Failure } from '@footnote/contract';
import { SET_A_SEARCH_KEY } from '@footnote/contract/render';
import { createHttpClient, createRateLimiter, userAgent } from '@footnote/net';
import { uncachedCall } from '@footnote/research/calls';
import type { ProviderAvailability, RateLedger, SearchRequest } from '@footnote/research/ports';
import type { Parser } from '@footnote/scrape';
import { checkBrowser, createPageReader, howToGetChromium, isSilence } from '@footnote/scrape';
import { createSearcher } from '@footnote/search';
import type { Observer } from '../observe/observer.ts';
import type { Settings } from '../settings.ts';
import { version } from '../version.ts';
import { proxyOf } from './proxy.ts';
import type { Source } from './source.ts';

const PROVIDER_FIXES: Record<string, string> = {
  jina: "Check JINA_API_KEY, the key's balance and the network.",
  brave: "Check BRAVE_API_KEY, the plan's quota and the network.",
  serper: "Check SERPER_API_KEY, the key's credits and the network.",
  tavily: "Check TAVILY_API_KEY, the plan's credits and the network.",
  searxng: 'Check that SearXNG runs at SEARXNG_URL, with `json` among its search.formats.',
  duckduckgo: `Check the network. A block may never pass, as it refuses many programs. ${SET_A_SEARCH_KEY}`,
  wikipedia: 'Check the network, and set FOOTNOTE_CONTACT for a higher rate limit.',
};

const TEST_SEARCH: SearchRequest = {
  query: 'weather',
  topK: 1,
  language: null,
  safeSearch: 'moderate',
  includeDomains: [],
  excludeDomains: [],
};
const TEST_SEARCH_MS = 30_000;

function providerCheck({ name, available, reason }: ProviderAvailability): Check {
  const outcome = available
    ? ({ status: 'ok', detail: 'Answered a test search.', fix: null } as const)
    : ({ status: 'failed', detail: reason ?? '', fix: PROVIDER_FIXES[name] ?? null } as const);
  return { name: `search: ${name}`, ...outcome };
}

export function webSource(settings: Settings, parser: Parser, ledger: RateLedger, observer: Observer): Source {
  const agent = userAgent(version, settings.FOOTNOTE_CONTACT);
  const limiter = createRateLimiter(ledger);
  const proxyFor = proxyOf(settings);
  const http = createHttpClient({ userAgent: agent, guard: null, proxyFor });
  const chromium = { executablePath: settings.FOOTNOTE_BROWSER_PATH, searchPath: settings.PATH };
  const { JINA_API_KEY: jinaKey, FOOTNOTE_JINA_READER_URL: jinaReaderUrl } = settings;

  const lastErrors = new Map<string, string>();
  const searcher = createSearcher({
    http,
    limiter,
    ledger,
    providers: settings.FOOTNOTE_SEARCH_PROVIDERS,
    keys: {
      jina: jinaKey,
      brave: settings.BRAVE_API_KEY,
      serper: settings.SERPER_API_KEY,
      tavily: settings.TAVILY_API_KEY,
    },
    hasContact: settings.FOOTNOTE_CONTACT !== undefined,
    urls: {
      jina: settings.FOOTNOTE_JINA_SEARCH_URL,
      brave: settings.FOOTNOTE_BRAVE_URL,
      serper: settings.FOOTNOTE_SERPER_URL,
      tavily: settings.FOOTNOTE_TAVILY_URL,
      searxng: settings.SEARXNG_URL,
      duckduckgo: settings.FOOTNOTE_DUCKDUCKGO_URL,
      wikipedia: settings.FOOTNOTE_WIKIPEDIA_URL,
    },
    perSecond: settings.FOOTNOTE_SEARCH_RATE,
    timeoutMs: settings.FOOTNOTE_SEARCH_TIMEOUT,
    throttleWaitMs: settings.FOOTNOTE_THROTTLE_WAIT,
    onProviderError(provider, code, message) {
      lastErrors.set(provider, code);
      observer.providerError(provider, code, message);
    },
  });
  const reader = createPageReader({
    parser,
    limiter,
    ledger,
    isOnline: canSearch,
    userAgent: agent,
    proxyFor,
    allowNetworks: settings.FOOTNOTE_ALLOW_NETWORKS ?? [],
    hostRate: settings.FOOTNOTE_HOST_RATE,
    timeoutMs: settings.FOOTNOTE_PAGE_TIMEOUT,
    fileTimeoutMs: settings.FOOTNOTE_FILE_TIMEOUT,
    browser: { ...chromium, timeoutMs: settings.FOOTNOTE_BROWSER_TIMEOUT },
    jina: jinaKey ? { apiKey: jinaKey, ...(jinaReaderUrl && { url: jinaReaderUrl }) } : null,
  });

  /** A provider that refuses or throttles the search has been reached too. SearXNG may be on this side of the fault. */
  async function canSearch(): Promise<boolean> {
    try {
      await searcher.search(TEST_SEARCH, uncachedCall(AbortSignal.timeout(TEST_SEARCH_MS)));
      return true;
    } catch (error) {
      if (error instanceof Failure && error.kind === 'permanent') return true;
      return [...lastErrors].some(([provider, code]) => provider !== 'searxng' && !isSilence(code));
    }
  }

  async function browserCheck(): Promise<Check> {
    const { ok, detail } = await checkBrowser(chromium);
    if (ok) return { name: 'browser', status: 'ok', detail, fix: null };
    const consequence = `${detail.replace(howToGetChromium, '').trim()} Pages that need scripts are skipped.`;
    return { name: 'browser', status: 'warning', detail: consequence, fix: howToGetChromium };
  }

  return {
    searcher,
    reader,
    providers: searcher.availability,
    async checks(signal) {
      const [providers, browser] = await Promise.all([searcher.probe(signal), browserCheck()]);
      return [...providers.map(providerCheck), browser];
    },
    close: async () => void (await Promise.all([reader.close(), http.close()])),
  };
}
