import { setTimeout as sleep } from 'node:timers/promises';
import { statusFailure } from '@footnote/net/failures';
import { PROXY_FAILURE_HEADER } from '@footnote/net/guardedProxy';
import { parseWebUrl } from '@footnote/net/webUrl';
import { Failure, messageOf } from '@footnote/research/failure';
import { untilAborted } from '@footnote/research/untilAborted';
import type { Page, Request, Response } from 'playwright';
import type { Parser } from '../parser.ts';
import type { Reading, Visit } from '../visit.ts';

const unwantedResources = ['Image', 'Font', 'Media', 'Ping'] as const;
const contentResources = new Set(['document', 'script', 'xhr', 'fetch']);
const pollMs = 100;
/** How long a page must stay unchanged to count as finished. One that still looks unfinished gets longer. */
const quietMs = { full: 200, short: 1_000, loading: 2_500, empty: 5_000 };

/** Loads the page in a tab, and reads it once its scripts have stopped adding to it. */
export async function renderPage(
  tab: Page,
  url: URL,
  visit: Visit,
  parser: Parser,
  timeoutMs: number,
): Promise<Reading> {
  // The first request's turn is awaited here, so that it does not count against the page's time.
  await visit.admit(url);
  const ending = new AbortController();
  const signal = AbortSignal.any([visit.signal, ending.signal]);
  const timeout = new Failure(
    'transient',
    'browser_timeout',
    `The browser did not finish within ${timeoutMs / 1000} s.`,
  );
  const timer = setTimeout(() => ending.abort(timeout), timeoutMs);
  let latest: Reading | undefined;

  async function load(): Promise<Reading> {
    await filterRequests(tab, visit, (error) => ending.abort(error));
    const pending = watchRequests(tab, (error) => ending.abort(error));
    await tab.goto(url.href, { waitUntil: 'commit', timeout: 0 });
    let changedAt = performance.now();
    for (;;) {
      await sleep(pollMs, undefined, { signal });
      const address = tab.url();
      const html = await currentHtml(tab, parser.maxBytes('html'));
      if (html === null || address !== tab.url()) continue;
      const parsed = await parser.inspect({ bytes: Buffer.from(html), type: 'html', charset: 'utf-8' }, visit.signal);
      if (parsed.document.text !== latest?.document.text) changedAt = performance.now();
      latest = { ...parsed, url: address };
      if (performance.now() - changedAt >= quietNeeded(latest, pending.size > 0)) return latest;
    }
  }

  try {
    const reading = await untilAborted(load(), signal);
    return { ...reading, url: parseWebUrl(reading.url).href };
  } catch (error) {
    // A ticker or a clock never stops changing, but the page around it is there.
    if (signal.reason === timeout && latest && !latest.obstacle) return latest;
    signal.throwIfAborted();
    if (error instanceof Failure) throw error;
    throw new Failure('transient', 'browser_failed', `The browser failed: ${messageOf(error).split('\n')[0]}`);
  } finally {
    clearTimeout(timer);
    ending.abort();
  }
}

function quietNeeded({ obstacle, document }: Reading, isLoading: boolean): number {
  const isShort = document.text.length < 400;
  if (isLoading) return obstacle || isShort ? Number.POSITIVE_INFINITY : quietMs.loading;
  if (obstacle) return quietMs.empty;
  return isShort ? quietMs.short : quietMs.full;
}

/** Null while the tab is between two documents. A page past the limit is cut just above it, for the parser to refuse. */
async function currentHtml(tab: Page, maxBytes: number): Promise<string | null> {
  const expression = `(() => {
    const shadowRoots = [...document.querySelectorAll('*')].flatMap((element) => element.shadowRoot ?? []);
    const root = document.documentElement;
    return (root.getHTML?.({ shadowRoots }) ?? root.innerHTML).slice(0, ${maxBytes + 1});
  })()`;
  try {
    return String(await tab.evaluate(expression));
  } catch (error) {
    if (tab.isClosed() || /crash/i.test(messageOf(error))) throw error;
    return null;
  }
}

/** Playwright's `route()` misses redirects, and robots.txt applies to each of them, so this speaks to Chromium itself. */
async function filterRequests(tab: Page, visit: Visit, fail: (error: unknown) => void): Promise<void> {
  const session = await tab.context().newCDPSession(tab);
  const mainFrame = (await session.send('Page.getFrameTree')).frameTree.frame.id;
  let navigations = 0;
  session.on('Fetch.requestPaused', async ({ requestId, request, resourceType, frameId }) => {
    let allowed = resourceType === 'Document' && frameId === mainFrame;
    if (allowed && navigations++ > 0) {
      await visit.admit(new URL(request.url)).catch((error) => {
        allowed = false;
        fail(error);
      });
    }
    const answer = allowed
      ? session.send('Fetch.continueRequest', { requestId })
      : session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    // The tab may have closed meanwhile.
    await answer.catch(() => {});
  });
  const patterns = (['Document', ...unwantedResources] as const).map((resourceType) => ({ resourceType }));
  await session.send('Fetch.enable', { patterns });
}

/** Gives the live set of requests that may yet bring text, and fails the page if its own document is an error. */
function watchRequests(tab: Page, fail: (error: unknown) => void): Set<Request> {
  const pending = new Set<Request>();
  const isPage = (request: Request) => request.isNavigationRequest() && request.frame() === tab.mainFrame();
  tab.on('request', (request) => contentResources.has(request.resourceType()) && pending.add(request));
  tab.on('requestfinished', (request) => pending.delete(request));
  tab.on('requestfailed', (request) => {
    pending.delete(request);
    const reason = request.failure()?.errorText;
    if (!isPage(request) || reason === 'net::ERR_ABORTED') return;
    fail(new Failure('transient', 'browser_failed', `The browser could not load the page (${reason}).`));
  });
  tab.on('response', (response) => isPage(response.request()) && response.status() >= 400 && fail(failureOf(response)));
  tab.on('popup', (popup) => popup.close().catch(() => {}));
  return pending;
}

function failureOf(response: Response): Failure {
  const head = { url: response.url(), status: response.status(), headers: response.headers() };
  const proxyCode = head.headers[PROXY_FAILURE_HEADER];
  if (!proxyCode) return statusFailure(head);
  return new Failure('transient', 'browser_failed', `The browser could not load the page (${proxyCode}).`);
}
