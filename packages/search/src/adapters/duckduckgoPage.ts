import { DomUtils, parseDocument } from 'htmlparser2';
import type { Hit } from '../adapter.ts';

type Element = ReturnType<typeof DomUtils.findAll>[number];

export interface ResultsPage {
  hits: Hit[];
  isChallenge: boolean;
  saysNoResults: boolean;
}

/** Reads a page of DuckDuckGo's HTML or Lite endpoint. In both, a hit's details follow its link. */
export function readResultsPage(html: string): ResultsPage {
  const page: ResultsPage = { hits: [], isChallenge: false, saysNoResults: false };
  let hit: Hit | undefined;
  for (const element of DomUtils.findAll(() => true, parseDocument(html).children)) {
    if (element.attribs.id === 'challenge-form' || hasClass(element, 'anomaly-modal__title')) page.isChallenge = true;
    else if (hasClass(element, 'no-results', 'result--no-result')) page.saysNoResults = true;
    else if (hasClass(element, 'result__a', 'result-link')) {
      const url = targetOf(element.attribs.href ?? '');
      hit = url && !isAd(element) ? { url, title: DomUtils.textContent(element), snippet: '', date: null } : undefined;
      if (hit) page.hits.push(hit);
    } else if (hit && hasClass(element, 'result__snippet', 'result-snippet'))
      hit.snippet = DomUtils.textContent(element);
    else if (hit && hasClass(element, 'result__extras__url', 'timestamp')) {
      hit.date = /(?:^|\s)(\d{4}-\d\d-\d\d)T/.exec(DomUtils.textContent(element))?.[1] ?? null;
    }
  }
  return page;
}

function hasClass(element: Element, ...names: string[]): boolean {
  return element.attribs.class?.split(/\s+/).some((name) => names.includes(name)) ?? false;
}

function isAd(link: Element): boolean {
  for (let node = link.parent; node && DomUtils.isTag(node); node = node.parent) {
    if (hasClass(node, 'result--ad', 'result-sponsored')) return true;
  }
  return false;
}

/** A link is either direct, or goes through `/l/?uddg=<target>`. */
function targetOf(href: string): string | undefined {
  const url = URL.parse(href, 'https://duckduckgo.com');
  const isWrapped = url?.hostname.endsWith('duckduckgo.com') && url.pathname === '/l/';
  return (isWrapped ? url?.searchParams.get('uddg') : href && url?.href) || undefined;
}
