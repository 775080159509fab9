import { guessLanguage } from '../language/guessLanguage.ts';
import { fold, shareFound, termsOf, wordsOf } from '../language/terms.ts';
import { type DateMention, datesIn, hasDate } from './dates.ts';
import { namesIn } from './names.ts';
import { bearsOut, bearsOutSign, type Quantity, quantitiesIn } from './quantities.ts';
import type { Source } from './source.ts';
import { survivesTranslation } from './translation.ts';

/** Of what a statement adds to the question, this share must be in its passages. The rest may be paraphrase. */
const LEAST_NEW_TERMS = 1 / 3;
const LEAST_ECHOED_TERMS = 0.5;
const FILLER = new Set(termsOf('yes no answer according passage source'));

/** What a statement commits to, and whether passages bear it out. */
export class Assertion {
  readonly terms: string[];
  readonly #language: string | null;
  readonly #mayBeTranslated: boolean;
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
    // A bare phrase in an unexpected language, like "Tour de France", is a name rather than a translation.
    this.#mayBeTranslated = language === null || this.#language === language || /\p{Sentence_Terminal}$/u.test(text);
    this.#asked = new Set(termsOf(question));
    this.#quantities = quantitiesIn(text, wordsOf(question));
    this.#dates = datesIn(text);
    // German capitalises every noun, so only a run of capitalised words is taken for a name.
    this.#names = namesIn(text, this.#language ?? 'en').filter((name) => this.#language !== 'de' || name.length > 1);
  }

  get hasFigures(): boolean {
    return this.#quantities.length + this.#dates.length > 0;
  }

  isTranslatedFrom(source: Source): boolean {
    return this.#mayBeTranslated && source.isForeignTo(this.#language);
  }

  isSupportedBy(sources: Source[]): boolean {
    if (sources.length === 0 || !this.hasFiguresIn(sources)) return false;
    if (sources.every((source) => this.isTranslatedFrom(source))) {
      return this.#names.every((name) =>
        sources.some((source) => survivesTranslation(name, this.#language ?? 'en', source)),
      );
    }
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
    return this.#names.every((name) => {
      const initials = fold(name.map((word) => word[0]).join(''));
      const isAbbreviated =
        name.length > 1 && sources.some(({ text }) => text.replaceAll('.', '').includes(initials.toUpperCase()));
      return isAbbreviated || name.every((word) => sources.some((source) => this.#isNamedIn(word, source)));
    });
  }

  #isNamedIn(word: string, { words, passage, text }: Source): boolean {
    const folded = fold(word);
    if (words.has(folded) || [...words].some((other) => isFormOf(folded, other))) return true;
    // The page's name may stand for "it" or "the firm", but not for another name that the passage opens with.
    const [opening] = namesIn(text.slice(0, 40), 'en');
    const isAboutAnother =
      opening?.[0] !== undefined && text.startsWith(opening[0]) && !opening.some((each) => this.text.includes(each));
    return !isAboutAnother && termsOf(word).some((term) => passage.pageTerms?.includes(term));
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
