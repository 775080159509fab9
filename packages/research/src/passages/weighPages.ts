import {
  ABOUT,
  aboutness,
  type Candidate,
  type IndexedPage,
  indexPage,
  isNearSubject,
  namesSubject,
  type Page,
  type TimeSlice,
  wordsOf,
} from '@footnote/text';
import type { Draft } from '../stages/draft.ts';
import { isOwnPage } from '../work.ts';
import { asksForNews } from './dates.ts';
import { withLinkFacts } from './linkFacts.ts';

/** The pages that passages may come from, best first. */
export interface Reading {
  pages: IndexedPage[];
  /** The row's subject, if the pages were chosen by it. */
  subject: string | null;
  /** Those that mention a row's subject, and are about something else. */
  asides: Set<IndexedPage>;
  /** Those of the sites that the session was told to start from. */
  own: Set<IndexedPage>;
}

/** A page this much less surely about the subject than the best one is an aside. */
const OWN_PAGE_MARGIN = 0.2;
/** A longer cell that no page names is taken for a description. */
const NAME_WORDS = 8;
const WEIGHT = { aside: 0.75, besideOwnSite: 0.8, eachLaterResult: 0.94, old: 0.6, undated: 0.85 };
const SENTENCES_AFTER_A_NAME = 4;
const HALF_LIFE_MS = 180 * 86_400_000;

/** Leaves out the pages that do not name a row's subject, and weighs the rest. `found` is in the search's order. */
export async function weighPages(draft: Draft, found: Page[], timeSlice: TimeSlice): Promise<Reading> {
  const pages: IndexedPage[] = [];
  for (const page of found) pages.push(await indexPage(withLinkFacts(draft, page), timeSlice));
  if (asksForNews(draft.query)) favourTheNewest(pages);
  const { subject } = draft;
  const own = new Set(pages.filter(({ url }) => isOwnPage(draft.work, url)));
  for (const page of pages) if (own.size > 0 && !own.has(page)) page.weight *= WEIGHT.besideOwnSite;
  const all: Reading = { pages, subject: null, asides: new Set(), own };
  if (!subject) return all;

  const scores = new Map<IndexedPage, number>();
  for (const page of pages) scores.set(page, own.has(page) ? ABOUT.named : await aboutness(page, subject, timeSlice));
  const isNamed = [...scores.values()].some((score) => score >= ABOUT.likely);
  if (!isNamed && wordsOf(subject).length > NAME_WORDS) return all;
  const best = Math.max(ABOUT.likely, ...scores.values());
  const named = [...scores].filter(([, score]) => score > ABOUT.not).sort(([, a], [, b]) => b - a);
  const asides = new Set<IndexedPage>();
  for (const [place, [page, score]] of named.entries()) {
    const isOwn = score >= best - OWN_PAGE_MARGIN;
    if (!isOwn) asides.add(page);
    page.weight *= (isOwn ? (score / best) ** 2 : WEIGHT.aside) * WEIGHT.eachLaterResult ** Math.min(place, 3);
  }
  return { pages: named.map(([page]) => page), subject, asides, own };
}

/**
 * Whether a sentence may be taken to speak of a row's subject. On an aside, that is what stands near the subject's
 * name. The rest of it counts once the research has led there, as from a company to its founder's page.
 */
export function speaksOfSubject(draft: Draft, { pages, asides }: Reading, { page, position, sentence }: Candidate) {
  if (!draft.subject || !asides.has(page)) return true;
  // Beside a page of the row's own, a value from elsewhere is worth its risk only if it is plainly the subject's.
  const reach = draft.fieldSpecs && pages.length > asides.size ? 0 : SENTENCES_AFTER_A_NAME;
  if (isNearSubject(page, position, draft.subject, reach)) return true;
  if (sentence.role === 'row' || sentence.role === 'item') return false;
  if (draft.iterations.length === 1) return !draft.fieldSpecs && draft.effort === 'low';
  if (!draft.fieldSpecs) return true;
  return draft.work.claims.some(({ value }) => typeof value === 'string' && namesSubject(page.title, value));
}

function favourTheNewest(pages: IndexedPage[]): void {
  const times = pages.map(({ publishedAt, retrievedAt }) =>
    Math.min(Date.parse(publishedAt ?? ''), Date.parse(retrievedAt)),
  );
  const newest = Math.max(...times.filter(Number.isFinite));
  if (!Number.isFinite(newest)) return;
  for (const [at, page] of pages.entries()) {
    const freshness = 0.5 ** ((newest - (times[at] as number)) / HALF_LIFE_MS);
    page.weight = Number.isNaN(freshness) ? WEIGHT.undated : WEIGHT.old + (1 - WEIGHT.old) * freshness;
  }
}
