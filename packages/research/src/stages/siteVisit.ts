import { fieldWords } from '@footnote/contract';
import { webAddressOf } from '@footnote/contract/input';
import {
  nameOfPage,
  namesSubject,
  partAround,
  promisingLinks,
  shownText,
  siteOf,
  type TimeSlice,
} from '@footnote/text';
import { takeDeclared } from '../passages/declaredValues.ts';
import { weighPages } from '../passages/weighPages.ts';
import type { Page } from '../ports.ts';
import { isOwnPage, openTopics, type SiteWork } from '../work.ts';
import { currentIteration, type Draft, missingFields, pagesSoFar } from './draft.ts';
import { firstQuery } from './firstQuery.ts';
import type { PageLoader } from './pageLoader.ts';
import type { Miss } from './readingFailure.ts';
import { isAllowed, readStartPage, type StartPage, startAddresses } from './startPages.ts';

/** Links that are followed, besides the pages that were given. */
export const LINKS = { atOnce: 4, inAll: 6 };

/** One scrape step on a session's own sites. */
export class SiteVisit {
  readonly misses: Miss[] = [];
  readonly #site: SiteWork;
  /** By the address that was asked for. */
  readonly #pages = new Map<string, Page>();

  constructor(
    private readonly draft: Draft,
    private readonly loader: PageLoader,
    private readonly timeSlice: TimeSlice,
  ) {
    draft.work.site ??= { starts: [], parts: [], others: [], tried: [], next: [], hasFollowed: false, isDue: false };
    this.#site = Object.assign(draft.work.site, { isDue: false });
  }

  /** Null if none of the given pages can be read. */
  async read() {
    const { draft } = this;
    const isFirst = this.#site.starts.length === 0;
    if (isFirst) await this.#readStarts();
    if (this.#site.starts.length === 0) return null;
    const earlier = pagesSoFar(draft);
    await this.#load(earlier);
    let reading = await this.#weigh();
    // A product's page most likely has all there is, so the model reads it before any other.
    const isProduct = this.#own().some(({ facts }) =>
      facts?.some(({ text, where }) => where === 'price box' || text.startsWith('Product')),
    );
    const waits = isFirst && isProduct && draft.model !== null && draft.maxIterations > 1 && draft.effort !== 'low';
    const isFilled = takeDeclared(draft, reading);
    if (!isFilled && !waits) {
      await this.#follow(this.#links().slice(0, Math.min(LINKS.atOnce, LINKS.inAll - this.#site.tried.length)));
      reading = await this.#weigh();
    }
    this.#site.next = isFilled ? [] : this.#links().slice(0, LINKS.atOnce);

    const fresh = [...this.#pages].filter(([url]) => !earlier.includes(url));
    currentIteration(draft).pagesRead = fresh.map(([url, { title }]) => ({ url, title }));
    draft.usage.pages += fresh.length;
    draft.totalSources = pagesSoFar(draft).length;
    return reading;
  }

  async #readStarts(): Promise<void> {
    const { draft } = this;
    const starts = await Promise.all(startAddresses(draft).map((typed) => readStartPage(typed, this.loader)));
    const [first] = starts;
    if (first && draft.subject && webAddressOf(draft.subject)) this.#name(first);
    for (const start of starts) {
      if ('failure' in start) this.misses.push(start);
      else {
        this.#pages.set(start.url, start.page);
        this.#site.starts.push(start.page.url);
      }
      // The other pages of a site that failed are still its own, unless it has no owner.
      if ('failure' in start && start.failure.code === 'parked_domain') continue;
      this.#site.parts.push(partAround(start.url, 'page' in start ? start.page.url : start.url, draft.subject));
    }
  }

  /** An address is no name to search by, or to put to a model. A host names only what its first page is about. */
  #name(start: StartPage): void {
    const { draft } = this;
    const { pathname, hostname } = new URL(start.url);
    if ('failure' in start && pathname !== '/') return;
    const name = 'page' in start ? nameOfPage(start.page, start.page.url) : hostname.replace(/^www\./, '');
    const query = firstQuery({ ...draft, subject: name, query: draft.query.replace(draft.subject ?? '', name) });
    draft.subject = name;
    for (const topic of openTopics(draft.work)) if (topic.queries.length > 0 && !draft.report) topic.queries = [query];
  }

  async #load(urls: string[]): Promise<Map<string, Page>> {
    await this.loader.waitFor(urls);
    const found = [...this.loader.pagesAt([...this.#pages.keys(), ...urls])].filter(([url]) => urls.includes(url));
    for (const [url, page] of found) this.#pages.set(url, page);
    this.misses.push(...this.loader.misses.filter(({ url }) => urls.includes(url)));
    return new Map(found);
  }

  async #follow(links: string[]): Promise<void> {
    this.#site.tried.push(...links);
    this.#site.hasFollowed = true;
    for (const [url, page] of await this.#load(links)) {
      if (!this.#belongs(page)) this.#pages.delete(url);
      else if (!isOwnPage(this.draft.work, page.url)) this.#site.others.push(page.url);
    }
  }

  /** A profile links to its platform's own "About" and "Contact", and any link may be redirected to another site. */
  #belongs(page: Page): boolean {
    const { subject, work } = this.draft;
    if (!isAllowed(this.draft, page.url)) return false;
    if (isOwnPage(work, page.url)) return true;
    if (!subject) return this.#site.parts.some(({ site }) => site === siteOf(page.url));
    return namesSubject(`${page.title}\n${shownText(page)}`, subject);
  }

  #own(): Page[] {
    return [...this.#pages.values()].filter(({ url }) => isOwnPage(this.draft.work, url));
  }

  #links(): string[] {
    const { draft } = this;
    const wanted = draft.fieldSpecs
      ? missingFields(draft).map((spec) => `${fieldWords(spec)} ${/phone|email/.test(spec.type) ? spec.type : ''}`)
      : openTopics(draft.work).map(({ question }) => question.replace(draft.subject ?? '', ''));
    return promisingLinks(wanted, this.#own()).filter(
      (url) => !this.#site.tried.includes(url) && isAllowed(draft, url),
    );
  }

  async #weigh() {
    await this.loader.roomToIndex();
    return weighPages(this.draft, [...this.#pages.values()], this.timeSlice);
  }
}
