import type { DeclaredValue, Fact, Page } from '../document.ts';
import { fold, shareFound, wordsOf } from '../language/terms.ts';
import { emailsIn } from './addresses.ts';
import { isoDateOf } from './dates.ts';
import { isSamePhone, phonesIn } from './phones.ts';
import { figuresIn, quantitiesIn } from './quantities.ts';

export type Declarable = Exclude<DeclaredValue, 'productId' | 'lowestPrice'>;

export interface Declaration {
  value: string | number;
  fact: Fact;
  /** A visitor sees it too. */
  isShown: boolean;
}

const HAS_PRICE = /\p{Sc} ?\d|\d ?\p{Sc}|\bprice: |\b(?:USD|EUR|GBP|CHF) ?\d|\d ?(?:USD|EUR|GBP|CHF)\b/iu;
/** The words before a price that no longer holds. */
export const FORMER_PRICE =
  /\b(?:was|rrp|uvp|msrp|compare at|originally|previously|before|(?:list|regular|original|normal) price|statt|vorher|antes)\b/i;
const OLD_PRICE = new RegExp(
  String.raw`\(old price: [^)]*\)|old price: [^;]*|${FORMER_PRICE.source}\D{0,6}[\d.,]+`,
  'gi',
);
const CURRENCY_CODE = /\b[A-Z]{3}(?= ?\p{Sc}?\d)|(?<=\d ?)[A-Z]{3}\b/gu;
const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));
const SOLD_OUT =
  /out of stock|sold out|no longer available|currently unavailable|discontinued|ausverkauft|rupture de stock|agotado|esaurito/i;
const IN_STOCK = /\bin stock\b|auf lager|\ben stock\b|op voorraad|в наличии/i;
const STREET =
  /\b\d{1,5}[a-z]?,? (?:\p{Lu}[\p{L}.]* ){1,3}(?:St|Street|Ave|Avenue|Rd|Road|Blvd|Drive|Way|Lane)\b|^Address: /mu;
/** A page says what it is about within this much of its text. */
const OPENING_CHARS = 2_000;
const DAY_MS = 86_400_000;

/**
 * The value that a page's data states, unless the page shows its visitors another. `isOnSubject` leaves out data about
 * something else, such as the site's owner.
 */
export function declaredOn(page: Page, kind: Declarable, isOnSubject: (fact: Fact) => boolean): Declaration | null {
  const facts = (page.facts ?? []).filter(isOnSubject);
  const data = facts.filter(({ where }) => where === 'page data');
  const box = facts.find(({ where }) => where === 'price box');
  if (kind === 'sku') return skuOf(box, data, page);
  const near = box?.text.replace(/^[^;]*/, '') ?? page.text.slice(0, OPENING_CHARS);
  // A product whose variants differ in price has the lowest of them, if that is what its page shows.
  const range = kind === 'price' ? data.find(({ values }) => values?.lowestPrice) : undefined;
  if (range) {
    const value = Number(range.values?.lowestPrice);
    return agreesWithPage(kind, value, page, near) ? { value, fact: range, isShown: false } : null;
  }
  const [fact = kind === 'price' ? box : undefined, ...others] = data.filter(({ values }) => values?.[kind]);
  const stated = fact?.values?.[kind];
  // Two branches with a phone each, or two plans with a price each, leave a choice to make.
  if (!fact || !stated || others.some(({ values }) => values?.[kind] !== stated)) return null;
  if (fact === box && data.some(({ text }) => /; prices?: /.test(text))) return null;
  const value = kind === 'price' ? amountOf(stated, fact) : stated;
  if (value === null) return null;
  const boxed = kind === 'price' && box?.values?.price;
  if (boxed && !figuresIn(boxed).includes(Number(value))) return null;
  const isShown = agreesWithPage(kind, value, page, near);
  return isShown === false ? null : { value, fact, isShown: isShown === true && fact !== box };
}

/** All that a visitor can read. */
export function shownText({ text, facts = [] }: Page): string {
  return [text, ...facts.filter(({ where }) => where !== 'page data').map((fact) => fact.text)].join('\n');
}

