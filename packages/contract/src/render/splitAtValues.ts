import type { Value } from './valueText.ts';

type Span = [start: number, end: number];

const NUMBER = /(?:\d{1,3}(?:[ \u00a0\u202f]\d{3}(?!\d))+|\d+)(?:[.,'’]\d+)*/g;
const PHONE = /[+(]{0,2}\d(?:[ \u00a0()./-]{0,3}\d){5,16}/g;
const ISO_DATE = /^(\d{4})-(\d\d)(?:-(\d\d))?$/;
/** Letters of the scripts that put spaces between words, and digits. */
const IN_WORD = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]/u;
/** A phone number's last digits are the same however its country and area are written. */
const PHONE_TAIL = 7;

const digitsOf = (text: string) => text.replace(/\D/g, '');
const significant = (text: string) =>
  digitsOf(text)
    .replace(/^0+/, '')
    .replace(/(?<!0)0+$/, '');

function spansOf(text: string, pattern: RegExp, fits: (found: string) => boolean = () => true): Span[] {
  return [...text.matchAll(pattern)].filter(([found]) => fits(found)).map((m) => [m.index, m.index + m[0].length]);
}

/** Without case or accents, and of the same length, so that a place in it is a place in the text. */
function folded(text: string): string {
  return text.replace(/[^ -@[-~]/g, (char) => {
    if (/\s/.test(char)) return ' ';
    return /[‘’]/.test(char) ? "'" : char.normalize('NFD').toLowerCase().charAt(0);
  });
}

function wordSpans(text: string, words: string): Span[] {
  const [haystack, needle] = [folded(text), folded(words.trim())];
  const joins = (at: number) => IN_WORD.test(text.charAt(at - 1)) && IN_WORD.test(text.charAt(at));
  const spans: Span[] = [];
  for (let at = haystack.indexOf(needle); needle && at >= 0; at = haystack.indexOf(needle, at + needle.length)) {
    if (!joins(at) && !joins(at + needle.length)) spans.push([at, at + needle.length]);
  }
  return spans;
}

/** The number as it is, or else its digits at another scale, as in "1.2 million" or "1,200 g". */
function numberSpans(text: string, value: number): Span[] {
  // Either mark may be the decimal one.
  const readings = (found: string) =>
    [/[^\d.]/g, /[^\d,]/g].map((others) => Number(found.replace(others, '').replace(',', '.')));
  const exact = spansOf(text, NUMBER, (found) => readings(found).includes(Math.abs(value)));
  if (exact.length > 0 || value === 0) return exact;
  const scaled = spansOf(text, NUMBER, (found) => significant(found) === significant(String(value)));
  return scaled.length === 1 ? scaled : [];
}

/** The year, with the day and the month that stand beside it in any usual order. */
function dateSpans(text: string, [, year, , day]: RegExpExecArray): Span[] {
  const month = String.raw`(?:\p{L}{3,12}\.?|\d\d?)`;
  const gap = '(?: de | of |[ ,./-]{1,2})';
  const dayOfMonth = `0?${Number(day)}(?:st|nd|rd|th|er)?`;
  const orders = day
    ? [
        `${dayOfMonth}${gap}${month}${gap}${year}`,
        `${month}${gap}${dayOfMonth}${gap}${year}`,
        String.raw`${year}\D{1,2}\d\d?\D{1,2}${dayOfMonth}日?`,
      ]
    : [`${month}${gap}${year}`];
  const whole = spansOf(text, new RegExp(String.raw`(?<!\d)(?:${orders.join('|')})(?!\d)`, 'giu'));
  return whole.length > 0 ? whole : wordSpans(text, `${year}`);
}

function valueSpans(text: string, value: string | number | boolean): Span[] {
  if (typeof value === 'boolean') return [];
  if (typeof value === 'number') return numberSpans(text, value);
  const verbatim = wordSpans(text, value);
  if (verbatim.length > 0) return verbatim;
  const date = ISO_DATE.exec(value);
  if (date) return dateSpans(text, date);
  if (/^https?:\/\//.test(value)) return wordSpans(text, value.replace(/^https?:\/\/(www\.)?|\/$/g, ''));
  if (!/^\+?[\d ()./-]{7,30}$/.test(value)) return [];
  return spansOf(text, PHONE, (found) => digitsOf(found).endsWith(digitsOf(value).slice(-PHONE_TAIL)));
}

/** Cuts a quote where it states the values. They are at the odd places, and the parts add up to the quote. */
export function splitAtValues(quote: string, values: Value[]): string[] {
  const spans = values.flat().flatMap((value) => valueSpans(quote, value));
  const parts: string[] = [];
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (start < done) continue;
    parts.push(quote.slice(done, start), quote.slice(start, end));
    done = end;
  }
  return [...parts, quote.slice(done)];
}
