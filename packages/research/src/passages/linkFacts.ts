import { type FieldSpec, fieldWords } from '@footnote/contract';
import { type Fact, linksOf, namesSubject, type Page, siteOf, termsOf } from '@footnote/text';
import type { Draft } from '../stages/draft.ts';

const OF_ANY_LINK = new Set(termsOf('url link page address web official main company profile account'));
const OF_A_WEBSITE = new Set(termsOf('website site homepage home domain visit'));
const LINKS_A_FIELD = 3;

/** A page's text leaves out where its links lead. For a field that asks for an address, the likely ones become facts. */
export function withLinkFacts({ fieldSpecs, subject }: Draft, page: Page): Page {
  const specs = (fieldSpecs ?? []).filter(({ type }) => type === 'url');
  if (specs.length === 0 || !page.url.startsWith('http')) return page;
  const facts = specs.flatMap((spec) => linksFor(spec, page, subject).slice(0, LINKS_A_FIELD));
  return { ...page, facts: [...(page.facts ?? []), ...new Map(facts.map((fact) => [fact.text, fact])).values()] };
}

function linksFor(spec: FieldSpec, page: Page, subject: string | null): Fact[] {
  const name = fieldWords({ ...spec, description: undefined });
  const wanted = termsOf(name).filter((term) => !OF_ANY_LINK.has(term) && !OF_A_WEBSITE.has(term));
  const fact = (label: string, url: string): Fact => ({ where: 'link', text: `${label}: ${url}` });
  const links = linksOf(page);
  if (wanted.length > 0) {
    const leadsThere = (words: string) => termsOf(words).some((term) => wanted.includes(term));
    return links
      .filter(({ url, text }) => leadsThere(`${text} ${siteOf(url)}`) && !/share|intent/.test(url))
      .map(({ url, text }) => fact(text || name, url));
  }
  const isWebsite = (text: string) =>
    termsOf(text).some((term) => OF_A_WEBSITE.has(term)) || (subject !== null && namesSubject(text, subject));
  const elsewhere = links.filter(({ url, text }) => siteOf(url) !== siteOf(page.url) && isWebsite(text));
  return [
    ...elsewhere.map(({ url, text, under }) =>
      fact(`Website link "${[...(under ?? []), text].filter(Boolean).join(', ')}"`, url),
    ),
    fact('The website that this page is on', `${new URL(page.url).origin}/`),
  ];
}
