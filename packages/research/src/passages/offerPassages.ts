import { asFailure } from '@footnote/contract';
import {
  type Candidate,
  type IndexedPage,
  interleave,
  keywordsOf,
  openingOf,
  pickPassages,
  rankForTopic,
  shapeFor,
  TimeSlice,
  termsOf,
} from '@footnote/text';
import type { Call, Ports } from '../ports.ts';
import { type Draft, missingFields, record } from '../stages/draft.ts';
import type { Topic } from '../work.ts';
import { addPassages } from './addPassages.ts';
import { budgetOf } from './budgets.ts';
import { takeDeclared } from './declaredValues.ts';
import { forFields } from './fieldPassages.ts';
import { fuseWithVectors } from './fuseWithVectors.ts';
import { type Reading, speaksOfSubject } from './weighPages.ts';

/** A sentence is worth a place if it scores this share of the best. */
const NEAR_THE_BEST = { atFirst: 0.45, later: 0.2 };
/** After two rounds that gave no new lead, a sentence must cover this much of the question. */
const LAST_RESORT_COVERAGE = 0.2;
const OWN_PAGES = { chars: 2_500, bytes: 3_200 };
const WHOLE_PAGES = 3;
/** A longer page would leave no room for the others, nor for its own best sentences. */
const WHOLE_PAGE_CHARS = 24_000;
/** With high effort, this many sentences go ahead of the whole pages. */
const AHEAD_OF_PAGES = 30;

/** Ranks the pages' sentences for a topic, and puts the best that it has not seen up for the next model call. */
export async function offerPassages(draft: Draft, topic: Topic, reading: Reading, ports: Ports, call: Call) {
  if (takeDeclared(draft, reading) && !draft.report) {
    topic.state = 'answered';
    return;
  }
  const timeSlice = new TimeSlice(call.signal);
  const seen = draft.iterations.flatMap(({ passages }) =>
    passages.filter(({ number }) => topic.shown.includes(number)),
  );
  const ranked = await rankForQuestion(draft, topic, reading, ports, call);
  const wantsFields = missingFields(draft).length > 0;
  const shaped =
    wantsFields && reading.subject ? ranked : await shapeFor(topic.question, ranked, seen.length === 0, timeSlice);
  let candidates = wantsFields ? await forFields(draft, reading, shaped, seen, timeSlice) : shaped;
  if (draft.effort === 'high') candidates = withWholePages(candidates, reading);
  // The user or a link chose these pages, so they are worth reading even where they lack the question's words.
  const chosen = reading.pages.filter((page) => reading.own.has(page) && !seen.some(({ url }) => url === page.url));
  const openings = interleave(chosen.map((page) => openingOf(page, OWN_PAGES.chars)));
  const budget = budgetOf(draft);
  const picks = pickPassages(
    [...candidates.filter((candidate) => speaksOfSubject(draft, reading, candidate)), ...openings],
    chosen.length > 0 ? { ...budget, bytes: Math.max(budget.bytes, OWN_PAGES.bytes) } : budget,
    seen,
  );
  topic.offered = addPassages(draft, picks);
  topic.rareWords = byRarity(keywordsOf(topic.question), reading.pages).slice(0, 3);
}

async function rankForQuestion(draft: Draft, topic: Topic, reading: Reading, ports: Ports, call: Call) {
  // A query that only shortens the question would count its words twice.
  const isShortened = (query: string) =>
    topic.findings.length === 0 && keywordsOf(query).every((word) => topic.question.includes(word));
  const refinements = topic.queries.filter((query) => !isShortened(query));
  const all = await rankForTopic(
    topic.question.replace(/\bhttps?:\/\/\S+/g, ''),
    refinements,
    reading.pages,
    new TimeSlice(call.signal),
  );
  const ranked = all.filter((candidate) => speaksOfSubject(draft, reading, candidate));
  const fused = await withMeaning(draft, [topic.question, ...refinements].join(' '), ranked, ports, call);
  // Meaning may lift a sentence that has few of the words, so a fused ranking is kept whole.
  if (fused !== ranked || draft.effort === 'high') return fused;
  const least = (ranked[0]?.score ?? 0) * NEAR_THE_BEST[draft.iterations.length === 1 ? 'atFirst' : 'later'];
  const floor = draft.iterations.length > 2 && refinements.length === 0 ? LAST_RESORT_COVERAGE : 0;
  return ranked.filter(({ score, coverage }) => score >= least && coverage >= floor);
}

function withWholePages(candidates: Candidate[], { pages, asides }: Reading): Candidate[] {
  const best = [...new Set([...candidates.map(({ page }) => page), ...pages])].filter((page) => !asides.has(page));
  const whole = best.slice(0, WHOLE_PAGES).flatMap((page) => openingOf(page, WHOLE_PAGE_CHARS));
  return [...candidates.slice(0, AHEAD_OF_PAGES), ...whole, ...candidates.slice(AHEAD_OF_PAGES)];
}

/** A few pages say little about rarity, so capitals and length have a say too. */
function byRarity(words: string[], pages: IndexedPage[]): string[] {
  const rarities = new Map(
    words.map((word) => {
      const terms = termsOf(word);
      const spread = pages.filter(({ postings }) => terms.every((term) => postings.has(term))).length;
      return [word, (/^\p{Lu}/u.test(word) ? 0.3 : 0) + word.length / 50 - spread / (pages.length + 1)];
    }),
  );
  return [...rarities].sort(([, a], [, b]) => b - a).map(([word]) => word);
}

/** Vectors only improve a ranking, so the session goes on without them when the embedder fails. */
async function withMeaning(draft: Draft, query: string, ranked: Candidate[], { embedder }: Ports, call: Call) {
  if (!embedder) return ranked;
  try {
    return await fuseWithVectors(query, ranked, embedder, call);
  } catch (error) {
    call.signal.throwIfAborted();
    const { code, message } = asFailure(error);
    record(draft, [{ stage: 'scrape', code, message: `Ranked without vectors: ${message}` }]);
    return ranked;
  }
}
