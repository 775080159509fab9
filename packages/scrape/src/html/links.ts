import type { Link } from '@footnote/text';
import { ancestors, collapseSpace, headingLevel, shortText } from './elements.ts';
import type { Element, HtmlTree } from './tree.ts';

const maxTextChars = 80;
const maxHrefChars = 200;
/** Menus stand at a page's two ends, and a list's entries link to other sites from anywhere. */
const most = { atEachEnd: 70, otherSites: 300 };
const leadsNowhere = /^(?:#|javascript:|data:|$)|\.(?:jpe?g|png|gif|webp|svg|zip|mp[34])(?:\?|$)/i;
const wholeUrl = /^(?:https?:)?\/\/([^/?#]*)/i;

/** The links that say where they lead: the site's own menus, and those to other sites. */
export function readLinks({ elements }: HtmlTree): Link[] {
  const base = elements.find(({ tag }) => tag === 'base')?.attributes.href;
  const found = new Map<string, { anchor: Element; entry: Element | undefined; host: string }>();
  const linksTo = new Map<string, number>();
  let entry: Element | undefined;
  for (const element of elements) {
    if (headingLevel(element) > 0 || /^(?:tr|dt|footer|nav)$/.test(element.tag)) entry = element;
    const href = element.tag === 'a' ? (element.attributes.href?.trim() ?? '') : '';
    if (href.length > maxHrefChars || leadsNowhere.test(href)) continue;
    const host = wholeUrl.exec(href)?.[1] ?? '';
    linksTo.set(host, (linksTo.get(host) ?? 0) + 1);
    // A picture often has the same link as the words after it.
    if (!found.has(href) || textOf(found.get(href)?.anchor) === '') found.set(href, { anchor: element, entry, host });
  }
  // The parser is not told the page's address. A site that writes whole URLs for its own pages has the most of them.
  const isOwn = (host: string) => host === '' || (linksTo.get(host) ?? 0) > most.atEachEnd;
  const all = [...found];
  const own = all.filter(([, { host }]) => isOwn(host));
  const kept = new Set([
    ...own.slice(0, most.atEachEnd),
    ...own.slice(-most.atEachEnd),
    ...own
      .filter(([href]) => /^(?:tel|mailto):|^(?:https?:\/\/[^/]+)?\/[^/?]{2,25}\/?$/.test(href))
      .slice(0, most.atEachEnd),
    ...all.filter(([, { host }]) => !isOwn(host)).slice(0, most.otherSites),
  ]);
  return all
    .filter((link) => kept.has(link))
    .map(([href, { anchor, entry, host }]) => {
      const text = textOf(anchor);
      const under =
        isOwn(host) && !/web ?site/i.test(text) ? [] : [openingAround(anchor), nameOf(entry)].filter(Boolean);
      return { href: base ? resolved(href, base) : href, text, ...(under.length > 0 && { under }) };
    });
}

function textOf(anchor: Element | undefined): string {
  if (!anchor) return '';
  const { title = '', 'aria-label': label = title } = anchor.attributes;
  return shortText(anchor, maxTextChars) || collapseSpace(label.slice(0, maxTextChars));
}

function openingAround(anchor: Element): string {
  const line = ancestors(anchor, 4).find(({ tag }) => tag === 'li' || tag === 'p');
  const first = line?.children.find((child) => typeof child !== 'string' || child.trim() !== '');
  if (!first || first === anchor) return '';
  return typeof first === 'string' ? collapseSpace(first.slice(0, 200)).slice(0, 40) : shortText(first, maxTextChars);
}

function nameOf(entry: Element | undefined): string {
  if (!entry || entry.tag === 'footer' || entry.tag === 'nav') return '';
  const parts = entry.tag === 'tr' ? entry.children.slice(0, 6).filter((cell) => typeof cell !== 'string') : [entry];
  return parts.map((part) => shortText(part, maxTextChars)).find((text) => /\p{L}/u.test(text)) ?? '';
}

/** A base that is itself relative leaves the link relative to the site's root. */
function resolved(href: string, base: string): string {
  const placeholder = 'http://site.invalid';
  return URL.parse(href, URL.parse(base, placeholder)?.href)?.href.replace(placeholder, '') ?? href;
}
