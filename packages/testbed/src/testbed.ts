import { sampleCorpus } from './companies.ts';
import { type Controls, createGate, emptyStats, PROVIDERS, type Provider } from './controls.ts';
import type { Corpus } from './corpus.ts';
import { type Exchange, type Handler, listen, sendText } from './http.ts';
import { createIdealReader } from './idealReader.ts';
import { serveModel } from './model/serveModel.ts';
import { createStandIn, defaultModelSettings, type ModelSettings } from './model/standIn.ts';
import { type OtherSite, type SiteFault, startOtherSite } from './otherSite.ts';
import { brave } from './search/brave.ts';
import { duckduckgo } from './search/duckduckgo.ts';
import { answerAsJinaReader, jina } from './search/jina.ts';
import { type FindHits, type Hit, TESTBED_KEY } from './search/searchApi.ts';
import { searxng } from './search/searxng.ts';
import { serper } from './search/serper.ts';
import { tavily } from './search/tavily.ts';
import { wikipedia } from './search/wikipedia.ts';
import { createSearchIndex } from './searchIndex.ts';
import { matchingSnippet, openingSnippet } from './snippets.ts';
import { createSite, type Routes, serveWeb } from './web.ts';

export interface TestbedOptions extends Partial<Controls> {
  /** Default: the made-up `sampleCorpus()`. */
  corpus?: Corpus;
  routes?: Routes;
  /** Snippets show the text that best matches the query, as real ones do. Default: the page's opening, which is cheaper. */
  querySnippets?: boolean;
  model?: Partial<ModelSettings>;
  /** Sees every search, and replaces its hits unless it returns undefined. A URL may be a path of the web. */
  onSearch?: (query: string, hits: Hit[], provider: Provider) => Hit[] | undefined;
}

export type Testbed = Awaited<ReturnType<typeof startTestbed>>;

/** The settings that point every provider and the model at the testbed. */
function settingsFor(urls: Record<'web' | 'search' | 'model', string>, modelName = '') {
  return {
    FOOTNOTE_SEARCH_PROVIDERS: PROVIDERS.join(','),
    JINA_API_KEY: TESTBED_KEY,
    BRAVE_API_KEY: TESTBED_KEY,
    SERPER_API_KEY: TESTBED_KEY,
    TAVILY_API_KEY: TESTBED_KEY,
    FOOTNOTE_JINA_SEARCH_URL: `${urls.search}/jina/`,
    FOOTNOTE_JINA_READER_URL: `${urls.search}/reader/`,
    FOOTNOTE_BRAVE_URL: `${urls.search}/brave/res/v1/web/search`,
    FOOTNOTE_SERPER_URL: `${urls.search}/serper/search`,
    FOOTNOTE_TAVILY_URL: `${urls.search}/tavily/search`,
    SEARXNG_URL: `${urls.search}/searxng`,
    FOOTNOTE_DUCKDUCKGO_URL: `${urls.search}/duckduckgo/html/`,
    FOOTNOTE_WIKIPEDIA_URL: `${urls.web}/w/api.php`,
    FOOTNOTE_SEARCH_RATE: '100000',
    FOOTNOTE_HOST_RATE: '100000',
    FOOTNOTE_ALLOW_NETWORKS: '127.0.0.1/32',
    FOOTNOTE_MODEL_PROVIDER: 'ollama',
    FOOTNOTE_MODEL: modelName.replace(/:latest$/, ''),
    OLLAMA_HOST: urls.model,
    OPENAI_BASE_URL: `${urls.model}/v1`,
    OPENAI_API_KEY: TESTBED_KEY,
    ANTHROPIC_BASE_URL: `${urls.model}/anthropic`,
    ANTHROPIC_API_KEY: TESTBED_KEY,
  };
}

/** Starts a web, the search APIs and a stand-in model, on three free loopback ports. */
export async function startTestbed(options: TestbedOptions = {}) {
  const { corpus = sampleCorpus(), routes = {}, faults = {}, latencyMs = {} } = options;
  const model = { ...defaultModelSettings(), ...options.model };
  const stats = emptyStats();
  const gate = createGate({ faults, latencyMs }, stats);
  const site = createSite(corpus.pages);
  const index = createSearchIndex(corpus.pages);
  const apis = { jina, brave, serper, tavily, searxng, duckduckgo, wikipedia: wikipedia(site) };
  const snippetOf = options.querySnippets ? matchingSnippet : openingSnippet;
  const pageUrl = (id: string): string => `${web.url}${site.pathOf(id)}`;

  async function serveSearch(provider: Provider, exchange: Exchange) {
    if ((await gate(provider, exchange.response, apis[provider])) === 'handled') return;
    const find: FindHits = (query, count) => {
      stats.searches++;
      const pages = index.search(query, count);
      const hits = pages.map((page) => ({
        title: page.title,
        url: pageUrl(page.id),
        snippet: snippetOf(page, query),
        page,
      }));
      const replaced = options.onSearch?.(query, hits, provider);
      return replaced?.map((hit) => ({ ...hit, url: new URL(hit.url, web.url).href })) ?? hits;
    };
    apis[provider].answer(exchange, find);
  }

  const listenOnline = (handle: Handler, port?: number) =>
    listen((exchange) => {
      if (!faults.network) return handle(exchange);
      if (faults.network === 'down') exchange.response.socket?.resetAndDestroy();
    }, port);

  const servePage = serveWeb(site, routes, gate, stats);
  const otherSites: OtherSite[] = [];
  const web = await listenOnline((exchange) =>
    exchange.url.pathname === '/w/api.php' ? serveSearch('wikipedia', exchange) : servePage(exchange),
  );
  const search = await listenOnline(async (exchange) => {
    const name = exchange.url.pathname.split('/')[1];
    const provider = PROVIDERS.find((candidate) => candidate === name);
    if (provider) return serveSearch(provider, exchange);
    if (name !== 'reader') return sendText(exchange.response, 404, 'No such search API');
    if ((await gate('reader', exchange.response, jina)) !== 'handled') answerAsJinaReader(exchange, site);
  });
  const standIn = createStandIn(createIdealReader(corpus), model, stats);
  const modelServer = await listen(serveModel(standIn, gate, stats, () => faults.model === 'down'));

  const urls = { web: web.url, search: search.url, model: modelServer.url };
  return {
    env: settingsFor(urls, model.names[0]),
    urls,
    corpus,
    pageUrl,
    /** The same pages and routes at another origin, with faults of its own. `onSearch` can send hits there. */
    async addSite(fault?: SiteFault): Promise<OtherSite> {
      const added = await startOtherSite(listenOnline, servePage, fault);
      otherSites.push(added);
      return added;
    },
    stats,
    /** Zeroes the counters, except for the calls now in flight. */
    resetStats: () => void Object.assign(stats, emptyStats(), { callsInFlight: stats.callsInFlight }),
    // These four are live: assign to their properties, or delete them, at any time.
    faults,
    latencyMs,
    routes,
    model,
    async close() {
      await Promise.all([web.close(), search.close(), modelServer.close(), ...otherSites.map(({ stop }) => stop())]);
    },
  };
}
