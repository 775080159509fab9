import { Failure } from '@footnote/contract';
import { urlsIn, webAddressOf } from '@footnote/contract/input';
import { isParked, siteOf } from '@footnote/text';
import { isWantedHost, normaliseDomains } from '../domains.ts';
import type { Page } from '../ports.ts';
import { type SessionRecord, WEB_SOURCE } from '../records.ts';
import type { PageLoader } from './pageLoader.ts';
import type { Miss } from './readingFailure.ts';

const MOST_IN_A_QUESTION = 5;
/** The server was not reached in this way, so another spelling of its address may do. */
const NOT_REACHED =
  /^(?:tls_failed|connection_(?:refused|lost)|host_not_found|network_error|proxy_refused|bad_response)$/;

/** The addresses that a session starts from, as they were typed. */
export function startAddresses(session: SessionRecord): string[] {
  const { urls, query, source } = session;
  if (source !== WEB_SOURCE) return [];
  const named = urlsIn(query).filter(
    (url) => isAllowed(session, url) && !urls.some((given) => webAddressOf(given) === url),
  );
  return [...new Set([...urls, ...named.slice(0, MOST_IN_A_QUESTION)])];
}

/** Whether the session's limits on sites let it use a page that it was not given. */
export function isAllowed({ includeDomains, excludeDomains }: SessionRecord, url: string): boolean {
  const limits = { includeDomains: normaliseDomains(includeDomains), excludeDomains: normaliseDomains(excludeDomains) };
  return isWantedHost(URL.parse(url)?.hostname ?? '', limits);
}

export type StartPage = { url: string; page: Page } | Miss;

/** Reads one of those addresses. A bare domain is tried as a browser would try it. */
export async function readStartPage(typed: string, loader: PageLoader): Promise<StartPage> {
  const misses: Miss[] = [];
  for (const url of spellingsOf(typed)) {
    await loader.takeAll([url]);
    const page = loader.pagesAt([url]).get(url);
    if (page && !isParked(page)) return { url, page };
    if (page) return { url, failure: parked(url) };
    const miss = loader.misses.find((each) => each.url === url);
    if (miss) misses.push(miss);
    if (!miss || !NOT_REACHED.test(miss.failure.code)) break;
  }
  const tooOld = new Failure('permanent', 'too_old', 'The page is older than the date that was asked for.');
  const telling = misses.find(({ failure }) => !NOT_REACHED.test(failure.code));
  return telling ?? misses[0] ?? { url: webAddressOf(typed) ?? typed, failure: tooOld };
}

function spellingsOf(typed: string): string[] {
  const url = webAddressOf(typed) ?? typed;
  if (/^\s*https?:/i.test(typed)) return [url];
  const { host, hostname } = new URL(url);
  const lacksWww = siteOf(url) === hostname && /\p{L}$/u.test(hostname);
  return [url, url.replace('https:', 'http:'), ...(lacksWww ? [url.replace(host, `www.${host}`)] : [])];
}

function parked(url: string): Failure {
  return new Failure('permanent', 'parked_domain', `${new URL(url).host} is parked or for sale: it has no site.`);
}
