import type { DeclaredValue, Fact } from '@footnote/text';
import { currencySign, price } from '../figures.ts';
import { wordSet } from '../tree.ts';
import { isoDate } from './dates.ts';
import { isA, type Thing, textOf, thingsOf, type Value, valuesOf } from './things.ts';

export type Detail = [label: string, value: string];

const maxLineChars = 450;
const maxValueChars = 160;
const maxOffers = 6;
/** Items can refer to each other in circles, so each level reads fewer values. */
const valuesByDepth = [20, 7, 1];
const maxOtherProperties = 30;

/** In the order in which they are written. Any other property follows, under its own name. */
const labels = new Map(
  Object.entries({
    sku: 'SKU',
    brand: 'brand',
    aggregateRating: 'rating',
    mpn: 'MPN',
    productID: 'product ID',
    gtin: 'GTIN',
    gtin8: 'GTIN',
    gtin12: 'GTIN',
    gtin13: 'GTIN',
    gtin14: 'GTIN',
    telephone: 'phone',
    email: 'email',
    address: 'address',
    foundingDate: 'founded',
    numberOfEmployees: 'employees',
    author: 'author',
    datePublished: 'published',
    dateModified: 'updated',
    publisher: 'publisher',
    hiringOrganization: 'employer',
    baseSalary: 'salary',
    openingHoursSpecification: 'opening hours',
    recipeIngredient: 'ingredients',
  }),
);
/** Links, pictures, long prose, other items, and what `describe` writes in its own way. */
const unwritten =
  wordSet(`name headline title description url image logo photo thumbnail thumbnailUrl video sameAs id type
  context potentialAction mainEntity mainEntityOfPage isPartOf breadcrumb review reviews comment keywords inLanguage
  isRelatedTo isSimilarTo isAccessoryOrSparePartFor itemListElement hasOfferCatalog makesOffer hasVariant variesBy
  offers price priceCurrency availability lowPrice highPrice priceValidUntil hasMerchantReturnPolicy shippingDetails
  geo hasMap text articleBody recipeInstructions additionalType position subjectOf knowsAbout slogan category
  itemCondition productGroupID interactionStatistic ratingValue bestRating worstRating reviewCount ratingCount`);
const declared = wordSet('price currency sku brand availability phone email address author published');
const units = new Map(
  Object.entries({
    KGM: 'kg',
    GRM: 'g',
    LBR: 'lb',
    ONZ: 'oz',
    CMT: 'cm',
    MMT: 'mm',
    MTR: 'm',
    INH: 'in',
    LTR: 'l',
    MTK: 'm²',
    KMT: 'km',
    SMI: 'miles',
    MON: 'month',
    ANN: 'year',
  }),
);

export const inWords = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ').toLowerCase();

/** One line for the item, and one for each of its offers or variants if their prices differ. */
export function describe(kind: string, thing: Thing): Fact[] {
  const name = textOf(thing, 'name', 'headline', 'title');
  const offers = offersOf(thing);
  const distinct = (label: string) => [...new Set(offers.flatMap(({ terms }) => new Map(terms).get(label) ?? []))];
  const prices = distinct('price').sort((a, b) => sizeOf(a) - sizeOf(b));
  const states = distinct('availability');
  const isMixed = states.length > 1 && states.includes('in stock');
  const shared = (label: string): Detail => [label, distinct(label).length === 1 ? distinct(label).join() : ''];
  const summary: Detail[] = [
    prices.length > 1 ? ['prices', `from ${prices[0]} to ${prices.at(-1)}`] : shared('price'),
    shared(prices.length > 1 ? '' : 'old price'),
    ['availability', isMixed ? 'in stock, but not in every variant' : states.join(' or ')],
    shared('condition'),
    // From a shop, 0 means that the price is not shown.
    ['price', kind !== 'Product' && prices.length === 0 && isFree(thing) ? '0 (free)' : ''],
    [offers.length > 1 ? 'SKU of first variant' : 'SKU', textOf(thing, 'sku') ? '' : (offers[0]?.sku ?? '')],
  ];
  // Variants with no names of their own differ in nothing that a reader could ask for.
  const named = isMixed ? offers.filter((offer) => offer.name !== '' && offer.name !== name) : [];
  const separate = (prices.length > 1 ? offers : named).slice(0, maxOffers).flatMap((offer) => {
    const variant = offer.name.includes(name) ? offer.name : [name, offer.name].filter(Boolean).join(', ');
    return toFacts(['Offer', variant], [...offer.terms, ['SKU', offer.sku]]).map(({ where, text }) => ({
      where,
      text,
    }));
  });
  return [...toFacts([kind, name], [...summary, ...detailsOf(thing)]), ...separate];
}

