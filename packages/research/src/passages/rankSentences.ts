import { shareFound, termsOf } from '../language/terms.ts';
import type { IndexedPage, IndexedSentence } from './indexPage.ts';
import type { Pacer } from './pacer.ts';

export interface Candidate {
  page: IndexedPage;
  /** Its place in `page.sentences`. */
  position: number;
  sentence: IndexedSentence;
  score: number;
  /** The weighted share of the query's terms that are in it or around it. */
  coverage: number;
}

/** What a query term counts for, by where it is found. In the sentence itself it counts 1. */
export const W = {
  before: 0.5,
  after: 0.35,
  paragraph: 0.3,
  section: 0.5,
  title: 0.6,
  page: 0.15,
  len: 0.15,
  named: 0.15,
  lead: 0.1,
  rank: 0.1,
  pair: 0.2,
  link: 0.3,
  linkTop: 3,
  linkLead: 0.1,
  decay: 0.98,
  refined: 1,
  b1: 400,
  b2: 1200,
  b3: 2500,
  p1: 5,
  p2: 20,
  num: 0.05,
  pageIdf: 0.5,
  floor: 0,
  rel: 0.4,
  back: 0.1,
  sat: 0.5,
};
const TYPICAL_TERMS = 16;
const CANDIDATES_A_PAGE = 120;
const CANDIDATES = 300;

/**
 * The sentences that best match a query, best first. It is BM25 with a sentence's surroundings as further
 * fields, because the sentence that answers often leaves the subject to its title or to the sentence before.
 */
export async function rankSentences(query: string, pages: IndexedPage[], pacer: Pacer): Promise<Candidate[]> {
  const terms = termsOf(query);
  const weights = termWeights(terms, pages);
  const candidates: Candidate[] = [];
  for (const [rank, page] of pages.entries()) {
    if (pacer.isDue()) await pacer.rest();
    candidates.push(...(await scorePage(page, rank, weights, pacer)));
  }
  const best = bestOf(candidates, CANDIDATES);
  for (const candidate of best.slice(0, 40)) candidate.score += W.pair * sharedPairs(terms, termsOf(textOf(candidate)));
  return bestOf(best, CANDIDATES);
}

export function textOf({ page, sentence }: Candidate): string {
  return page.text.slice(sentence.start, sentence.end);
}

export function bestOf(candidates: Candidate[], count: number): Candidate[] {
  return candidates.sort((a, b) => b.score - a.score).slice(0, count);
}

/** Each term's inverse frequency among the pages' sentences. The weights add up to 1. */
function termWeights(terms: string[], pages: IndexedPage[]): Map<string, number> {
  const sentences = pages.reduce((sum, page) => sum + page.sentences.length, 0);
  const rarities = [...new Set(terms)].map((term) => {
    const frequency = pages.reduce((sum, page) => sum + (page.postings.get(term)?.length ?? 0), 0);
    const spread = pages.filter((page) => page.postings.has(term)).length;
    return [
      term,
      Math.log(1 + (sentences + 10) / (frequency + 1)) + W.pageIdf * Math.log((pages.length + 1) / (spread + 1)),
    ] as const;
  });
  const total = rarities.reduce((sum, [, rarity]) => sum + rarity, 0);
  return new Map(rarities.map(([term, rarity]) => [term, rarity / total]));
}

async function scorePage(page: IndexedPage, rank: number, weights: Map<string, number>, pacer: Pacer) {
  const coverages = new Float32Array(page.sentences.length);
  for (const [term, weight] of weights) {
    if (pacer.isDue()) await pacer.rest();
    addTerm(coverages, page, term, weight);
  }
  const isNamed = page.titleTerms.size > 0 ? shareFound(page.titleTerms, new Set(weights.keys())) ** 2 : 0;
  const least = Math.max(coverages.toSorted().at(-CANDIDATES_A_PAGE) ?? 0, Number.MIN_VALUE);
  const candidates: Candidate[] = [];
  for (const [position, sentence] of page.sentences.entries()) {
    const coverage = coverages[position] ?? 0;
    if (coverage < least || (coverage === least && candidates.length >= CANDIDATES_A_PAGE)) continue;
    const brevity = 1 / (1 - W.len + (W.len * sentence.termCount) / TYPICAL_TERMS);
    const score = coverage * brevity ** W.sat + isNamed * (W.named + W.lead / (1 + position)) + W.rank / (1 + rank);
    candidates.push({ page, position, sentence, score, coverage });
  }
  return candidates;
}

function addTerm(coverages: Float32Array, page: IndexedPage, term: string, weight: number): void {
  const positions = page.postings.get(term) ?? [];
  const everywhere = page.titleTerms.has(term) ? W.title : positions.length > 0 ? W.page : 0;
  let next = 0;
  for (let position = 0; position < coverages.length; position++) {
    while ((positions[next] ?? Infinity) < position) next++;
    const { paragraph, section } = page.sentences[position] as IndexedSentence;
    const before = positions[next - 1] ?? -1;
    const after = positions[next] ?? -1;
    let strength = after === position ? 1 : everywhere;
    if (section?.terms.has(term)) strength = Math.max(strength, W.section);
    if (before >= 0 && page.sentences[before]?.paragraph === paragraph) {
      strength = Math.max(strength, before === position - 1 ? W.before : W.paragraph);
    }
    if (after >= 0 && page.sentences[after]?.paragraph === paragraph) {
      strength = Math.max(strength, after === position + 1 ? W.after : W.paragraph);
    }
    coverages[position] = (coverages[position] ?? 0) + weight * strength;
  }
}

/** The share of the query's neighbouring terms that are neighbours in the sentence too. */
function sharedPairs(query: string[], sentence: string[]): number {
  const pairsOf = (terms: string[]) => terms.slice(1).map((term, at) => `${terms[at]} ${term}`);
  return query.length < 2 ? 0 : shareFound(pairsOf(query), new Set(pairsOf(sentence)));
}
