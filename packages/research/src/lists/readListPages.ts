import { indexPage, linksOf, openingOf, pickPassages, siteOf, TimeSlice } from '@footnote/text';
import { addPassages } from '../passages/addPassages.ts';
import { isTooOld } from '../passages/dates.ts';
import type { Page, StageFunction } from '../ports.ts';
import { Setback } from '../setback.ts';
import { currentIteration, type Draft, draftOf, pagesSoFar, record } from '../stages/draft.ts';
import { isGone } from '../stages/lastTry.ts';
import { PageLoader } from '../stages/pageLoader.ts';
import { asErrors, noReadablePage, outageBehind } from '../stages/readingFailure.ts';
import { type ListPage, listWorkOf, type Topic } from '../work.ts';
import { mayLeadToItem } from './identity.ts';

const PAGES_A_STEP = 3;
/** A directory of a thousand names fits. */
const PAGE_CHARS = 60_000;
const NEXT_PAGE =
  /^\W*(?:next(?: page)?|more results|weiter|nächste(?: seite)?|suivante?|siguiente|successiva)\W*$|^[›»>]$/i;

/** The scrape stage of a list: the next results are read whole, and wait as passages for the model. */
export const readListPages: StageFunction = async (session, ports, call) => {
  const draft = draftOf(session);
  const [topic] = draft.work.topics as [Topic];
  const done = new Set([...pagesSoFar(draft), ...draft.work.skipped]);
  const wanted = topic.unread.filter((url) => !done.has(url));
  const loader = new PageLoader(ports, call, ({ publishedAt }) => !isTooOld(draft, publishedAt));
  const urls = wanted.slice(0, PAGES_A_STEP);
  try {
    await loader.waitFor(urls);
    await loader.roomToIndex();
  } finally {
    loader.close();
  }
  const pages = loader.pagesAt(urls);
  const { misses } = loader;
  topic.unread = wanted.slice(PAGES_A_STEP);
  if (pages.size + draft.totalSources + topic.unread.length === 0 && misses.length > 0) {
    throw (await outageBehind(misses, ports, call)) ?? noReadablePage(misses);
  }

  const goOn = async () => {
    record(draft, asErrors(misses));
    if (misses.some((miss) => !isGone(miss))) draft.work.obstacle = 'pages_unreadable';
    draft.work.skipped.push(...urls.filter((url) => !pages.has(url)));
    const iteration = currentIteration(draft);
    iteration.pagesRead = [...iteration.pagesRead, ...[...pages].map(([url, { title }]) => ({ url, title }))];
    draft.usage.pages += pages.size;
    draft.totalSources = pagesSoFar(draft).length;
    const timeSlice = new TimeSlice(call.signal);
    for (const page of pages.values()) listWorkOf(draft.work).pages.push(await asListPage(draft, page, timeSlice));
    return { ...draft, stage: 'llm' as const };
  };
  const outage = pages.size === 0 ? await outageBehind(misses, ports, call, false) : null;
  if (outage) throw new Setback(outage, goOn);
  return goOn();
};

async function asListPage(draft: Draft, page: Page, timeSlice: TimeSlice): Promise<ListPage> {
  const sentences = openingOf(await indexPage({ ...page, facts: [] }, timeSlice), PAGE_CHARS);
  const picks = pickPassages(sentences, { bytes: Infinity, listBytes: 0 }, []);
  const links = linksOf(page);
  const isHere = (url: string) => siteOf(url) === siteOf(page.url);
  return {
    passages: addPassages(draft, picks),
    links: links.filter((link) => mayLeadToItem(link, page.url)),
    next: links.find(({ url, text }) => isHere(url) && NEXT_PAGE.test(text))?.url ?? null,
    emptyCalls: 0,
    isFruitful: false,
  };
}
