import {
  addressesIn,
  bearsOut,
  datesIn,
  figuresIn,
  hasDate,
  inUnit,
  isGivenIn,
  isRoundingOf,
  languageOf,
  type Measure,
  measuresIn,
  namesIn,
  quantitiesIn,
  shareFound,
  sumsIn,
  termsOf,
  withoutMarks,
  workingFor,
} from '@footnote/text';
import type { Passage } from '../work.ts';

/** What code can tell of a claim by comparing its letters with those of its quotes. */
export interface Literals {
  /** Figures, dates and names that no quote has, and that code could not convert or redo. */
  missing: string[];
  /** What no reading of the quotes could give: a year, a web or mail address, a command's flag, or a figure in the wrong unit. */
  impossible: string[];
  /** How code got the figures that no quote has, such as `7.35 lbs = 3.3 kg`. */
  workings: string[];
}

/** Among more figures, some pair gives almost any result by chance. */
const MOST_OPERANDS = 5;
const CONVERSION_ERROR = 0.02;
const MOST_QUOTES = 8;
const COMMAND_FLAG = /(?<![\w-])--[a-z][a-z-]{1,40}/g;

/** A quote with all that a reader sees around it. */
export function inContext({ sourceTitle, siteName, publishedAt, section, excerpt }: Passage): string {
  return [sourceTitle, siteName, publishedAt, section, withoutMarks(excerpt)].filter(Boolean).join(' ; ');
}

function isConversionOf(value: number, exact: number | null): boolean {
  return exact !== null && (isRoundingOf(value, exact) || Math.abs(value - exact) <= exact * CONVERSION_ERROR);
}

/** Looks for a claim's figures, dates, addresses and names in its quotes. It may repeat those of the question. */
export function compareLiterals(claim: string, quotes: Passage[], question: string): Literals {
  const source = [...quotes.map(inContext), question].join(' ; ');
  const terms = new Set(termsOf(source));
  const found = compareFigures(claim, source, [...quotes.map(({ excerpt }) => withoutMarks(excerpt)), question]);
  const dates = datesIn(claim).filter((date) => !hasDate(source, date));
  const names = namesIn(claim, null)
    .flat()
    .filter((word) => !source.includes(word) && !termsOf(word).some((term) => terms.has(term)));
  const flags = (claim.match(COMMAND_FLAG) ?? []).filter((flag) => !source.includes(flag));
  const addressed = `${source} ${quotes.map(({ sourceUrl }) => sourceUrl).join(' ')}`;
  return {
    missing: [...found.missing, ...dates.map(() => 'the date'), ...names],
    impossible: [
      ...found.impossible,
      ...flags,
      ...addressesIn(claim).filter((address) => !isGivenIn(addressed, address)),
    ],
    workings: found.workings,
  };
}

/** How many of a claim's words are in neither its quotes nor the question. In a translation that tells nothing. */
export async function wordsAdded(claim: string, quotes: Passage[], question: string): Promise<number> {
  const known = new Set(termsOf([...quotes.map(inContext), question].join(' ')));
  const added = new Set(termsOf(claim).filter((term) => !known.has(term))).size;
  if (added < 2) return added;
  const [own, quoted] = await Promise.all([claim, quotes.map(({ excerpt }) => excerpt).join(' ')].map(languageOf));
  return own && own !== (quoted ?? 'en') ? 0 : added;
}

function compareFigures(claim: string, source: string, texts: string[]): Literals {
  const found: Literals = { missing: [], impossible: [], workings: [] };
  const figures = figuresIn(source);
  for (const { terms, value } of sumsIn(claim)) {
    if (terms.some((term) => figures.includes(term))) figures.push(...terms, value);
  }
  const given = measuresIn(source);
  for (const measure of measuresIn(claim)) {
    const alike = given.filter((other) => inUnit(other, measure.unit) !== null);
    const converted = alike.find((other) => isConversionOf(measure.value, inUnit(other, measure.unit)));
    const isRelabelled = (other: Measure) => other.value === measure.value;
    if (!converted && alike.some(isRelabelled)) found.impossible.push(measure.written);
    if (!converted || figures.includes(measure.value) || inUnit(converted, measure.unit) === converted.value) continue;
    found.workings.push(`${converted.written} = ${measure.written}`);
    figures.push(measure.value);
  }
  const operands = texts.flatMap((text) => quantitiesIn(text).map(([reading]) => reading?.value ?? 0));
  const amounts = [...new Set(operands)].filter((figure) => !isYear(figure));
  for (const quantity of quantitiesIn(claim)) {
    const value = quantity[0]?.value ?? 0;
    if (bearsOut(figures, quantity) || figures.some((figure) => figure > 1 && isRoundingOf(value, figure))) continue;
    const canBeWorkedOut = amounts.length <= MOST_OPERANDS && !isYear(value) && !/^\d$/.test(String(value));
    const working = canBeWorkedOut && workingFor(value, amounts);
    // Two figures may give a third by chance, so a guessed working excuses nothing.
    if (working) found.workings.push(working);
    // The model is told today's date.
    const isOtherYear = isYear(value) && value !== new Date().getFullYear() && claim.includes(String(value));
    found[isOtherYear ? 'impossible' : 'missing'].push(String(value));
  }
  return found;
}

function isYear(figure: number): boolean {
  return Number.isInteger(figure) && figure > 1800 && figure < 2100 && figure % 100 !== 0;
}

/**
 * The passages to quote for a claim. Small models cite a neighbour of the right passage, or everything in sight. So
 * others join while each supplies what is missing, and those that have no word of the claim leave.
 */
export function quotesOf(claim: string, cited: Passage[], shown: Passage[], question: string): Passage[] {
  const terms = termsOf(claim);
  const overlap = (passage: Passage) => shareFound(terms, new Set(termsOf(passage.excerpt)));
  const lacking = (quotes: Passage[]) => {
    const { missing, impossible } = compareLiterals(claim, quotes, question);
    return missing.length + impossible.length;
  };
  const byOverlap = shown.map((passage) => ({ passage, share: overlap(passage) })).sort((a, b) => b.share - a.share);
  const [best] = byOverlap;
  const isMiscited = best && best.share >= 0.6 && cited.every((passage) => overlap(passage) < best.share / 2);
  const quotes = isMiscited && !cited.includes(best.passage) ? [...cited, best.passage] : [...cited];
  let left = lacking(quotes);
  for (const { passage, share } of byOverlap) {
    if (left === 0 || share === 0 || quotes.length >= MOST_QUOTES) break;
    const withIt = lacking([...quotes, passage]);
    if (withIt < left) quotes.push(passage);
    left = Math.min(left, withIt);
  }
  const related = quotes.filter((passage) => overlap(passage) > 0);
  return related.length > 0 && lacking(related) === left ? related : quotes;
}
