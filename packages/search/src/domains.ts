import { domainToASCII } from 'node:url';
import type { SearchRequest } from '@footnote/research/ports';

/** As many `site:` operators as leave room for the question in the shortest query limit. */
const GROUP_CHARS = 200;
const OPERATOR_CHARS = ' OR site:'.length;

/** As host names appear in URLs, each once and in order, so that equal lists share a cache entry. */
export function normaliseDomains(domains: string[]): string[] {
  const bare = domains.map((domain) => domain.replace(/^\*?\.|\.$/g, ''));
  return [...new Set(bare.map((domain) => domainToASCII(domain) || encodeURIComponent(domain)))].sort();
}

export function isWantedHost(hostname: string, { includeDomains, excludeDomains }: SearchRequest): boolean {
  const host = `.${hostname.replace(/\.$/, '')}`;
  const covers = (domain: string) => host.endsWith(`.${domain}`);
  return (includeDomains.length === 0 || includeDomains.some(covers)) && !excludeDomains.some(covers);
}

/** Splits a list that one query cannot hold. Always gives at least one group. */
export function domainGroups(domains: string[]): string[][] {
  let group: string[] = [];
  const groups = [group];
  for (const domain of domains) {
    const chars = [...group, domain].reduce((sum, each) => sum + each.length + OPERATOR_CHARS, 0);
    if (group.length > 0 && chars > GROUP_CHARS) {
      group = [];
      groups.push(group);
    }
    group.push(domain);
  }
  return groups;
}
