// Tells a text that was only reworded from one that says something else.
import { figuresIn, fold, namesIn, termsOf, withoutMarks, wordsOf } from '@footnote/text';
import type { QuotedCell } from '../records.ts';

/** Words that turn a statement round, and that the index leaves out as too common. */
const NEGATION = /\b(?:no|not|never|nicht|kein\w{0,2}|nein|non|pas|não|niet|geen|inte|ikke|nie)\b|n['’]t\b/i;
const ARTICLES = ['a', 'an', 'the'];
const THOUSANDS_MARK = /(?<=\d)[.,'’ ](?=\d{3}(?!\d))/g;
const MEANINGFUL = /[\p{L}\p{N}\p{M}\p{S}%#]|(?<=\d)[.-](?=\d)|(?<![\p{L}\d])-(?=\d)/gu;

/** Without case, accents, spaces and punctuation, but with the signs that mean something: C++, -5, 1.5, 1-10, $9. */
export function lettersOf(text: string): string {
  const plain = fold(withoutMarks(text))
    .replace(THOUSANDS_MARK, '')
    .replace(/(?<=\d)[\s\p{P}]{1,3}(?=\d)/gu, (mark) => (mark === '.' || mark === ',' ? '.' : '-'));
  return (plain.match(MEANINGFUL) ?? []).join('');
}

interface Side {
  text: string;
  quote: string;
}

export function sideOf({ value, quote }: QuotedCell): Side {
  return { text: withoutMarks([value].flat().join(' ')), quote: quote ?? '' };
}

/** With the small words that terms leave out, on which a meaning may turn: "before", "out", "only". */
const allWordsIn = (text: string) => wordsOf(text).filter((word) => !ARTICLES.includes(word));

/** Whether one side says something, with its own quote's backing, that the other side and its quote do not. */
function hasNews<Word>(side: Side, other: Side, wordsIn: (text: string) => Word[]): boolean {
  const [own, known] = [new Set(wordsIn(side.quote)), new Set(wordsIn(`${other.text}\n${other.quote}`))];
  return wordsIn(side.text).some((word) => own.has(word) && !known.has(word));
}

function eitherHasNews<Word>(a: Side, b: Side, wordsIn: (text: string) => Word[]): boolean {
  return hasNews(a, b, wordsIn) || hasNews(b, a, wordsIn);
}

/** Whether the longer holds all of the shorter, in the same order. */
function areNested(a: string[], b: string[]): boolean {
  const [part, whole] = a.length <= b.length ? [a, b] : [b, a];
  return part.length > 0 && whole.reduce((found, word) => found + Number(word === part[found]), 0) === part.length;
}

function termsBeyond(query: string): (text: string) => string[] {
  const asked = new Set(termsOf(query));
  return (text) => termsOf(text).filter((term) => !asked.has(term));
}

/** A longer form that either quote gives, such as "Jo Marsh" for "Marsh", or the same quote in other words. */
export function isSameValue(a: Side, b: Side, query: string): boolean {
  const signsOf = ({ text }: Side) => `${text.match(/\p{S}/gu) ?? ''} ${NEGATION.test(text)}`;
  if (signsOf(a) !== signsOf(b)) return false;
  if (areNested(wordsOf(a.text), wordsOf(b.text)) && !eitherHasNews(a, b, allWordsIn)) return true;
  if (!a.quote || a.quote !== b.quote) return false;
  const names = new Set(termsBeyond(query)(namesIn(a.quote, null).flat().join(' ')));
  const factsOf = ({ text }: Side) =>
    [...new Set([...figuresIn(text), ...termsOf(text).filter((term) => names.has(term))])].sort().join();
  // With no term in common, it is another part of the quote: "red" for "blue".
  const terms = new Set(termsOf(a.text));
  return factsOf(a) === factsOf(b) && termsOf(b.text).some((term) => terms.has(term));
}

/** Sentences change when a figure or a name comes or goes, a word takes another's place, or they are denied. */
export function isSameAnswer(a: Side, b: Side, query: string): boolean {
  if (a.quote === b.quote) return true;
  const unasked = termsBeyond(query);
  const factsIn = (text: string) => [...figuresIn(text), ...unasked(namesIn(text, null).flat().join(' '))];
  const isDenied = ({ text, quote }: Side) => NEGATION.test(text) && NEGATION.test(quote);
  // The wording stayed while a quote was replaced, so any word that came or went with the quote counts.
  const isEdited =
    areNested(termsOf(a.text), termsOf(b.text)) && !areNested(a.quote.split('\n').sort(), b.quote.split('\n').sort());
  return !(
    eitherHasNews(a, b, factsIn) ||
    (hasNews(a, b, unasked) && hasNews(b, a, unasked)) ||
    (isEdited && eitherHasNews(a, b, allWordsIn)) ||
    isDenied(a) !== isDenied(b)
  );
}
