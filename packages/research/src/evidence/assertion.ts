import { guessLanguage } from '../language/guessLanguage.ts';
import { fold, shareFound, termsOf } from '../language/terms.ts';
import { type DateMention, datesIn, hasDate } from './dates.ts';
import { namesIn } from './names.ts';
import { bearsOut, bearsOutSign, type Quantity, quantitiesIn } from './quantities.ts';
import type { Source } from './source.ts';

/** Of what a statement adds to the question, this share must be in its passages. The rest may be paraphrase. */
const LEAST_NEW_TERMS = 1 / 3;
const LEAST_ECHOED_TERMS = 0.5;
const FILLER = new Set(termsOf('yes no answer according passage source'));

/** What a statement commits to, and whether passages bear it out. */
export class Assertion {
  readonly terms: string[];
  readonly #language: string | null;
  readonly #asked: Set<string>;
  readonly #quantities: Quantity[];
  readonly #dates: DateMention[];
  readonly #names: string[][];

  constructor(
    private readonly text: string,
    question: string,
    language: string | null,
  ) {
    this.terms = termsOf(text).filter((term) => !FILLER.has(term));
    this.#language = guessLanguage(text, language) ?? language;
    this.#asked = new Set(termsOf(question));
    this.#quantities = quantitiesIn(text);
    this.#dates = datesIn(text);
    this.#names = namesIn(text, this.#language ?? 'en');
  }

  get hasFigures(): boolean {
    return this.#quantities.length + this.#dates.length > 0;
  }

  isSupportedBy(sources: Source[]): boolean {
    if (sources.length === 0 || !this.hasFiguresIn(sources)) return false;
    const isTranslated = sources.some((source) => source.isForeignTo(this.#language));
    if (isTranslated) return this.#names.every((name) => survivesTranslation(name, sources));
    return this.#hasNamesIn(sources) && this.#hasWordingIn(sources) && this.hasFiguresIn(this.#aboutItsNames(sources));
  }

  /** A figure counts only from a passage on the same thing: one that has a name of the statement's, or leads to it. */
  #aboutItsNames(sources: Source[]): Source[] {
    const naming = sources.filter((source) => this.#names.flat().some((word) => this.#isNamedIn(word, source)));
    return naming.length === 0 ? sources : sources.filter((source) => naming.some((other) => other.isLinkedTo(source)));
  }

  hasFiguresIn(sources: Source[]): boolean {
    return (
      this.#quantities.every((quantity) => sources.some(({ figures }) => bearsOut(figures, quantity))) &&
      this.#dates.every((date) => sources.some(({ inContext }) => hasDate(inContext, date))) &&
      sources.some(({ text }) => bearsOutSign(text, this.text))
    );
  }

  #hasNamesIn(sources: Source[]): boolean {
    // German capitalises every noun, so only a run of capitalised words is taken for a name.
    const names = this.#language === 'de' ? this.#names.filter((name) => name.length > 1) : this.#names;
    return names.every((name) => {
      const initials = fold(name.map((word) => word[0]).join(''));
      const isAbbreviated =
        name.length > 1 && sources.some(({ text }) => text.replaceAll('.', '').includes(initials.toUpperCase()));
      return isAbbreviated || name.every((word) => sources.some((source) => this.#isNamedIn(word, source)));
    });
  }

  #isNamedIn(word: string, { words, passage }: Source): boolean {
    const folded = fold(word);
    if (words.has(folded) || [...words].some((other) => isFormOf(folded, other))) return true;
    return termsOf(word).some((term) => passage.pageTerms?.includes(term));
  }

  #hasWordingIn(sources: Source[]): boolean {
    const found = new Set(sources.flatMap((source) => [...source.terms]));
    const wording = this.terms.filter((term) => !/^\d/.test(term));
    const added = wording.filter((term) => !this.#asked.has(term));
    const addsFigure = this.terms.some((term) => /^\d/.test(term) && !this.#asked.has(term));
    if (addsFigure) return wording.length < 3 || shareFound(wording, found) > 0;
    if (added.length === 0) return shareFound(wording, found) >= LEAST_ECHOED_TERMS;
    return shareFound(added, found) >= LEAST_NEW_TERMS;
  }
}

/** "Italy" and "Italian", or "Москва" and "Москве"; but not "Johnson" and "Johnston". */
function isFormOf(a: string, b: string): boolean {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  const isEnding = (rest: string) => /^(?:[aeoy]|e?s|i?a?ns?|ese|ish|e[nrm]|\P{sc=Latin}{1,3})?$/u.test(rest);
  return shared >= 4 && isEnding(a.slice(shared)) && isEnding(b.slice(shared));
}

/**
 * Places and titles change in translation, and people's names do not. So only a name of several words is looked
 * for, only in its own script, and the start of one of its words is enough.
 */
function survivesTranslation(name: string[], sources: Source[]): boolean {
  const isLatin = (text: string) => (text.match(/\p{sc=Latin}/gu)?.length ?? 0) * 2 > text.length;
  if (name.length < 2 || sources.some(({ text }) => isLatin(text) !== isLatin(name.join('')))) return true;
  const starts = name.map((word) => fold(word).slice(0, 4));
  return sources.some(({ words }) => [...words].some((word) => starts.includes(word.slice(0, 4))));
}
