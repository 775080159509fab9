import { type FieldSpec, fieldWords } from '@footnote/contract';
import {
  type Declarable,
  declaredOn,
  emailsIn,
  type Fact,
  fold,
  type IndexedPage,
  isSamePhone,
  labelledPhones,
  namesSubject,
  normalPhone,
  shareFound,
  shownText,
  termsOf,
} from '@footnote/text';
import { asType } from '../check/types.ts';
import { type Draft, missingFields } from '../stages/draft.ts';
import type { Claim, Scalar } from '../work.ts';
import { addPassages } from './addPassages.ts';
import type { Reading } from './weighPages.ts';

/** The words that name each kind, and those that may go with them. Any other word asks for something else. */
const WORDS: Record<Declarable, [names: string, beside?: string]> = {
  price: ['price preis prix precio prezzo prijs', 'selling sale retail amount'],
  currency: ['currency währung devise moneda', 'price iso code usd eur gbp 4217'],
  sku: ['sku artikelnummer', 'code id identifier stock keeping unit shop seller'],
  brand: ['brand marke marque marca', 'name'],
  availability: ['availability available stock', 'status buy bought can now'],
  phone: ['phone telephone tel telefon teléfono', 'contact office'],
  email: ['email mail', 'e contact address general'],
  address: ['address adresse anschrift dirección', 'postal full street mailing contact office'],
  author: ['author byline autor auteur writer', 'name named wrote written'],
  published: ['published publication date posted', 'first'],
};
const OF_ANY_FIELD =
  'current main primary number product item company business article page post listed shown itself value such';
const KINDS = Object.entries(WORDS).map(([kind, [names, beside = '']]) => ({
  kind: kind as Declarable,
  names: new Set(termsOf(names)),
  allowed: new Set(termsOf(`${names} ${beside} ${OF_ANY_FIELD}`)),
}));
/** These belong to a site's owner, so any of its pages may give them. The others belong to one page. */
const OF_THE_OWNER: Declarable[] = ['phone', 'email', 'address'];
/** The line that names who made a site. */
const CREDIT =
  /\b(?:(?:site|website|design|designed|built|made|powered|hosted|developed|created) by|webdesign|web design)\b.*/gi;
const IN_STOCK = /^(?:in stock|limited availability|online only|in store only)\b/;
const NOT_IN_STOCK = /^(?:out of stock|sold out|discontinued)$/;

interface Found {
  page: IndexedPage;
  /** Tells the sentence that is its quote. */
  isQuote(sentence: string): boolean;
  value: Scalar | null;
  isShown: boolean;
}

/** Fills the fields that the subject's own pages declare, with no model. True if that leaves none missing. */
export function takeDeclared(draft: Draft, reading: Reading): boolean {
  for (const spec of missingFields(draft)) {
    const kind = kindOf(spec);
    const found = kind ? declarations(draft, reading, spec, kind) : [];
    const [first] = found;
    // Pages that disagree are left to the model, which can tell a head office from a branch.
    if (!first || first.value === null || found.some(({ value }) => !isSame(kind, value, first.value))) continue;
    const passages = quote(draft, first);
    const claim: Claim = {
      field: spec.name,
      value: first.value,
      passages,
      basis: first.isShown ? 'shown' : 'declared',
    };
    if (passages.length > 0) draft.work.claims.push(claim);
  }
  return draft.fieldSpecs !== null && missingFields(draft).length === 0;
}

function kindOf(spec: FieldSpec): Declarable | null {
  if (spec.list || spec.unit) return null;
  const name = termsOf(
    `${fieldWords({ ...spec, description: undefined })} ${/phone|email/.test(spec.type) ? spec.type : ''}`,
  );
  const terms = [...name, ...termsOf(spec.description ?? '')];
  const fits = KINDS.find(
    ({ names, allowed }) => name.some((term) => names.has(term)) && shareFound(terms, allowed) === 1,
  );
  return fits?.kind ?? null;
}

