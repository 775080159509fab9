import { setMaxListeners } from 'node:events';
import { asFailure, Failure } from '@footnote/contract';
import type { RateLimiter } from '@footnote/net';
import {
  type AddressGuardOptions,
  createAddressGuard,
  createHttpClient,
  dropAnchor,
  parseWebUrl,
  statusFailure,
} from '@footnote/net';
import { untilAborted } from '@footnote/research/calls';
import type { Call, Page, PageReader, RateLedger } from '@footnote/research/ports';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import { type BrowserOptions, browserDefaults, RecycledBrowser } from './browser/recycledBrowser.ts';
import { renderPage } from './browser/renderPage.ts';
import { type Download, download, downloadDefaults } from './download.ts';
import { saysSomething } from './html/obstacles.ts';
import { type JinaReaderOptions, readThroughJina } from './jinaReader.ts';
import { noTextFailure, obstacleFailure } from './pageFailures.ts';
import type { Parser } from './parser.ts';
import { PendingRead, UNWANTED } from './pendingRead.ts';
import { createRobotsCheck } from './robots.ts';
import { SiteHealth } from './siteHealth.ts';
import { createSiteLimiter } from './siteLimiter.ts';
import type { Reading, Visit } from './visit.ts';

export interface PageReaderOptions extends AddressGuardOptions, Partial<typeof downloadDefaults> {
  /** Stays the caller's to close. */
  parser: Parser;
  limiter: RateLimiter;
  /** Where the workers note which sites are failing. */
  ledger: RateLedger;
  /** Whether something other than a site can be reached. Asked only when no site can. */
  isOnline(): Promise<boolean>;
  userAgent: string;
  /** Requests a second to one site, across all workers. */
  hostRate: number;
  browser: BrowserOptions;
  /** Without it, Jina Reader is never asked. */
  jina?: JinaReaderOptions | null;
}

/** Failures of ours that another reader might not have. A missing, forbidden or oversized page stays so. */
const worthAskingJina = /^(no_text|no_browser|browser_\w+|\w+_wall|timeout|connection_lost|http_(403|5\d\d))$/;
const maxRefreshes = 3;
const longPageChars = 250_000;
/** Part of the cache key. Raise it when a page is read differently, so that older readings are not served. */
const readingVersion = 3;

