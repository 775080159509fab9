import type { CorpusPage } from './corpus.ts';
import { words } from './words.ts';

const K1 = 1.2;
const B = 0.75;

export interface SearchIndex {
  /** The best pages that share a word with the query, best first. */
  search(query: string, count: number): CorpusPage[];
}

/** Plain BM25 over whole pages. It shares no code with the product, so it cannot flatter it. */
export function createSearchIndex(pages: CorpusPage[]): SearchIndex {
  const postings = new Map<string, { pages: number[]; counts: number[] }>();
  const lengths = pages.map((page, position) => {
    const pageWords = words(`${page.title} ${page.text}`);
    for (const word of pageWords) {
      const posting = postings.get(word);
      if (!posting) postings.set(word, { pages: [position], counts: [1] });
      else if (posting.pages.at(-1) === position) posting.counts.push((posting.counts.pop() as number) + 1);
      else {
        posting.pages.push(position);
        posting.counts.push(1);
      }
    }
    return pageWords.length;
  });
  const meanLength = lengths.reduce((sum, length) => sum + length, 0) / pages.length;
  const norms = Float64Array.from(lengths, (length) => K1 * (1 - B + (B * length) / meanLength));
  const scores = new Float64Array(pages.length);
  const scoreOf = (position: number) => scores[position] as number;

  function addScores(word: string) {
    const posting = postings.get(word);
    if (!posting) return;
    const found = posting.pages.length;
    const rarity = Math.log(1 + (pages.length - found + 0.5) / (found + 0.5));
    for (let at = 0; at < found; at++) {
      const position = posting.pages[at] as number;
      const count = posting.counts[at] as number;
      scores[position] = scoreOf(position) + (rarity * count * (K1 + 1)) / (count + (norms[position] as number));
    }
  }

  return {
    search(query, count) {
      scores.fill(0);
      for (const word of new Set(words(query))) addScores(word);

      const best: number[] = [];
      let scoreToBeat = 0;
      for (let position = 0; position < scores.length; position++) {
        if (scoreOf(position) <= scoreToBeat) continue;
        best.splice(best.findLastIndex((other) => scoreOf(other) >= scoreOf(position)) + 1, 0, position);
        if (best.length > count) scoreToBeat = scoreOf(best.pop() as number);
      }
      return best.map((position) => pages[position] as CorpusPage);
    },
  };
}
