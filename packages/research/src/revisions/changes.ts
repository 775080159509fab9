import type { Change, Citation, FieldSpec } from '@footnote/contract';
import { inlines } from '@footnote/contract/render';
import { figuresIn, namesIn, termsOf, withoutMarks, wordsOf } from '@footnote/text';
import { readValue } from '../check/types.ts';
import type { QuotedCell, SessionHead } from '../records.ts';
import type { Scalar } from '../work.ts';
import { asShown } from './asShown.ts';
import { citationsNumbered, fieldOf, hasEvidence } from './result.ts';

/** Words that turn a statement round, and that the index leaves out as too common. */
const NEGATION = /\b(?:no|not|never|nicht|kein\w{0,2}|nein|non|pas|não|niet|geen|inte|ikke|nie)\b|n['’]t\b/i;

function quoted(citations: Citation[]) {
  return { quote: citations.map(({ excerpt }) => excerpt).join('\n') || null, source: citations[0]?.sourceUrl ?? null };
}

function answerCell(stored: SessionHead): QuotedCell {
  const value = hasEvidence(stored) ? stored.finalAnswer : null;
  const marks = inlines(value ?? '').filter((part) => typeof part === 'number');
  return { field: 'answer', value, shortAnswer: stored.shortAnswer, ...quoted(citationsNumbered(stored, marks)) };
}

function fieldCell(shown: SessionHead, name: string): QuotedCell {
  const { value = null, citations = [] } = fieldOf(shown, name) ?? {};
  return { field: name, value, ...quoted(citationsNumbered(shown, citations)) };
}

/** What a rerun is compared by: each field as it is shown, or the answer where there are no fields. */
export function quotedCells(row: SessionHead): QuotedCell[] {
  const shown = asShown(row);
  return row.fieldSpecs?.map(({ name }) => fieldCell(shown, name)) ?? [answerCell(row)];
}

/** The cells of a rerun's row that say something else than the previous batch's did. */
export function changesIn(row: SessionHead): Change[] {
  if (!row.previous || !row.row) return [];
  const { query, fieldSpecs, row: place } = row;
  const shown = asShown(row);
  return row.previous.cells.flatMap((before): Change | [] => {
    const spec = 'shortAnswer' in before ? undefined : fieldSpecs?.find(({ name }) => name === before.field);
    const after = spec ? fieldCell(shown, spec.name) : answerCell(row);
    const isShort = Boolean(before.shortAnswer && after.shortAnswer);
    const [was, is] = [before, after].map((cell) => (isShort ? { ...cell, value: cell.shortAnswer ?? null } : cell));
    const isCorrected = row.corrections.some(({ field }) => field === before.field);
    if (!was || !is || saysTheSame(was, is, spec, query, isCorrected)) return [];
    return {
      row: place.index + 1,
      field: before.field,
      before: was.value,
      after: is.value,
      query,
      beforeQuote: was.quote,
      beforeSource: was.source,
      afterQuote: is.quote,
      afterSource: is.source,
    };
  });
}

function saysTheSame(a: QuotedCell, b: QuotedCell, spec: FieldSpec | undefined, query: string, isCorrected: boolean) {
  if (a.value === b.value || a.value === null || b.value === null) return a.value === b.value;
  const [was, is] = [[a.value].flat(), [b.value].flat()];
  const isText = !spec || (spec.type === 'string' && !spec.enum);
  const normal = (value: Scalar) =>
    spec && !isText ? String(readValue(spec, value) ?? value) : lettersOf(String(value));
  const keyOf = (values: Scalar[]) => [...new Set(values.map(normal))].sort().join('\n');
  if (keyOf(was) === keyOf(is)) return true;
  if (!isText || isCorrected || was.length !== is.length) return false;
  const sides = [sideOf(a), sideOf(b)] as const;
  return spec || a.value === a.shortAnswer ? isSameValue(...sides) : isSameAnswer(...sides, query);
}

/** Without case, accents, spaces and punctuation, but with the signs that mean something: C++, -5, 1.5, $9. */
function lettersOf(text: string): string {
  const signs = withoutMarks(text).match(/[\p{S}%#]|(?<=\d)[.,](?=\d{1,2}(?!\d))|(?<![\p{L}\d])-(?=\d)/gu) ?? [];
  return wordsOf(withoutMarks(text)).join('') + signs.join('');
}

interface Side {
  text: string;
  quote: string;
}

function sideOf({ value, quote }: QuotedCell): Side {
  return { text: withoutMarks([value].flat().join(' ')), quote: quote ?? '' };
}

/** What one side says, with its own quote's backing, and the other side's quote does not. */
function newsIn<Word>(side: Side, other: Side, wordsIn: (text: string) => Word[]): Word[] {
  const [own, known] = [new Set(wordsIn(side.quote)), new Set(wordsIn(`${other.text}\n${other.quote}`))];
  return wordsIn(side.text).filter((word) => own.has(word) && !known.has(word));
}

/** A longer or shorter form of the other, such as "Jo Marsh" for "Marsh", where either quote gives both. */
function isSameValue(a: Side, b: Side): boolean {
  const isWithin = (part: Side, whole: Side) => {
    const terms = new Set(termsOf(whole.text));
    return termsOf(part.text).length > 0 && termsOf(part.text).every((term) => terms.has(term));
  };
  const hasNews = newsIn(a, b, termsOf).length + newsIn(b, a, termsOf).length > 0;
  const signsOf = ({ text }: Side) => `${text.match(/\p{S}/gu) ?? ''} ${NEGATION.test(text)}`;
  return (isWithin(a, b) || isWithin(b, a)) && !hasNews && signsOf(a) === signsOf(b);
}

/** Sentences change when a figure or a name comes or goes, a word takes another's place, or they are denied. */
function isSameAnswer(a: Side, b: Side, query: string): boolean {
  if (a.quote === b.quote) return true;
  const asked = new Set(termsOf(query));
  const unasked = (text: string) => termsOf(text).filter((term) => !asked.has(term));
  const factsIn = (text: string) => [...figuresIn(text), ...unasked(namesIn(text, null).flat().join(' '))];
  const isDenied = ({ text, quote }: Side) => NEGATION.test(text) && NEGATION.test(quote);
  return (
    newsIn(a, b, factsIn).length + newsIn(b, a, factsIn).length === 0 &&
    newsIn(a, b, unasked).length * newsIn(b, a, unasked).length === 0 &&
    isDenied(a) === isDenied(b)
  );
}
