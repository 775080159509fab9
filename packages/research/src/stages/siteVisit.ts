import { fieldWords } from '@footnote/contract';
import { webAddressOf } from '@footnote/contract/input';
import { nameOfPage, namesSubject, promisingLinks, shownText, type TimeSlice } from '@footnote/text';
import { takeDeclared } from '../passages/declaredValues.ts';
import { weighPages } from '../passages/weighPages.ts';
import type { Page } from '../ports.ts';
import { openTopics, type SiteWork } from '../work.ts';
import { currentIteration, type Draft, missingFields, pagesSoFar } from './draft.ts';
import { firstQuery } from './firstQuery.ts';
import type { PageLoader } from './pageLoader.ts';
import { type Miss, mayPass } from './readingFailure.ts';
import { readStartPage, startAddresses } from './startPages.ts';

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
    draft.work.site ??= { starts: [], pages: [], tried: [], next: [], hasFollowed: false, isDue: false };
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
    const waits = isFirst && isProduct && draft.maxIterations > 1 && draft.effort !== 'low';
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
    for (const start of await Promise.all(startAddresses(draft).map((typed) => readStartPage(typed, this.loader)))) {
      if ('failure' in start) {
        this.misses.push(start);
        // It is still the row's own if a later try brings it.
        if (mayPass(start)) this.#site.pages.push(start.url);
      } else {
        this.#pages.set(start.url, start.page);
        this.#site.starts.push(start.page.url);
        this.#site.pages.push(start.page.url);
      }
    }
    const address = draft.subject && webAddressOf(draft.subject);
    if (!address) return;
    // An address is no name to search by, or to put to a model.
    const [page] = this.#own();
    draft.subject = page ? nameOfPage(page, page.url) : new URL(address).hostname.replace(/^www\./, '');
    const query = firstQuery({ ...draft, query: draft.query.replace(draft.urls[0] ?? address, draft.subject) });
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
      if (this.#belongs(page)) this.#site.pages.push(page.url);
      else this.#pages.delete(url);
    }
  }

  /** A profile on a directory or a social network links to that site's own "About" and "Contact". */
  #belongs(page: Page): boolean {
    const { subject, row } = this.draft;
    const isTypedName = Object.values(row?.cells ?? {}).some((cell) => String(cell).trim() === subject);
    const isInside = this.#site.starts.some(
      (start) => new URL(start).pathname === '/' || page.url.startsWith(start.replace(/(?<=\/)[^/]*\.\w+$/, '')),
    );
    return (
      isInside || !subject || !isTypedName || namesSubject(`${page.title}\n${shownText(page)}\n${page.url}`, subject)
    );
  }

  #own(): Page[] {
    const pages = [...this.#pages.values()];
    return this.#site.pages.flatMap((url) => pages.find((page) => page.url === url) ?? []);
  }

  #links(): string[] {
    const { draft } = this;
    const wanted = draft.fieldSpecs
      ? missingFields(draft).map((spec) => `${fieldWords(spec)} ${/phone|email/.test(spec.type) ? spec.type : ''}`)
      : openTopics(draft.work).map(({ question }) => question.replace(draft.subject ?? '', ''));
    return promisingLinks(wanted, this.#own()).filter((url) => !this.#site.tried.includes(url));
  }

  async #weigh() {
    await this.loader.roomToIndex();
    return weighPages(this.draft, [...this.#pages.values()], this.timeSlice);
  }
}
