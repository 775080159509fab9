import type { ListItem } from '@footnote/contract';
import { webAddressOf } from '@footnote/contract/input';
import { addressesIn, namesSubject, type SiteLink, siteOf, termsOf, wordsOf } from '@footnote/text';

const LEADS_TO_A_SITE = /^(?:(?:visit|go to|view|official|their|the|our) )*(?:web ?site|site|homepage|web|webseite|sitio web)$|^visit$/;
/** A host with fewer letters of a name than this may have them by chance. */
const LETTERS_OF_A_NAME = 4;

/** The name less the words that every item may have: "Ward4 Coworking" is "Ward4" among coworking spaces. */
function ownWords(name: string, description: string): string[] {
  const common = new Set(termsOf(`${description} inc llc ltd gmbh co`));
  const words = wordsOf(name);
  const own = words.filter((word) => termsOf(word).some((term) => !common.has(term)));
  return own.length > 0 ? own : words;
}

/** Whether two entries are one thing, under two spellings of its name or with one website. */
export function isSameItem(a: ListItem, b: ListItem, description: string): boolean {
  const [siteA, siteB] = [a, b].map(({ website }) => website?.replace(/^https?:\/\/(?:www\.)?|\/$/g, ''));
  if (siteA && siteA === siteB) return true;
  const key = (words: string[]) => words.join('');
  if (key(wordsOf(a.name)) === key(wordsOf(b.name))) return true;
  const areApart = a.website && b.website && siteOf(a.website) !== siteOf(b.website);
  return !areApart && key(ownWords(a.name, description)) === key(ownWords(b.name, description));
}

/** An item's site: a link on its name, a link or address beside it, or the page itself if that is the item's. */
export function websiteOf({ name, source, quote }: ListItem, links: SiteLink[], description: string): string | null {
  const letters = ownWords(name, description).join('');
  const isItsHost = (url: string) =>
    letters.length >= LETTERS_OF_A_NAME && siteOf(url).replace(/\.[^.]*$|-/g, '').includes(letters);
  const isItsName = (text = '') =>
    namesSubject(text, name) && ownWords(text.replace(/^\W*\d+[.)]? /, ''), description).join('') === letters;
  const beside = links.filter(({ under = '' }) => namesSubject(under, name));
  const written = quote.includes('\n- ') ? [] : addressesIn(quote).flatMap((address) => webAddressOf(address) ?? []);
  const url =
    links.find(({ url }) => isItsHost(url))?.url ??
    links.find(({ text }) => isItsName(text))?.url ??
    beside.find(({ text }) => LEADS_TO_A_SITE.test(wordsOf(text).join(' ')) || webAddressOf(text))?.url ??
    written.find(isItsHost) ??
    (isItsHost(source) ? `${new URL(source).origin}/` : null);
  return url && withoutTracking(url);
}

function withoutTracking(address: string): string {
  const url = new URL(address);
  for (const name of [...url.searchParams.keys()]) if (/^utm_|^ref$/.test(name)) url.searchParams.delete(name);
  return url.href;
}
