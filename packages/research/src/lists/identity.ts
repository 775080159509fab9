import type { ListItem } from '@footnote/contract';
import { webAddressOf } from '@footnote/contract/input';
import { addressesIn, nameParts, namesSubject, type SiteLink, siteOf, termsOf, wordsOf } from '@footnote/text';

const LEADS_TO_A_SITE =
  /^(?:(?:visit|go to|view|official|their|the|our) )*(?:web ?site|site|homepage|web|webseite|sitio web)$|^visit$/;

/** The name less its legal form and the words that every item may have: among coworking spaces, "Ward4 Coworking" is "Ward4". */
function ownWords(name: string, description: string): string[] {
  const common = new Set(termsOf(description));
  const words = nameParts(name).flat();
  const own = words.filter((word) => !termsOf(word).some((term) => common.has(term)) && word !== 'the');
  return own.length > 0 ? own : words;
}

/** `acme` of acme.com and of shop.acme.org. */
function hostName(url: string): string {
  return siteOf(url).replace(/(?:\.[a-z]+)+$|-/g, '');
}

/** A name that the description itself has, as "Slack" in "Slack alternatives", is not one of the things described. */
export function isOfDescription(name: string, description: string): boolean {
  return (
    /\b(?:alternatives?|competitors?|rivals?|like|similar)\b/i.test(description) && namesSubject(description, name)
  );
}

/** Whether two entries are one thing. Namesakes have different sites, and a chain's branches different names. */
export function isSameItem(a: ListItem, b: ListItem, description: string): boolean {
  if (a.website && b.website && hostName(a.website) !== hostName(b.website)) return false;
  const [short = [], long = []] = [a, b]
    .map(({ name }) => ownWords(name, description))
    .sort((x, y) => x.length - y.length);
  if (short.join('') === long.join('')) return true;
  const [siteA, siteB] = [a, b].map(({ website }) => website?.replace(/^https?:\/\/(?:www\.)?|\/$/g, ''));
  return siteA !== undefined && siteA === siteB && short.every((word) => long.includes(word));
}

/** A link that may lead to an item's site. One within the list's own site must say so, as a redirect does. */
export function mayLeadToItem({ url, text }: SiteLink, pageUrl: string): boolean {
  return siteOf(url) !== siteOf(pageUrl) || LEADS_TO_A_SITE.test(wordsOf(text).join(' '));
}

/** An item's site: a link on its name, a link or address in its entry, or a host with just its name. */
export function websiteOf({ name, source, quote }: ListItem, links: SiteLink[], description: string): string | null {
  const letters = ownWords(name, description).join('');
  const hosts = [letters, wordsOf(name).join(''), ...wordsOf(description).map((word) => letters + word)];
  const isItsHost = (url: string) => hosts.includes(hostName(url));
  const isItsName = (text: string) => ownWords(text.replace(/^\W*\d+[.)] /, ''), description).join('') === letters;
  const toSites = links.filter(({ text }) => LEADS_TO_A_SITE.test(wordsOf(text).join(' ')) || webAddressOf(text));
  const url =
    links.find(({ text }) => isItsName(text))?.url ??
    toSites.find(({ under = [] }) => namesSubject(under[0] ?? '', name))?.url ??
    toSites.find(({ under = [] }) => isItsName(under[1]?.split(/ [-–—|(]|: /)[0] ?? ''))?.url ??
    [...links.map((link) => link.url), ...addressesIn(quote).flatMap((address) => webAddressOf(address) ?? [])].find(
      isItsHost,
    ) ??
    (isItsHost(source) ? `${new URL(source).origin}/` : null);
  return url && withoutTracking(url);
}

function withoutTracking(address: string): string {
  const url = new URL(address);
  for (const name of [...url.searchParams.keys()]) if (/^utm_|^ref$/.test(name)) url.searchParams.delete(name);
  return url.href;
}
