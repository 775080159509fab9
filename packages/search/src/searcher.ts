import { type ProviderStatus, Refusal } from '@footnote/contract';
import type { HttpClient, RateLimiter } from '@footnote/net';
import { uncachedCall } from '@footnote/research/calls';
import { normaliseDomains } from '@footnote/research/domains';
import type { ProviderAvailability, RateLedger, SearchAnswer, Searcher, SearchRequest } from '@footnote/research/ports';
import type { Adapter } from './adapter.ts';
import { brave } from './adapters/brave.ts';
import { duckduckgo } from './adapters/duckduckgo.ts';
import { jina } from './adapters/jina.ts';
import { searxng } from './adapters/searxng.ts';
import { serper } from './adapters/serper.ts';
import { tavily } from './adapters/tavily.ts';
import { wikipedia } from './adapters/wikipedia.ts';
import { searchChain } from './chain.ts';
import { cleanHits } from './cleanHits.ts';
import { domainGroups } from './domains.ts';
import { ProviderFault } from './faults.ts';
import { createProvider, type SearchProvider } from './provider.ts';
import { DEFAULT_THROTTLE_WAIT_MS, type ProviderName, providerNames } from './providerNames.ts';
import { statusBoard } from './statusBoard.ts';

export interface SearcherOptions {
  /** A client without the address guard: these endpoints are the operator's choice. */
  http: HttpClient;
  limiter: RateLimiter;
  ledger: RateLedger;
  /** In order of preference. By default, all that have their key or URL. */
  providers?: readonly ProviderName[];
  keys?: Partial<Record<'jina' | 'brave' | 'serper' | 'tavily', string>>;
  /** The client's User-Agent names a contact. */
  hasContact?: boolean;
  /** Whole endpoint URLs. SearXNG has no default; the others default to the real services. */
  urls?: Partial<Record<ProviderName, string>>;
  /** Requests a second for each provider, across all workers. By default, each provider's own limit. */
  perSecond?: number;
  /** For one request to any provider. By default, what suits each. */
  timeoutMs?: number;
  /** A throttle up to this long is waited out; a longer one hands over to the next provider. */
  throttleWaitMs?: number;
  /** Called for each request that a provider failed. */
  onProviderError?: (provider: ProviderName, code: string, message: string) => void;
}

export interface WebSearcher extends Searcher {
  /** What any worker last saw of each provider. Sends no request. */
  availability(): Promise<ProviderStatus[]>;
  /** Sends each provider one real search, past the cache, and says how it went. */
  probe(signal: AbortSignal): Promise<ProviderAvailability[]>;
}

const NEEDS: Partial<Record<ProviderName, string>> = {
  jina: 'JINA_API_KEY',
  brave: 'BRAVE_API_KEY',
  serper: 'SERPER_API_KEY',
  tavily: 'TAVILY_API_KEY',
  searxng: 'SEARXNG_URL',
};

const PROBE: SearchRequest = {
  query: 'encyclopedia',
  topK: 1,
  language: null,
  safeSearch: 'moderate',
  includeDomains: [],
  excludeDomains: [],
};

/** Throws a `Refusal` if a provider is asked for without its key or URL. */
export function createSearcher(options: SearcherOptions): WebSearcher {
  const providers = createProviders(options);
  return {
    async search(asked, call) {
      const request = {
        ...asked,
        query: asked.query.trim().replace(/\s+/g, ' '),
        includeDomains: normaliseDomains(asked.includeDomains),
        excludeDomains: normaliseDomains(asked.excludeDomains),
      };
      // Punctuation alone leaves nothing to send, and services answer an empty query with an error.
      if (!/[\p{L}\p{N}\p{So}]/u.test(request.query)) {
        return { results: [], provider: providers[0]?.name ?? '', passedOver: [] };
      }
      const groups = domainGroups(request.includeDomains);
      const answers = groups.map((includeDomains) => searchChain(providers, { ...request, includeDomains }, call));
      return merge(await Promise.all(answers), request);
    },
    availability: () => Promise.all(providers.map((provider) => provider.availability())),
    // Fresh providers, so that no breaker answers in a provider's place and no throttle is waited out.
    probe: (signal) =>
      Promise.all(createProviders({ ...options, throttleWaitMs: 0 }).map((one) => probe(one, options.ledger, signal))),
  };
}

function createProviders(options: SearcherOptions): SearchProvider[] {
  const { http, limiter, ledger, perSecond, timeoutMs, keys = {}, urls = {} } = options;
  const adapters: Record<ProviderName, Adapter | null> = {
    jina: keys.jina ? jina(keys.jina, urls.jina) : null,
    brave: keys.brave ? brave(keys.brave, urls.brave) : null,
    serper: keys.serper ? serper(keys.serper, urls.serper) : null,
    tavily: keys.tavily ? tavily(keys.tavily, urls.tavily) : null,
    searxng: urls.searxng ? searxng(urls.searxng) : null,
    duckduckgo: duckduckgo(urls.duckduckgo),
    wikipedia: wikipedia(options.hasContact ?? false, urls.wikipedia),
  };
  const names = [...new Set(options.providers ?? providerNames.filter((name) => adapters[name]))];
  if (names.length === 0) throw new Refusal('invalid', 'FOOTNOTE_SEARCH_PROVIDERS must name at least one provider.');
  return names.map((name) => {
    const adapter = adapters[name];
    if (!adapter) {
      throw new Refusal(
        'invalid',
        `FOOTNOTE_SEARCH_PROVIDERS names ${name}. Set ${NEEDS[name]}, or leave ${name} out.`,
      );
    }
    return createProvider(name, adapter, {
      http,
      limiter,
      ledger,
      perSecond,
      timeoutMs,
      throttleWaitMs: options.throttleWaitMs ?? DEFAULT_THROTTLE_WAIT_MS,
      isLast: name === names.at(-1),
      onFault: ({ code, message }) => options.onProviderError?.(name, code, message),
    });
  });
}

/** One answer from those of several groups of domains: their first results, then their second, and so on. */
function merge(answers: SearchAnswer[], request: SearchRequest): SearchAnswer {
  const weakest = answers.reduce((a, b) => (b.passedOver.length > a.passedOver.length ? b : a));
  if (answers.length === 1) return weakest;
  const ranked = answers.flatMap(({ results }) => results.map((result, rank) => ({ result, rank })));
  const results = ranked.sort((a, b) => a.rank - b.rank).map(({ result }) => result);
  return { ...weakest, results: cleanHits(results, request) };
}

async function probe(
  { name, search }: SearchProvider,
  ledger: RateLedger,
  signal: AbortSignal,
): Promise<ProviderAvailability> {
  try {
    await search(PROBE, uncachedCall(signal));
    return { name, available: true, reason: null };
  } catch (error) {
    if (!(error instanceof ProviderFault) && !signal.aborted) throw error;
    // Any other fault is on the board already. No provider may reject a query this plain.
    if (error instanceof ProviderFault && error.kind === 'rejected') await statusBoard(ledger, name).post('refused');
    return {
      name,
      available: false,
      reason: error instanceof ProviderFault ? error.message : 'It did not answer in time.',
    };
  }
}
