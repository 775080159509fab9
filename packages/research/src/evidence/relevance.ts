import { guessLanguage } from '../language/guessLanguage.ts';
import { shareFound, termsOf } from '../language/terms.ts';
import type { Passage } from '../work.ts';
import { namesAskedAbout } from './names.ts';
import { Source } from './source.ts';

const LEAST_NAMES = 0.4;
const LEAST_WORDS = 0.45;

/** The share of the question's names that the passages' pages have anywhere; 1 if it has none. */
export function shareOfNames(question: string, passages: Passage[]): number {
  const onPages = passages.flatMap(({ sourceTitle, pageTerms = [] }) => [...pageTerms, ...termsOf(sourceTitle)]);
  const names = namesAskedAbout(question);
  return shareFound(
    termsOf(names.join(' ')),
    new Set([...onPages, ...passages.flatMap(({ excerpt }) => termsOf(excerpt))]),
  );
}

/**
 * Whether passages, taken together, are plainly about something else: their pages lack the question's names, and
 * they have few of its words. Asked what the pages do not say, a small model copies some true sentence and calls
 * the answer complete. Words cannot be compared across languages, so a translation passes.
 */
export function isOffTopic(question: string, passages: Passage[]): boolean {
  const sources = passages.map((passage) => new Source(passage));
  const language = guessLanguage(question);
  if (sources.some((source) => source.isForeignTo(language))) return false;
  const words = shareFound(termsOf(question), new Set(sources.flatMap(({ terms }) => [...terms])));
  return shareOfNames(question, passages) < LEAST_NAMES && words < LEAST_WORDS;
}
