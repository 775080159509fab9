import { fieldWords } from '../evidence/checkClaim.ts';
import { asFailure } from '../failure.ts';
import { termsOf } from '../language/terms.ts';
import { fuseWithVectors } from '../passages/fuseWithVectors.ts';
import type { IndexedPage } from '../passages/indexPage.ts';
import { Pacer } from '../passages/pacer.ts';
import { type Pick, pageNumberAt, pickPassages } from '../passages/pickPassages.ts';
import { rankForTopic } from '../passages/rankForTopic.ts';
import { type Candidate, rankSentences, W } from '../passages/rankSentences.ts';
import type { Call, Ports } from '../ports.ts';
import { type Passage, passagesNumbered, type Topic } from '../work.ts';
import { type Draft, record } from './draft.ts';
import { missingFields } from './missingFields.ts';

const BYTES_A_TOKEN = 4;
const TOKENS_A_FIELD = 80;
const SENTENCES_A_FIELD = 2;

/** Most questions are answered by the first few sentences, so only the hard ones pay for more. */
function budgetTokens(draft: Draft): number {
  const round = draft.iterations.length;
  const isLast = round >= draft.maxIterations;
  const growing = round === 1 ? W.b1 : round === 2 ? W.b2 : W.b3;
  // A report wants breadth, and a last round has no other to fall back on.
  const base = draft.report || isLast ? Math.max(growing, W.b2) : growing;
  return base + missingFields(draft).length * TOKENS_A_FIELD;
}

/** Ranks the pages' sentences for a topic, and puts the best that it has not seen up for the next model call. */
export async function offerPassages(draft: Draft, topic: Topic, pages: IndexedPage[], ports: Ports, call: Call) {
  const pacer = new Pacer(call.signal);
  const refinements = topic.queries.filter((query) => query !== topic.question);
  const byWords = await rankForTopic(topic.question, refinements, pages, pacer);
  const ranked = await withMeaning(draft, [topic.question, ...refinements].join(' '), byWords, ports, call);
  const seen = [
    ...draft.iterations.flatMap(({ passages }) =>
      passages.filter(({ number }) => topic.shown.includes(number)).map(({ text }) => text),
    ),
    ...passagesNumbered(draft.work, draft.work.parent?.findings.flatMap(({ passages }) => passages) ?? []).map(
      ({ excerpt }) => excerpt,
    ),
  ];
  const forFields = await bestForFields(draft, pages, seen, pacer);
  const picks = pickPassages([...forFields, ...ranked], budgetTokens(draft) * BYTES_A_TOKEN, seen);
  const asked = [...new Set(termsOf(`${draft.query} ${topic.question} ${draft.work.parent?.question ?? ''}`))];
  topic.offered = picks.map((pick) => addPassage(draft, pick, asked));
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

/** Each missing field gets its own best sentences, ahead of the rest, or the question's words would crowd it out. */
async function bestForFields(draft: Draft, pages: IndexedPage[], seen: string[], pacer: Pacer): Promise<Candidate[]> {
  const best: Candidate[] = [];
  for (const spec of missingFields(draft)) {
    const words = fieldWords(spec);
    const terms = termsOf(words);
    const ranked = await rankSentences(`${draft.subject ?? draft.query} ${words}`, pages, pacer);
    const onField = ranked.filter(
      ({ page, position, sentence }) =>
        terms.some((term) => page.postings.get(term)?.includes(position)) &&
        !seen.some((text) => text.includes(page.text.slice(sentence.start, sentence.end))),
    );
    best.push(
      ...onField.slice(0, SENTENCES_A_FIELD).map((candidate, place) => ({ ...candidate, score: 100 / 2 ** place })),
    );
  }
  return best;
}

function addPassage({ work }: Draft, { page, start, end, section, coverage }: Pick, asked: string[]): number {
  const excerpt = page.text.slice(start, end);
  const same = work.passages.find((passage) => passage.excerpt === excerpt && passage.sourceUrl === page.url);
  if (same) return same.index;
  const passage: Passage = {
    index: ++work.lastNumber,
    sourceUrl: page.url,
    sourceTitle: page.title || page.url,
    excerpt,
    pageNumber: pageNumberAt(page, start),
    retrievedAt: page.retrievedAt,
    ...(section && section !== page.title && { section }),
    pageTerms: asked.filter((term) => page.postings.has(term)),
    relevance: Math.round(coverage * 100) / 100,
  };
  work.passages.push(passage);
  return passage.index;
}