export function createPageReader(options: PageReaderOptions): PageReader & { close(): Promise<void> } {
  const { parser, limiter, userAgent, jina, proxyFor } = options;
  const guard = createAddressGuard(options);
  const http = createHttpClient({ userAgent, guard, proxyFor });
  const jinaHttp = createHttpClient({ userAgent, guard: null, proxyFor });
  const { timeoutMs, requestsAtOnce } = { ...downloadDefaults, ...options };
  const siteLimiter = createSiteLimiter(limiter, options.hostRate);
  const robots = createRobotsCheck(http, siteLimiter, timeoutMs);
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const health = new SiteHealth({ ledger: options.ledger, isOnline: options.isOnline, probe });
  const link = new PQueue({ concurrency: requestsAtOnce });
  const downloading = { ...downloadDefaults, ...options, http, health, link };
  const reads = new Map<string, PendingRead>();
  const longPages = new LRUCache<string, Page>({ maxSize: 25e6, sizeCalculation: ({ text }) => text.length });
  /** Pages that came after their step had gone on, which its session may soon come back for. */
  const latecomers = new LRUCache<string, Download>({
    ttl: 60_000,
    ttlAutopurge: true,
    maxSize: 32 * 2 ** 20,
    sizeCalculation: ({ bytes }) => bytes.length + 1,
  });
  const browser = new RecycledBrowser(options.browser, { guard, proxyFor }, userAgent);
  const browserTimeoutMs = options.browser.timeoutMs ?? browserDefaults.timeoutMs;

  async function probe(url: string): Promise<void> {
    const { signal } = closing;
    const beforeHop = (hop: URL) => siteLimiter.awaitTurn(hop, { signal, urgent: true });
    const limits = { timeoutMs, maxBytes: 1, truncate: true, maxRedirects: 0 };
    const response = await http.request({ url, signal, beforeHop, ...limits });
    if (response.status >= 400) throw statusFailure(response);
  }

  function startVisit(call: Call, read: PendingRead): Visit {
    return {
      signal: call.signal,
      get urgent() {
        return read.isUrgent;
      },
      read,
      permit: (url) => robots.check(url, call),
      async admit(url, dismissal) {
        await robots.check(url, call);
        const signals = dismissal ? [call.signal, dismissal] : [call.signal];
        await read.takeTurn((caller) => siteLimiter.awaitTurn(url, caller), signals);
      },
      nextTurn: (url, signal) => siteLimiter.awaitTurn(url, { signal, urgent: true }),
      stayAway: siteLimiter.stayAway,
    };
  }

  async function readPlainly(url: URL, visit: Visit, refreshes = 0): Promise<Reading> {
    const file = latecomers.get(url.href) ?? (await download(url, visit, downloading));
    if (visit.read.isWanted) latecomers.delete(url.href);
    else latecomers.set(url.href, file);
    const input = { ...file, urgent: visit.urgent };
    const reading = { ...(await visit.read.ourWork(() => parser.inspect(input, visit.signal))), url: file.url };
    const next = reading.refreshTo ? parseWebUrl(reading.refreshTo, new URL(file.url)) : null;
    if (!next || next.href.split('#')[0] === file.url.split('#')[0]) return reading;
    if (refreshes < maxRefreshes) return readPlainly(next, visit, refreshes + 1);
    throw new Failure('permanent', 'too_many_redirects', `The page forwards more than ${maxRefreshes} times.`);
  }

  async function readDirectly(url: URL, visit: Visit): Promise<Page> {
    const plain = await readPlainly(url, visit);
    const needsScripts = plain.obstacle === 'needs_scripts';
    if (plain.obstacle ? !needsScripts : !plain.mayGrow) return toPage(plain);
    try {
      const target = new URL(plain.url);
      const render = () => browser.withTab(visit, (tab) => renderPage(tab, target, visit, parser, browserTimeoutMs));
      return toPage(await visit.read.ourWork(render));
    } catch (error) {
      visit.signal.throwIfAborted();
      if (error === UNWANTED) throw error;
      if (!needsScripts && saysSomething(plain.document.text)) return toPage(plain);
      const isTextOutOfReach = !jina && error instanceof Failure && /^no_(browser|text)$/.test(error.code);
      if (isTextOutOfReach && declaresContact(plain))
        return toPage({ url: plain.url, document: { ...plain.document, text: '' } });
      if (!(error instanceof Failure && error.code === 'no_browser')) throw error;
      throw new Failure('permanent', 'no_browser', `The page needs scripts to show its text. ${error.message}`);
    }
  }

  async function readAnyhow(url: URL, visit: Visit): Promise<Page> {
    try {
      return await readDirectly(url, visit);
    } catch (error) {
      visit.signal.throwIfAborted();
      if (error === UNWANTED) throw error;
      const failure = asPageFailure(error);
      // A site that was passed over after this page had failed on it may still answer another reader.
      const { code } = visit.read.hasAskedSite && failure.cause instanceof Failure ? failure.cause : failure;
      const hasLogin = url.username !== '' || url.password !== '';
      // A route after `#` would not reach Jina, which would read the app's first page instead.
      if (!jina || hasLogin || url.hash !== '' || !worthAskingJina.test(code)) throw failure;
      try {
        const page = toPage(await readThroughJina(url, visit, jina, { http: jinaHttp, guard, limiter, parser }));
        await health.pardon(url);
        return page;
      } catch (jinaError) {
        visit.signal.throwIfAborted();
        if (jinaError === UNWANTED) throw jinaError;
        const message = `${failure.message} Jina Reader could not read it either: ${asFailure(jinaError).message}`;
        throw new Failure(failure.kind, failure.code, message, failure.options);
      }
    }
  }

  /** The cache gives each caller a copy of its own, and many rows may read one long document. */
  function oneCopyOf(page: Page): Page {
    if (page.text.length < longPageChars) return page;
    const known = longPages.get(page.url);
    if (known?.retrievedAt === page.retrievedAt) return known;
    longPages.set(page.url, page);
    return page;
  }

  async function read(address: string, call: Call): Promise<Page> {
    const url = pageUrl(address);
    const pending: PendingRead =
      reads.get(url.href) ??
      new PendingRead(url.origin, () => reads.get(url.href) === pending && reads.delete(url.href));
    reads.set(url.href, pending);
    // What was read with a private network allowed must not be served to a process that may not reach it.
    const key = [url.href, options.allowNetworks, readingVersion];
    const compute = (signal: AbortSignal) =>
      pending.run(() => readAnyhow(url, startVisit({ ...call, signal }, pending)));
    try {
      return oneCopyOf(
        await pending.awaitedBy(call, () => untilAborted(call.remember('page', key, compute), call.signal)),
      );
    } catch (error) {
      call.signal.throwIfAborted();
      // This caller came just as the read was ending for want of one.
      if (error === UNWANTED) return read(address, call);
      throw error;
    }
  }

  return {
    read,
    progressOf(address) {
      const pending = reads.get(pageUrl(address).href);
      if (!pending?.isRunning) return 'in_line';
      if (pending.isWorking) return 'in_line';
      const awaitsTurn = pending.awaitsTurn || robots.isInLine(pending.origin);
      if (awaitsTurn && (pending.hasTimedOut || health.isStalled(pending.origin))) return 'held';
      if (pending.hasTimedOut) return 'timed_out';
      if (awaitsTurn) return 'in_line';
      return health.isStalled(pending.origin) ? 'stalled' : 'asked';
    },
    outageAt: (urls, signal) => untilAborted(health.outageAt(urls), signal),
    async close() {
      closing.abort();
      await Promise.all([browser.close(), http.close(), jinaHttp.close()]);
    },
  };
}

function pageUrl(address: string): URL {
  const url = parseWebUrl(address);
  dropAnchor(url);
  return url;
}

/** Worth having when nothing can show the rest of the page. */
function declaresContact({ document }: Reading): boolean {
  return document.facts?.some(({ values }) => values?.phone || values?.address || values?.email) ?? false;
}

function toPage({ url, document, obstacle }: Reading): Page {
  if (obstacle) throw obstacleFailure(obstacle);
  if (document.text === '' && !document.facts?.length) throw noTextFailure();
  return { ...document, url, retrievedAt: new Date().toISOString() };
}

/** Permanent means that this page is bad, and transient that the network or the site may recover. */
function asPageFailure(error: unknown): Failure {
  const failure = asFailure(error);
  // On some systems, being offline looks just like an unknown name.
  const mayPass = failure.code === 'host_not_found' || failure.kind === 'unavailable';
  return mayPass ? new Failure('transient', failure.code, failure.message, failure.options) : failure;
}
