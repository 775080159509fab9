import { type FieldSpec, fieldWords } from '@footnote/contract';
import {
  addressesIn,
  bearsOutSign,
  figuresIn,
  fold,
  hasDate,
  inUnit,
  isSamePhone,
  measuresIn,
  normalPhone,
  phonesIn,
  termsOf,
  withoutMarks,
  wordsOf,
} from '@footnote/text';
import { fieldQuestion } from '../prompts/checks.ts';
import type { Claim, Passage, Scalar } from '../work.ts';
import type { Checker } from './checker.ts';
import { compareLiterals, inContext } from './literals.ts';
import { asType, inUnitOfField, unitOfField } from './types.ts';

/** A shorter value might be put together by chance from pieces of other words. */
const LONG_VALUE = 7;
/** A model's own conversion may be this far off, and still tell which measure it meant. */
const LARGEST_SLIP = 0.05;
const WORD_EDGES = [String.raw`(?<![\p{L}\p{N}]|\d[.,])`, String.raw`(?![\p{L}\p{N}]|[.,]\d)`];

/** A value as one passage gives it. `shown` is how the check is told it. */
interface Reading {
  value: Scalar;
  basis: 'stated' | 'derived';
  shown: string;
}

export interface ValueCheck {
  spec: FieldSpec;
  given: unknown;
  cited: Passage[];
  /** All the passages of the prompt. */
  shown: Passage[];
  /** What the field is asked of: the row's subject, or else the question. */
  about: string;
}

/** A model's value in the field's type, with its quotes and why it is refused, if it is. Null if it is no value. */
export async function checkValue(
  { spec, given, cited, shown, about }: ValueCheck,
  checker: Checker,
): Promise<{ claim: Claim; refusal: string | null } | null> {
  const typedValue = asType(spec, given);
  if (typedValue === null) return null;
  // A value that cites a neighbour of its passage is pointed at the right one.
  const giving = [...new Set([...cited, ...shown])].flatMap((passage) => {
    const reading = readingIn(passage, spec, typedValue);
    return reading ? { passage, ...reading } : [];
  });
  const [first] = giving;
  const quotes = first
    ? giving
        .filter((each) => each === first || (each.value === first.value && cited.includes(each.passage)))
        .map(({ passage }) => passage)
    : withPassageOnField(spec, cited, shown);
  const value = first?.value ?? typedValue;
  // A yes or no, or a category, is a reading of its passage and need not be written there.
  const isJudgement = spec.type === 'boolean' || spec.enum !== undefined;
  const text = first?.shown ?? (typeof value === 'boolean' ? (value ? 'yes' : 'no') : String(value));
  const isAbsent = !first && !isJudgement;
  const { refusal, probability } = await checker.answers(
    fieldQuestion(spec, about),
    text,
    quotes,
    {
      missing: isAbsent ? [text] : [],
      impossible: !isAbsent
        ? []
        : (typeof value === 'string' && spec.type !== 'string') || isCode(value)
          ? [text]
          : compareLiterals(text, quotes, '').impossible,
      workings: [],
    },
    'short',
  );
  const passages = quotes.map(({ index }) => index);
  return {
    claim: {
      field: spec.name,
      value,
      passages,
      basis: first?.basis ?? (isJudgement ? 'judged' : 'absent'),
      probability,
    },
    refusal,
  };
}

/** For a yes or no, a small model often cites any passage. So the one that speaks of the field most is quoted too. */
function withPassageOnField(spec: FieldSpec, cited: Passage[], shown: Passage[]): Passage[] {
  const terms = new Set(termsOf(fieldWords(spec)));
  const hits = ({ excerpt }: Passage) => new Set(termsOf(excerpt).filter((term) => terms.has(term))).size;
  const [best] = [...cited, ...shown].sort((a, b) => hits(b) - hits(a));
  if (spec.type !== 'boolean' || !best || cited.includes(best) || hits(best) < Math.min(2, terms.size)) return cited;
  return [best, ...cited];
}

