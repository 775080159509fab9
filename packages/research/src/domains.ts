import { domainToASCII } from 'node:url';
import type { SearchRequest } from './ports.ts';

type SiteLimits = Pick<SearchRequest, 'includeDomains' | 'excludeDomains'>;

/** As host names appear in URLs, each once and in order, so that equal lists share a cache entry. */
export function normaliseDomains(domains: string[]): string[] {
  const bare = domains.map((domain) => domain.replace(/^\*?\.|\.$/g, ''));
  return [...new Set(bare.map((domain) => domainToASCII(domain) || encodeURIComponent(domain)))].sort();
}

export function isWantedHost(hostname: string, { includeDomains, excludeDomains }: SiteLimits): boolean {
  const host = `.${hostname.replace(/\.$/, '')}`;
  const covers = (domain: string) => host.endsWith(`.${domain}`);
  return (includeDomains.length === 0 || includeDomains.some(covers)) && !excludeDomains.some(covers);
}