/** Details that do not fit on one line go on a second, which names the item again. */
export function toFacts([kind, name]: Detail, details: Detail[]): Fact[] {
  const head = name ? `${kind}: ${name.slice(0, maxValueChars)}` : kind;
  const facts: Fact[] = [];
  const written = new Set<string>();
  for (const [label, value] of details) {
    const part = `; ${label}: ${value}`;
    // One code is often given as SKU, MPN and product ID.
    const key = /^(SKU|MPN|GTIN|product ID)$/.test(label) ? value : part;
    if (value === '' || written.has(key)) continue;
    written.add(key);
    let fact = facts.at(-1);
    if (!fact || fact.text.length + part.length > maxLineChars) {
      if (facts.length === 2) continue;
      fact = { where: 'page data', text: head };
      facts.push(fact);
    }
    fact.text += part;
    const [, amount, currency] = (label === 'price' && /^([\d.]+) ([A-Z]{3})$/.exec(value)) || [];
    const [, lowestPrice] =
      (/^prices?$/.test(label) && /^(?:from )?(\d+(?:\.\d\d?)?)(?: [A-Z]{3})? to /.exec(value)) || [];
    if (amount) fact.values = { ...fact.values, price: amount, currency };
    else if (lowestPrice) fact.values = { ...fact.values, lowestPrice };
    else if (declared.has(label.toLowerCase()))
      fact.values = { [label.toLowerCase() as DeclaredValue]: value, ...fact.values };
  }
  return facts;
}

function detailsOf(thing: Thing): Detail[] {
  const others = [...thing.properties.keys()].filter((name) => !labels.has(name) && !unwritten.has(name));
  return [...labels.keys(), ...others.slice(0, maxOtherProperties)].flatMap((name): Detail[] => {
    if (name === 'additionalProperty') {
      return thingsOf(thing, name).map((property) => [textOf(property, 'name'), quantity(property)]);
    }
    if (name !== 'contactPoint') return [[labels.get(name) ?? inWords(name), written(thing, name)]];
    return thingsOf(thing, name).flatMap((point): Detail[] => {
      const purpose = textOf(point, 'contactType');
      return [
        [`${purpose} phone`.trim(), written(point, 'telephone')],
        [`${purpose} email`.trim(), written(point, 'email')],
      ];
    });
  });
}

/** A property's values in a few words. */
export function written(thing: Thing | undefined, name: string, depth = 0): string {
  const texts = valuesOf(thing, name)
    .slice(0, valuesByDepth[depth])
    .map((value) => inBrief(value, depth));
  const isDay = /^date(Published|Modified|Created|Posted)$/.test(name);
  const distinct = [...new Set(texts.map((text) => (isDay ? (isoDate(text) ?? text) : text)))];
  const short = distinct.filter((text) => text !== '' && text.length <= maxValueChars);
  const list = short.slice(0, isDay || name === 'sku' ? 1 : undefined).join(', ');
  return list.length > 2 * maxValueChars ? `${list.slice(0, list.lastIndexOf(', ', 2 * maxValueChars))}, …` : list;
}

function inBrief(value: Value, depth: number): string {
  if (typeof value === 'string') {
    const term = /^https?:\/\/schema\.org\/(\w+)$/.exec(value)?.[1];
    if (term) return inWords(term);
    const duration = /^P(?:0Y0M)?(?:0D)?T(?:(\d+)H)?(?:(\d+)M)?(?:0+(?:\.0+)?S)?$/.exec(value);
    if (duration) return `${Number(duration[1] ?? 0) * 60 + Number(duration[2] ?? 0)} minutes`;
    return /^(https?:)?\/|^[\W0]*$/.test(value) ? '' : value.replace(/^(mailto|tel):/, '');
  }
  if (depth > 1) return textOf(value, 'name');
  const part = (name: string) => written(value, name, depth + 1);
  const parts = (...names: string[]) => [...new Set(names.map(part))].filter(Boolean).join(', ');
  if (value.properties.has('ratingValue')) return rating(value);
  if (value.properties.has('opens')) return `${part('dayOfWeek')} ${textOf(value, 'opens')}-${textOf(value, 'closes')}`;
  if (value.properties.has('calories')) return part('calories');
  const [inner = value] = thingsOf(value, 'value');
  return (
    quantity(inner, textOf(value, 'currency')) ||
    parts('streetAddress', 'addressLocality', 'addressRegion', 'postalCode', 'addressCountry') ||
    (value.types.includes('Place') ? parts('name', 'address') : part('name') || part('address'))
  );
}

function quantity(thing: Thing, currency = ''): string {
  const number =
    textOf(thing, 'value') || [textOf(thing, 'minValue'), textOf(thing, 'maxValue')].filter(Boolean).join(' to ');
  const unit = textOf(thing, 'unitText', 'unitCode');
  if (number === '' || number.length > maxValueChars) return '';
  return [number, currency, currency && unit && 'per', units.get(unit) ?? (currency ? unit.toLowerCase() : unit)]
    .filter(Boolean)
    .join(' ');
}

