import { shareFound, termsOf } from '../language/terms.ts';
import type { IndexedPage } from './indexPage.ts';
import type { Pacer } from './pacer.ts';
import { bestOf, type Candidate, rankSentences, textOf, W } from './rankSentences.ts';

const QUERY_CHARS = 400;
const LEAD_SENTENCES = 4;

/** One ranking for a question and its refined queries. A sentence that suits several of them rises. */
export async function rankForTopic(
  question: string,
  refinements: string[],
  pages: IndexedPage[],
  pacer: Pacer,
): Promise<Candidate[]> {
  const merged = new Map(
    (await rankSentences(question, pages, pacer)).map((candidate) => [keyOf(candidate), candidate]),
  );
  const bonuses = new Map<string, number>();
  for (const refinement of refinements) {
    for (const candidate of await rankSentences(refinement.slice(0, QUERY_CHARS), pages, pacer)) {
      const key = keyOf(candidate);
      if (!merged.has(key)) merged.set(key, { ...candidate, score: 0, coverage: 0 });
      bonuses.set(key, Math.max(bonuses.get(key) ?? 0, candidate.score));
    }
  }
  for (const [key, candidate] of merged) candidate.score += W.refined * (bonuses.get(key) ?? 0);
  const ranked = bestOf([...merged.values()], Infinity);
  followLinks(ranked, question, pages);
  return bestOf(ranked, Infinity);
}

function keyOf({ page, position }: Candidate): string {
  return `${position} ${page.url}`;
}

/** A page that one of the best sentences names, and the question does not, is often the next step to the answer. */
function followLinks(ranked: Candidate[], question: string, pages: IndexedPage[]): void {
  const asked = new Set(termsOf(question));
  const unasked = pages.filter((page) => shareFound(page.titleTerms, asked) < 1);
  const linked = new Map<IndexedPage, number>();
  for (const source of ranked.slice(0, W.linkTop)) {
    const terms = new Set(termsOf(textOf(source)));
    for (const page of unasked) {
      if (page === source.page || linked.has(page) || shareFound(page.titleTerms, terms) < 1) continue;
      linked.set(page, source.score);
    }
  }
  for (const candidate of ranked) {
    const lead = candidate.position < LEAD_SENTENCES ? W.linkLead / (1 + candidate.position) : 0;
    candidate.score += (linked.get(candidate.page) ?? 0) * (W.link + lead);
  }
}
