import { getDomain } from 'tldts';
import type { Document } from '../document.ts';
import { nameParts } from '../passages/subject.ts';

const PARKED = new RegExp(
  [
    String.raw`\b(?:this|the) domain(?: name)?(?: \S+)? (?:is|may be|might be|has) (?:(?:currently|now|just) )?(?:for sale|available for (?:sale|purchase)|parked|expired|been registered)`,
    String.raw`\b(?:buy|get|purchase|make an offer on|inquire about) this domain\b|\w\.[a-z]{2,10} (?:is|may be) (?:for sale|parked)`,
    String.raw`\bdomain (?:name )?(?:is )?(?:for sale|parked)\b|\bparked (?:free|domain)\b|\bweb ?page is parked\b`,
    'diese domain (?:steht zum verkauf|kaufen|wurde|ist geparkt)|domaine est (?:à vendre|en vente)|dominio (?:está|è) (?:en venta|a la venta|in vendita)',
    String.raw`^(?:welcome to nginx|apache2 \w+ default page|default web site page|account suspended|future home of)\b`,
  ].join('|'),
  'im',
);
const OPENING_CHARS = 600;
/** A page with more to say than this is at most about parked domains. */
const MOST_PARKED_CHARS = 3_000;
const GENERIC_TITLE = /^(?:home(?: ?page)?|welcome|start(?:seite)?|accueil|inicio|index)$/i;

/** Whether a domain shows a seller's or a host's placeholder, in place of its owner's site. */
export function isParked({ title, text }: Document): boolean {
  return (
    text.length <= MOST_PARKED_CHARS && PARKED.test(`${title}\n${text.slice(0, OPENING_CHARS).replace(/^#+ /gm, '')}`)
  );
}

/** What two addresses of one site share: `acme.co.uk` of shop.acme.co.uk, but all of acme.github.io. */
export function siteOf(url: string): string {
  return getDomain(url, { allowPrivateDomains: true }) ?? URL.parse(url)?.host ?? url;
}

/** The part of the web that belongs to a page's owner: a site, and the folder in it. */
export interface SitePart {
  site: string;
  folder: string;
}

/**
 * All of a site, if its first page was asked for or its host has the owner's name. Otherwise the page may be a profile
 * on another's site, and only what lies under it is its own.
 */
export function partAround(asked: string, found: string, name: string | null): SitePart {
  const site = siteOf(found);
  const [first = '', second = ''] = nameParts(name ?? '').flat();
  const host = site.replace(/\.[^.]*$|-/g, '');
  const hasTheName = first.length >= 3 && (host === first || host.startsWith(first + second));
  const isWhole = hasTheName || (new URL(asked).pathname === '/' && siteOf(asked) === site);
  const folder = new URL(found).pathname.replace(/\/(?:[^/]*\.\w{3,5}|home|index)?$/i, '');
  return { site, folder: isWhole ? '' : folder };
}

export function isInPart(url: string, { site, folder }: SitePart): boolean {
  return siteOf(url) === site && `${URL.parse(url)?.pathname}/`.startsWith(`${folder}/`);
}

/** What a page stands for: a site's first page for its owner, and any other for the thing in its title. */
export function nameOfPage({ title, siteName }: Document, url: string): string {
  const { pathname, hostname } = new URL(url);
  const parts = title.split(/ [-–—·•»] |[|｜]/).map((part) => part.trim().replace(/^welcome to /i, ''));
  const names = parts.filter((part) => part !== '' && !GENERIC_TITLE.test(part));
  const bare = (text: string) => text.toLowerCase().replace(/[^\p{L}\d]/gu, '');
  const ofOwner = siteName || names.find((name) => bare(name) !== '' && bare(hostname).includes(bare(name)));
  return ((pathname === '/' && ofOwner) || names[0] || hostname.replace(/^www\./, '')).slice(0, 120);
}
