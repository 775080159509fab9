import { Failure, fieldWords } from '@footnote/contract';
import { webAddressOf } from '@footnote/contract/input';
import { nameOfPage, namesSubject, promisingLinks, shownText, TimeSlice } from '@footnote/text';
import { quotesFor } from '../answers/quotes.ts';
import { isTooOld } from '../passages/dates.ts';
import { takeDeclared } from '../passages/declaredValues.ts';
import { offerPassages } from '../passages/offerPassages.ts';
import { weighPages } from '../passages/weighPages.ts';
import type { Page, StageFunction } from '../ports.ts';
import type { SessionRecord } from '../records.ts';
import { Setback } from '../setback.ts';
import { hasEvidence, openTopics, type SiteWork } from '../work.ts';
import { currentIteration, type Draft, draftOf, missingFields, pagesSoFar, record } from './draft.ts';
import { firstQuery } from './firstQuery.ts';
import { PageLoader } from './pageLoader.ts';
import { asErrors, type Miss } from './readingFailure.ts';
import { readStartPage, startAddresses } from './startPages.ts';

/** Links that are followed, besides the pages that were given. */
const LINKS = { atOnce: 4, inAll: 6 };

/** Whether the session's next scrape step reads the sites that it was given. */
export function isSiteDue(session: SessionRecord): boolean {
  return session.work?.site?.isDue ?? startAddresses(session).length > 0;
}

/** Sends the session back to its own site, if a link there promises something that is still missing. */
export function returnsToSite(draft: Draft): boolean {
  const { site } = draft.work;
  if (!site || site.next.length === 0 || site.tried.length >= LINKS.inAll) return false;
  // The last round belongs to the search, unless the site's links have had no turn.
  site.isDue = !draft.search || !site.hasFollowed || draft.iterations.length + 1 < draft.maxIterations;
  return site.isDue;
}

/** The scrape stage of a session with pages to start from: those pages, then the links that promise what is missing. */
export const siteStage: StageFunction = async (session, ports, call) => {
  const draft = draftOf(session);
  const loader = new PageLoader(ports, call, ({ publishedAt }) => !isTooOld(draft, publishedAt));
  const visit = new SiteVisit(draft, loader, new TimeSlice(call.signal));
  const reading = await visit.read().finally(() => loader.close());
  const goOn = async (): Promise<SessionRecord> => {
    record(draft, asErrors(visit.misses));
    if (!reading) return withoutSite(draft, visit.misses);
    const topics = openTopics(draft.work);
    for (const topic of topics) await offerPassages(draft, topic, reading, ports, call);
    // With no model there is no second round, so a question that these pages say nothing on is searched for now.
    const hasNoLead = !draft.model && !draft.fieldSpecs && topics.every((topic) => !quotesFor(draft, topic).length);
    return { ...draft, stage: hasNoLead && draft.search && draft.maxIterations > 1 ? 'search' : 'llm' };
  };
  // A blank that a passing fault caused would read as "not found".
  const passing = visit.misses.find(({ failure }) => failure.kind !== 'permanent');
  const isFilled = draft.fieldSpecs !== null && missingFields(draft).length === 0;
  if (!passing || isFilled) return goOn();
  if (!reading && !draft.search) throw unreadable(visit.misses);
  throw new Setback(unreadable([passing]), goOn);
};

/** One scrape step on a session's own sites. */
class SiteVisit {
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
    if (this.misses.some(({ failure }) => failure.kind !== 'permanent')) draft.work.obstacle = 'pages_unreadable';
    return reading;
  }

  async #readStarts(): Promise<void> {
    const { draft } = this;
    for (const start of await Promise.all(startAddresses(draft).map((typed) => readStartPage(typed, this.loader)))) {
      if ('failure' in start) this.misses.push(start);
      else {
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
    await Promise.all(urls.map((url) => this.loader.take([url], 1)));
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

  #weigh() {
    return weighPages(this.draft, [...this.#pages.values()], this.timeSlice);
  }
}

/** Goes on to the pages that the session has from before, or else to the search. */
function withoutSite(draft: Draft, misses: Miss[]): SessionRecord {
  if (pagesSoFar(draft).length > 0) return { ...draft, stage: 'scrape' };
  if (draft.search || hasEvidence(draft.work)) return { ...draft, stage: 'search' };
  throw unreadable(misses);
}

function unreadable(misses: Miss[]): Failure {
  const [{ url, failure }] = misses as [Miss];
  const message = failure.code === 'parked_domain' ? failure.message : `${url} could not be read. ${failure.message}`;
  const kind = failure.kind === 'permanent' ? 'permanent' : 'transient';
  return new Failure(kind, failure.code, message, {
    details: asErrors(misses),
    retryAfterMs: failure.options.retryAfterMs,
  });
}
