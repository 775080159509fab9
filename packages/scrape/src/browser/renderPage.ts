import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, messageOf } from '@footnote/contract';
import { parseWebUrl } from '@footnote/net';
import { awakeTimeout } from '@footnote/research/awakeTime';
import { untilAborted } from '@footnote/research/calls';
import type { Page } from 'playwright';
import type { Parser } from '../parser.ts';
import type { Reading, Visit } from '../visit.ts';
import { filterRequests, watchRequests } from './tabRequests.ts';

const pollMs = 100;
/** How long a page must stay unchanged to count as finished. One that still looks unfinished gets longer. */
const quietMs = { full: 200, short: 500, unfilled: 2_000, empty: 5_000 };
/** A page with plenty of text is not kept waiting by requests that never end, such as analytics. */
const patienceMs = 2_500;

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
  const cancelTimeout = awakeTimeout(
    timeoutMs,
    () => ending.abort(timeout),
    () => visit.read.awaitsTurn,
  );
  let latest: Reading | undefined;

  async function load(): Promise<Reading> {
    await filterRequests(tab, visit, (error) => ending.abort(error));
    const traffic = watchRequests(tab, (error) => ending.abort(error));
    await tab.goto(url.href, { waitUntil: 'commit', timeout: 0 });
    let changedAt = performance.now();
    let latestHtml: string | undefined;
    for (;;) {
      await sleep(pollMs, undefined, { signal });
      const address = tab.url();
      const html = await currentHtml(tab, parser.maxBytes('html'));
      if (html === null || address !== tab.url()) continue;
      if (!latest || html !== latestHtml) {
        const parsed = await parser.inspect({ bytes: Buffer.from(html), type: 'html', charset: 'utf-8' }, visit.signal);
        if (parsed.document.text !== latest?.document.text) changedAt = performance.now();
        latest = { ...parsed, url: parseWebUrl(address).href };
        latestHtml = html;
      }
      if (isFinished(latest, performance.now() - changedAt, traffic.quietForMs())) return latest;
    }
  }

  try {
    return await untilAborted(load(), signal);
  } catch (error) {
    // A ticker or a clock never stops changing, but the page around it is there.
    if (signal.reason === timeout && latest && !latest.obstacle) return latest;
    signal.throwIfAborted();
    if (error instanceof Failure) throw error;
    throw new Failure('transient', 'browser_failed', `The browser failed: ${messageOf(error).split('\n')[0]}`);
  } finally {
    cancelTimeout();
    ending.abort();
  }
}

function isFinished({ obstacle, mayGrow, document }: Reading, unchangedMs: number, noTrafficMs: number): boolean {
  const state = obstacle ? 'empty' : mayGrow ? 'unfilled' : document.text.length < 400 ? 'short' : 'full';
  return Math.min(unchangedMs, noTrafficMs) >= quietMs[state] || (state === 'full' && unchangedMs >= patienceMs);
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