/** Shops keep several numbers for a product. The one that customers see goes first. */
function skuOf(box: Fact | undefined, data: Fact[], page: Page): Declaration | null {
  const fact =
    [box, ...data].find((each) => each?.values?.sku) ?? [box, ...data].find((each) => each?.values?.productId);
  const value = fact?.values?.sku ?? fact?.values?.productId;
  if (!fact || !value) return null;
  const isInBoth = data.some(({ values }) => values?.sku === value) && shownText(page).includes(value);
  const labelled = /\bSKU\b[\s:#|]{1,4}([\w./-]*\d[\w./-]*\w)/.exec(page.text.slice(0, OPENING_CHARS))?.[1];
  return labelled && !shownText(page).includes(value) ? null : { value, fact, isShown: isInBoth };
}

/** In data, 12.500 is twelve and a half only in a currency that has three decimals. */
function amountOf(stated: string, { values }: Fact): number | null {
  const [readings, ...more] = quantitiesIn(stated);
  if (!readings || more.length > 0 || /\p{L}{2}.* \p{L}|per /u.test(stated)) return null;
  const { currency } = values ?? {};
  if (readings.length > 1 && !currency) return /,\d{3}$/.test(stated) ? (readings[0]?.value ?? null) : null;
  const format = currency ? new Intl.NumberFormat('en', { style: 'currency', currency }).resolvedOptions() : null;
  const decimals = format?.maximumFractionDigits ?? 2;
  const isFraction = decimals === 3 || (decimals > 0 && stated.includes('.'));
  return (isFraction ? readings.at(-1) : readings[0])?.value ?? null;
}

/** Null where the page shows no such value at all. `near` is what stands with the page's subject. */
function agreesWithPage(kind: Declarable, value: string | number, page: Page, near: string): boolean | null {
  const anyOf = <T>(shown: T[], isSame: (one: T) => boolean) => (shown.length > 0 ? shown.some(isSame) : null);
  const text = String(value);
  const shown = shownText(page);
  const hasItsWords = (source: string) => shareFound(wordsOf(text), new Set(wordsOf(source))) >= 0.6;
  switch (kind) {
    case 'price': {
      const current = near.replace(OLD_PRICE, '');
      return HAS_PRICE.test(current) ? figuresIn(current).includes(Number(value)) : null;
    }
    case 'currency': {
      const format = new Intl.NumberFormat('en', {
        style: 'currency',
        currency: text,
        currencyDisplay: 'narrowSymbol',
      });
      const codes = (near.match(CURRENCY_CODE) ?? []).filter((code) => CURRENCIES.has(code));
      if (codes.length > 0) return codes.includes(text);
      return anyOf(near.match(/[$€£]/g) ?? [], (sign) => format.format(1).includes(sign));
    }
    case 'availability': {
      const isSoldOut = SOLD_OUT.test(near);
      const isInStock = IN_STOCK.test(near.replace(/not in stock/gi, ''));
      if (isSoldOut === isInStock) return null;
      return isInStock === IN_STOCK.test(text);
    }
    case 'phone':
      return anyOf(labelledPhones(shown), (phone) => isSamePhone(phone, text));
    case 'email':
      return anyOf(emailsIn(shown), (email) => fold(email) === fold(text));
    case 'address':
      return hasItsWords(shown) && shown.includes(/\d+/.exec(text)?.[0] ?? '')
        ? true
        : STREET.test(shown)
          ? false
          : null;
    case 'author': {
      const bylines = (page.facts ?? []).filter(
        ({ where, text }) => where === 'byline' && /\b(?:by|author)\b/i.test(text),
      );
      const opening = /^(?:Written )?[Bb]y:? \p{Lu}.{3,80}/mu.exec(near) ?? [];
      return anyOf([...bylines.map((byline) => byline.text), ...opening], hasItsWords);
    }
    case 'published': {
      const bylines = (page.facts ?? []).filter(({ where }) => where === 'byline').map((byline) => byline.text);
      const labelled = [near, ...bylines].join('\n').match(/\b(?:published|posted)\b:? (?:on )?.{6,24}/gi) ?? [];
      // The two may be a time zone apart.
      const isThatDay = (day: string) => Math.abs(Date.parse(day) - Date.parse(text)) <= DAY_MS;
      return anyOf(
        labelled.flatMap((line) => isoDateOf(line) ?? []).filter((day) => day.length === text.length),
        isThatDay,
      );
    }
    case 'brand':
      return anyOf(/\bBrand ?[:|] ?.{2,40}/.exec(near) ?? [], hasItsWords);
    default:
      return null;
  }
}

/** Any long number could be a phone's, so one counts only beside a label or in a phone's own punctuation. */
export function labelledPhones(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.replace(/\bfax\b\D{0,10}[\d ()+./-]+/gi, ';'))
    .flatMap((line) =>
      phonesIn(line).filter(
        (phone) => /^[+(]|^\d{3}[.-]\d{3}[.-]\d{4}$/.test(phone) || /phone|\btel|\bcall\b/i.test(line),
      ),
    );
}
