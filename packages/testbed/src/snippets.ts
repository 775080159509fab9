import type { CorpusPage } from './corpus.ts';
import { words } from './words.ts';

const SNIPPET_LENGTH = 250;

function snippetAt(text: string, start: number): string {
  return text.slice(start, start + SNIPPET_LENGTH).replace(/\s+/g, ' ');
}

export function openingSnippet(page: CorpusPage): string {
  return snippetAt(page.text, 0);
}

/** Starts at the sentence that holds most of the query, with long words counting for more. */
export function matchingSnippet(page: CorpusPage, query: string): string {
  const wanted = [...new Set(words(query))];
  let best = { start: 0, score: 0 };
  let start = 0;
  for (const sentence of page.text.split(/(?<=[.!?]\s|[。\n])/)) {
    const present = new Set(words(sentence));
    const score = wanted.reduce((sum, word) => sum + (present.has(word) ? word.length : 0), 0);
    if (score > best.score) best = { start, score };
    start += sentence.length;
  }
  return snippetAt(page.text, best.start);
}
