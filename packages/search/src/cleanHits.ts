import { dropAnchor } from '@footnote/net';
import { isWantedHost } from '@footnote/research/domains';
import type { SearchRequest } from '@footnote/research/ports';
import { DomUtils, parseDocument } from 'htmlparser2';
import type { Hit } from './adapter.ts';

const TRACKING_PARAMETER =
  /^(utm_\w+|gclid|gclsrc|gad_source|[gw]braid|dclid|fbclid|msclkid|yclid|twclid|ttclid|igshid|srsltid|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi|ref_src)(=|$)/i;
/** The click-through addresses of the engines' own advertisements. */
const AD_LINK =
  /(^|\.)(duckduckgo\.com\/y\.js|bing\.com\/acli?c?k|google\.com\/aclk|googleadservices\.com\/|doubleclick\.net\/)/;
const TITLE_CHARS = 300;
const SNIPPET_CHARS = 600;

/** The first `topK` hits that are wanted web pages: no advertisements, no tracking, and nothing twice. */
export function cleanHits<T extends Hit>(hits: T[], request: SearchRequest): T[] {
  const seen = new Set<string>();
  const kept: T[] = [];
  for (const hit of hits) {
    const url = pageUrl(hit.url);
    if (!url || !isWantedHost(url.hostname, request)) continue;
    const title = oneLine(hit.title, TITLE_CHARS) || url.hostname;
    const snippet = oneLine(hit.snippet, SNIPPET_CHARS);
    const identities = [addressOf(url), ...(snippet ? [`${title}\n${snippet}`.toLowerCase()] : [])];
    if (identities.some((identity) => seen.has(identity))) continue;
    for (const identity of identities) seen.add(identity);
    kept.push({ ...hit, title, snippet, url: url.href });
  }
  return kept.slice(0, request.topK);
}

function pageUrl(text: string): URL | null {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || AD_LINK.test(url.hostname + url.pathname)) return null;
  url.username = '';
  url.password = '';
  dropAnchor(url);
  // Not through URLSearchParams, which would respell the parameters that stay.
  const parameters = url.search.slice(1).split('&');
  url.search = parameters.filter((parameter) => !TRACKING_PARAMETER.test(parameter)).join('&');
  return url;
}

/** Equal for spellings that nearly always lead to the same page. */
function addressOf({ host, pathname, search, hash }: URL): string {
  return host.replace(/^www\./, '') + pathname.replace(/\/$/, '') + search + hash;
}

function oneLine(text: string, chars: number): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return line.slice(0, chars).replace(/[\ud800-\udbff]$/, '');
}

/** The text of a snippet that holds entities and highlighting. Other angle brackets, as in `Vec<T>`, are text. */
export function highlightedText(html: string): string {
  if (!/[<&]/.test(html)) return html;
  return DomUtils.textContent(parseDocument(html.replace(/<(?!\/?(?:strong|span|b|em)\b)/g, '&lt;')));
}