/** A phone number or product code can only be copied. */
function isCode(value: Scalar): boolean {
  return typeof value === 'string' && /(?:\d\W{0,2}){5}/.test(value) && !/\p{Ll}{3}/u.test(value);
}

function readingIn(passage: Passage, spec: FieldSpec, value: Scalar): Reading | null {
  if (typeof value === 'boolean') return null;
  if (typeof value === 'number') return numberReading(`${passage.section ?? ''} ; ${passage.excerpt}`, spec, value);
  const inQuote = textReading(`${passage.section ?? ''} ; ${passage.excerpt}`, passage, spec, value);
  // The page's title, name or date may give it too, but that is weaker evidence.
  const around = inQuote ?? textReading(inContext(passage), passage, spec, value);
  return inQuote ?? (around && { ...around, basis: 'derived' });
}

function textReading(text: string, passage: Passage, spec: FieldSpec, value: string): Reading | null {
  const stated: Reading = { value, basis: 'stated', shown: value };
  if (spec.type === 'date') {
    const [year = 0, month, day = null] = value.split('-').map(Number);
    const dated = text.replace(/(?<=\d)T(?=\d)/g, ' ');
    return figuresIn(dated).includes(year) && (!month || hasDate(dated, [{ year, month, day }])) ? stated : null;
  }
  if (spec.type === 'phone') {
    const written = phonesIn(text).find((phone) => isSamePhone(phone, value));
    // The page's own digits count, since a model may add a country's code that it only guessed.
    return written ? { ...stated, value: normalPhone(written, passage.sourceUrl) ?? written, shown: written } : null;
  }
  if (addressesIn(value).length > 0) return compareLiterals(value, [passage], '').impossible.length ? null : stated;
  const sign = /^[A-Z]{3}$/.test(value) && currencySign(value);
  if (isWrittenIn(text, value)) return stated;
  return sign && text.includes(sign) ? { ...stated, basis: 'derived', shown: `${value} (${sign})` } : null;
}

/** A field that names a unit gets the passage's measure in that unit, whether or not the model converted it. */
function numberReading(text: string, spec: FieldSpec, value: number): Reading | null {
  const unit = unitOfField(spec);
  const [nearest] = (unit ? measuresIn(text) : [])
    .flatMap((measure) => {
      const exact = unit && inUnit(measure, unit);
      return exact ? { measure, exact, error: measure.value === value ? 0 : Math.abs(value / exact - 1) } : [];
    })
    .sort((a, b) => a.error - b.error);
  if (nearest && nearest.error <= LARGEST_SLIP) {
    const { measure, exact } = nearest;
    if (exact === measure.value) return { value: exact, basis: 'stated', shown: measure.written };
    const rounded = inUnitOfField(spec, exact);
    return { value: rounded, basis: 'derived', shown: `${measure.written} (${rounded} ${unit})` };
  }
  const isThere = figuresIn(withoutMarks(text)).includes(Math.abs(value)) && bearsOutSign(text, String(value));
  return isThere ? { value, basis: 'stated', shown: String(value) } : null;
}

/** Word for word, whatever stands between the words: "(800) 555-0100" is "800.555.0100". */
function isWrittenIn(text: string, value: string): boolean {
  const words = wordsOf(value);
  const parts = words.join('').length >= LONG_VALUE && !/\d[.,]\d{1,2}\b/.test(value) ? [...words.join('')] : words;
  const [before, after] = /^[\p{sc=Latin}\p{sc=Cyrillic}\d]/u.test(words.join('')) ? WORD_EDGES : ['', ''];
  const hasSigns = (value.match(/\p{Sc}/gu) ?? []).every((sign) => text.includes(sign));
  return hasSigns && new RegExp(before + parts.join(String.raw`[^\p{L}\p{N}]{0,4}`) + after, 'u').test(fold(text));
}

function currencySign(currency: string): string | undefined {
  const format = new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay: 'narrowSymbol' });
  return format.formatToParts(1).find(({ type, value }) => type === 'currency' && value !== currency)?.value;
}
