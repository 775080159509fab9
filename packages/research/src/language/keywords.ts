import { termsOf } from './terms.ts';

/** A question's words as typed, less the stop words. */
export function keywordsOf(question: string): string[] {
  return question.split(/[\s?¿!,;"“”]+/).filter((word) => termsOf(word).length > 0);
}
