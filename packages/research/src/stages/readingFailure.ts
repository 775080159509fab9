import type { FailureKind, SessionError } from '@footnote/contract';
import { Failure } from '@footnote/contract';
import type { Call, Ports } from '../ports.ts';

export interface Miss {
  url: string;
  failure: Failure;
  /** Its site kept the step waiting for long, and would do so on every retry. */
  wasSlow?: boolean;
}

/** The code of a page that had not failed when its step went on without it. */
export const LEFT_BEHIND = 'left_behind';

/** So many sites are seldom dead for good, all at once. */
const SITES_FOR_AN_OUTAGE = 4;
const THROTTLED = /^(rate_limited|http_429)$/;

export function asErrors(misses: Miss[]): SessionError[] {
  return misses.map(({ url, failure: { code, message } }) => ({ stage: 'scrape', code, message, url }));
}

export function mayPass({ failure }: Miss): boolean {
  return failure.kind !== 'permanent';
}

/**
 * The failure to wait out, if the pages were missed for a reason that is likely to end: the network is down, or a site
 * that worked before. A session that has no page at all also waits for sites that throttle it, or for several silent ones.
 */
export async function outageBehind(
  misses: Miss[],
  { reader }: Pick<Ports, 'reader'>,
  call: Call,
  hasNoPage = true,
): Promise<Failure | null> {
  const open = misses.filter(mayPass);
  if (open.length === 0) return null;
  const urls = open.map(({ url }) => url);
  const outage = await reader.outageAt?.(urls, call.signal);
  const details = asErrors(misses);
  const cause = open[0]?.failure.message;
  if (outage === 'network') {
    const message = `No site can be reached, and no search can be made. Is the network down? ${cause}`;
    return new Failure('unavailable', 'network_down', message, { details });
  }

  const stated = open.flatMap(({ failure }) => failure.options.retryAfterMs ?? []);
  const retryAfterMs = stated.length > 0 ? Math.min(...stated) : undefined;
  const forThisRow = { details, affectsOnlyRow: true, isWorthWaiting: outage === 'site', retryAfterMs };
  if ((hasNoPage || outage === 'site') && open.every(({ failure }) => THROTTLED.test(failure.code))) {
    const message = `The search results are behind a site's rate limit. ${cause}`;
    return new Failure('unavailable', 'rate_limited', message, forThisRow);
  }
  const silent = open.filter(({ failure }) => !failure.code.startsWith('http_'));
  const areManySilent = new Set(silent.map(({ url }) => URL.parse(url)?.host)).size >= SITES_FOR_AN_OUTAGE;
  if (outage !== 'site' && !(hasNoPage && areManySilent && silent.length === misses.length)) return null;
  const message = `The sites of the search results are down. ${cause}`;
  return new Failure('unavailable', 'no_readable_page', message, forThisRow);
}

export function noReadablePage(misses: Miss[]): Failure {
  const message = `None of the search results could be read (${misses.length} tried). ${misses[0]?.failure.message}`;
  return new Failure(kindOf(misses), 'no_readable_page', message, { details: asErrors(misses) });
}

/** The pages that were read do not answer, and these might. */
export function pagesUnreadable(misses: Miss[]): Failure {
  const pages = misses.length === 1 ? 'one that may' : `${misses.length} that may`;
  const message = `No page that was read has the answer, and ${pages} have it could not be read. ${misses[0]?.failure.message}`;
  return new Failure(kindOf(misses), 'pages_unreadable', message, {
    details: asErrors(misses),
  });
}

function kindOf(misses: Miss[]): FailureKind {
  return misses.some(mayPass) && !misses.some(({ wasSlow }) => wasSlow) ? 'transient' : 'permanent';
}