function declarations(
  draft: Draft,
  { pages, own, asides, subject }: Reading,
  spec: FieldSpec,
  kind: Declarable,
): Found[] {
  const isOfOwner = OF_THE_OWNER.includes(kind);
  const { site } = draft.work;
  const starts = site?.starts ?? [];
  const ownPages = [...own].filter(({ url }) => isOfOwner || starts.includes(url));
  const others = subject && own.size === 0 ? pages.filter((page) => !asides.has(page)) : [];
  // Elsewhere than on the subject's own site, the data may be the directory's own, or that of a like-named product.
  const ownsTheSite = site?.parts.every(({ folder }) => folder === '') || !subject;
  const counts = (page: IndexedPage, { text }: Fact) =>
    (own.has(page) && (ownsTheSite || !isOfOwner)) ||
    isNameOf(/^(?:[\w ]+: )?([^;]*)/.exec(text)?.[1] ?? '', subject ?? '');
  // What one page's data says of the owner, any of the site's pages may contradict.
  const text = isOfOwner && ownPages.map(({ asRead }) => shownText(asRead)).join('\n');
  const found = [...ownPages, ...others].flatMap((page): Found[] => {
    const declared = declaredOn(text ? { ...page.asRead, text } : page.asRead, kind, (fact) => counts(page, fact));
    if (!declared) return [];
    const { value, fact, isShown } = declared;
    return [{ page, isShown, isQuote: (sentence) => sentence === fact.text, value: typed(spec, kind, value, page) }];
  });
  if (isOfOwner && own.size > 0 && !site?.hasFollowed) return found.filter(({ isShown }) => isShown);
  const hasData = ownPages.some(({ facts }) => facts?.some(({ values }) => values?.[kind]));
  return hasData || found.length > 0 ? found : linked(ownPages, spec, kind);
}

/** The same name, give or take a word such as a brand or "Ltd". */
function isNameOf(name: string, subject: string): boolean {
  return namesSubject(name, subject) && termsOf(name).length <= termsOf(subject).length + 1;
}

/** A `tel:` or `mailto:` link declares a value too, if the site shows no other. */
function linked(pages: IndexedPage[], spec: FieldSpec, kind: Declarable): Found[] {
  if (kind !== 'phone' && kind !== 'email') return [];
  const [scheme, valuesIn] = kind === 'phone' ? ['tel:', labelledPhones] : ['mailto:', emailsIn];
  const targets = pages.flatMap(({ links = [] }) => links.filter(({ href }) => href.startsWith(scheme)));
  const isLinked = (value: string) =>
    targets.some(({ href }) => isSame(kind, href.slice(scheme.length).split('?')[0] ?? '', value));
  const shown = pages.flatMap((page) =>
    valuesIn(shownText(page.asRead).replace(CREDIT, '')).map((value) => ({ page, value })),
  );
  if (!shown.some(({ value }) => isLinked(value))) return [];
  return shown.map(({ page, value }) => ({
    page,
    isShown: false,
    isQuote: (text) => fold(text).includes(fold(value)),
    value: typed(spec, kind, value, page),
  }));
}

function typed(spec: FieldSpec, kind: Declarable, value: string | number, page: IndexedPage): Scalar | null {
  const text = String(value);
  if (spec.enum)
    return (
      spec.enum.find(
        (option) =>
          termsOf(fieldWords({ ...spec, name: String(option), description: '' })).join() === termsOf(text).join(),
      ) ?? null
    );
  if (spec.type === 'boolean')
    return kind !== 'availability' ? null : IN_STOCK.test(text) ? true : NOT_IN_STOCK.test(text) ? false : null;
  if (spec.type === 'phone') return normalPhone(text, page.url);
  if (/^(?:number|integer)$/.test(spec.type) && kind !== 'price') return null;
  // A shop's template may be left unfilled, as in `{{brand}}`.
  return /^[$%{]\D/.test(text) ? null : asType(spec, value);
}

function isSame(kind: Declarable | null, a: Scalar | null, b: Scalar | null): boolean {
  return kind === 'phone' ? isSamePhone(String(a), String(b)) : fold(String(a)) === fold(String(b));
}

function quote(draft: Draft, { page, isQuote }: Found): number[] {
  const sentence = page.sentences.find(({ start, end }) => isQuote(page.text.slice(start, end)));
  if (!sentence) return [];
  const { start, end, section, role } = sentence;
  return addPassages(draft, [
    { page, start, end, section: section?.label, isFact: role === 'fact', order: 0, coverage: 1 },
  ]);
}