function rating(thing: Thing): string {
  const value = textOf(thing, 'ratingValue').replace(/(?<=\.\d\d)\d+$/, '');
  const number = Number.parseFloat(value.replace(',', '.'));
  const best = textOf(thing, 'bestRating') || (number <= 5 ? '5' : '');
  const count = /\d[\d,.]*/.exec(textOf(thing, 'reviewCount', 'ratingCount'))?.[0] ?? '';
  return number > 0 ? `${value}${best && ` of ${best}`}${count && ` (${count} reviews)`}` : '';
}

function isFree(thing: Thing): boolean {
  return thingsOf(thing, 'offers').some((offer) => /^0([.,]0+)?$/.test(textOf(offer, 'price')));
}

function offersOf(thing: Thing): { name: string; sku: string; terms: Detail[] }[] {
  const sellers = [thing, ...thingsOf(thing, 'hasVariant').slice(0, 50)];
  const offers = sellers.flatMap((item) => {
    const listed = thingsOf(item, 'offers')
      .slice(0, 50)
      .flatMap((offer) => {
        const inner = thingsOf(offer, 'offers')
          .slice(0, 20)
          .filter((one) => priceOf(one) !== '');
        return inner.length > 0 ? inner : [offer];
      });
    return (listed.length > 0 ? listed : [item]).slice(0, 50).map((offer) => {
      const [offered = item === thing ? undefined : item] = thingsOf(offer, 'itemOffered');
      const name = (offer === thing ? '' : textOf(offer, 'name')) || textOf(offered, 'name');
      const traits = ['color', 'size'].map((trait) => textOf(offered, trait)).filter((trait) => !name.includes(trait));
      const terms = termsOf(offer);
      return {
        name: [name, ...traits, listed.length > 1 && !name ? written(offer, 'seller') : ''].filter(Boolean).join(', '),
        sku: textOf(offer, 'sku') || textOf(offered, 'sku'),
        terms: terms.filter(([, value]) => value !== ''),
      };
    });
  });
  const distinct = new Map<string, (typeof offers)[number]>();
  for (const offer of offers) {
    const key = `${offer.name} ${offer.terms}`;
    if (offer.terms.length > 0 && !distinct.has(key)) distinct.set(key, offer);
  }
  return [...distinct.values()];
}

function termsOf(offer: Thing): Detail[] {
  const specifications = thingsOf(offer, 'priceSpecification');
  const isOld = (one: Thing) => /ListPrice|Strikethrough|MSRP/.test(textOf(one, 'priceType'));
  const old = specifications.find(isOld);
  // A charge for delivery or payment is not the price, and neither is what only members pay.
  const current = specifications.find(
    (one) => !isOld(one) && !isA(one, /ChargeSpecification$/) && !one.properties.has('validForMemberTier'),
  );
  const condition = written(offer, 'itemCondition').replace(/ ?condition/i, '');
  return [
    ['price', priceOf(offer) || priceOf(current)],
    ['old price', priceOf(old)],
    ['availability', availability(textOf(offer, 'availability'))],
    ['condition', /^new$/i.test(condition) ? '' : condition],
  ];
}

function priceOf(offer: Thing | undefined): string {
  const range = [...new Set([textOf(offer, 'lowPrice'), textOf(offer, 'highPrice')])].filter(Boolean);
  const amount = amountIn(textOf(offer, 'price')) || range.join(' to ');
  // Shops write 0 for a price that they do not show.
  if (!/[1-9]/.test(amount) || amount.length > 40) return '';
  const unit = textOf(offer, 'unitText');
  const currency =
    textOf(offer, 'priceCurrency').toUpperCase() || (currencySign.exec(textOf(offer, 'price'))?.[0] ?? '');
  return `${amount.replace(/(?<=\.\d\d)0{2,}$/, '')} ${currency}`.trim() + (unit && ` per ${unit}`);
}

/** An element that is marked as the price may also hold a sign, an old price, a discount, or the price again. */
function amountIn(shown: string): string {
  const text = shown
    .replace(/\(old price: [^)]*\)/g, '')
    .replace(/(?<=\d)['’](?=\d{3})/g, '')
    .replace(/(?<=^|\$)\.(?=\d\d?\b)/, '0.');
  const signAt = text.search(price);
  const numbers = [...text.matchAll(/\d+(?:[.,]\d+| \d{3}\b)*/g)];
  return numbers.find((number) => number.index + number[0].length > signAt)?.[0] ?? '';
}

/** For ordering prices, which may be written as 1,299.00 or 1.299,00. */
function sizeOf(amount: string): number {
  return Number.parseFloat(amount.replace(/[, ](?=\d{3}\b)|\.(?=\d{3}[.,])/g, '').replace(',', '.'));
}

function availability(value: string): string {
  const term = inWords(value.slice(0, 100).split('/').at(-1) ?? '');
  return term.replace(/^instock$/, 'in stock').replace(/^(oos|outofstock)$/, 'out of stock');
}
