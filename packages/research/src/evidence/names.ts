import { fold, termsOf } from '../language/terms.ts';
import { cardinals, monthOf, otherNumberWords, scales } from './numberWords.ts';

const CAPITALISED = String.raw`\p{Lu}[\p{L}\p{M}]*`;
const CAPITALISED_RUN = new RegExp(String.raw`(?<![\p{L}\p{N}])${CAPITALISED}(?:[ -]${CAPITALISED}){0,12}`, 'gu');
const SENTENCE_START = /(?:^|[.!?:;] )["“'‘(¿¡«]?$/;

// English words that open sentences, and so are capitalised without being names.
const OPENERS = new Set(
  `above across again against all almost along although among another answer apart around based because below besides
  between beyond despite due early either even every few finally first following four further half hence here however
  instead just last late later least less like long meanwhile more most near neither never next no none nor not note
  nothing now often once one only other others otherwise out over overall part people per prior rather recent research
  roughly several since so still though through throughout thus today together total two under unlike until up upon
  use whereas within without work yes yet cost data growth price profit revenue staff turnover mr mrs ms dr prof`.split(
    /\s+/,
  ),
);
const COMMON_ENDING =
  /(?:ly|ing|ed|tion|sion|ment|ness|ity|ance|ence|ship|ous|ive|able|ists|ers|ors|ents|ants|ions|ies|ces|ials)$/;
const UNITS = /^(?:USD|EUR|GBP|AD|BCE?|CE|CEO|CFO|CTO|TV|Inc|Ltd|Corp|Mrs?|Ms|Dr)$/;

/** The names in a text, each as its words. A script without capitals shows none. */
export function namesIn(text: string, isEnglish: boolean): string[][] {
  return [...text.matchAll(CAPITALISED_RUN)]
    .map(({ 0: run, index }) => {
      const words = run.split(/[ -]/);
      const opensSentence = SENTENCE_START.test(text.slice(Math.max(0, index - 3), index));
      if (opensSentence && (isEnglish ? isCommonWord(words[0] ?? '') : words.length === 1)) words.shift();
      return words.filter(canBeName);
    })
    .filter((words) => words.length > 0);
}

function isCommonWord(word: string): boolean {
  const folded = fold(word);
  return OPENERS.has(folded) || (folded.length > 5 && COMMON_ENDING.test(folded));
}

function canBeName(word: string): boolean {
  const folded = fold(word);
  const isFigure = cardinals.has(folded) || otherNumberWords.has(folded) || scales.has(folded) || monthOf(folded);
  return word.length > 1 && !isFigure && !UNITS.test(word) && termsOf(word).length > 0;
}
