import { anyOf } from '../language/anyOf.ts';
import { fold } from '../language/terms.ts';

export type PageKind =
  'about' | 'contact' | 'imprint' | 'pricing' | 'specifications' | 'team' | 'offer' | 'help' | 'jobs';

/** A kind of value that people ask for in one set of words, and pages give in another. */
export interface ValueKind {
  /** Matches the folded words of a field or question that asks for it. */
  asked: RegExp;
  /** Matches the folded words that a page puts beside it. */
  label: RegExp;
  /** What it looks like, if that can be told. */
  shape?: RegExp;
  /** `needed`: a sentence without the shape hardly holds one. `telling`: and the shape is rare enough to find it by. */
  shapeIs?: 'needed' | 'telling';
  /** Where on a site it is usually found, the likeliest first. */
  pages?: PageKind[];
}

const PRICE = String.raw`prices?\b pricing costs?\b fees?\b preis kost prix tarif precio cuesta prezzo preco prijs pris\b
  hinta? cena pret\b fiyat цена стои 价格 價 価格 円 가격 سعر מחיר`;
const WEIGHT = String.raw`weigh gewicht wieg poids pes[oa]\b waga вес\b масса 重量 重さ 무게`;
const SIZE = 'dimension size height width length depth diameter abmessung grosse taille tamano размер 尺寸';
const VOLUME = String.raw`capacity volume holds?\b fasst fassung inhalt capacidad capacit contenance объем 容量`;
const PHONE = String.raw`(?:tele)?phone tel\b telefon mobile\b телефон 电话 電話`;
const EMAIL = 'e_mail courriel correo почта';
const FOUNDED = `founded founding establish incorporated gegrundet grundung fonde fundad fondat opgericht основан
  成立 設立 創業`;
const PLACE = String.raw`address headquarter hq\b located location adresse anschrift sitz\b direccion sede\b indirizzo адрес
  地址 住所`;
const RATING = String.raw`rating rated stars?\b bewertung valoracion valutazione рейтинг`;
const STOCK = `(?:in|of)_stock sold_out verfugbar lieferbar disponib наличи`;
const CODE = String.raw`sku mpn gtin ean\b upc\b isbn asin\b (?:item|model|part|product|article|catalog|stock|web)_(?:n[our]|code|id|#)
  art(?:ikel)?\.?_n[ru] ref(?:erence|erencia)?\b артикул`;
const MATERIAL = 'materia fabric upholster composition matiere материал 材质 素材';
const AUTHOR = 'author byline writer written_by autor auteur автор 作者';
const STAFF = String.raw`employ staff headcount workforce mitarbeiter empleados salaries\b dipendenti сотрудник`;
const WARRANTY = 'warrant guarantee garanti garanzia гаранти 保修 保証';
const CHIEF = String.raw`ceo\b chief_executive managing_director geschaftsfuhrer`;

const CURRENCY = String.raw`\p{Sc}|\b(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|BRL|MXN|SEK|NOK|DKK|PLN|CZK|HUF|RON|RUB|AED|SAR|ZAR|Rs|kr|lei|Ft|TL|dollars?|euros?)\b|zł|Kč|руб|лв|грн|[元円원]`;
const YEAR = /(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|['’]\d\d\b/;
const withUnit = (units: string) =>
  new RegExp(String.raw`\d[ -]?(?:${units})(?!\p{L})|\((?:${units})\)\W{0,4}\d`, 'iu');

const DATE: ValueKind = {
  asked: anyOf(String.raw`date\b datum fecha дата`),
  label: anyOf(String.raw`date\b datum fecha дата`),
  shape:
    /\d{4}-\d\d|\d\d?[./]\d\d?[./]\d{2,4}|\p{L}{3}\.? \d\d?(?:\p{L}{2})?,? \d{4}|\d\d?(?:\p{L}{2}|\.)? \p{L}{3,10}\.?,? \d{4}|\d{4}年/u,
};

const KINDS: ValueKind[] = [
  {
    pages: ['pricing', 'offer'],
    asked: anyOf(`${PRICE} currency cheap expensive charges?\\b`),
    label: anyOf(`${PRICE} currency starting_at per_(?:month|year|user)`),
    shape: new RegExp(
      String.raw`(?:${CURRENCY})\.?\s{0,2}\d|\d[.,-]{0,2}\s{0,2}(?:${CURRENCY})|[Pp]rice\W{1,3}\d`,
      'u',
    ),
    shapeIs: 'telling',
  },
  {
    pages: ['specifications'],
    asked: anyOf(String.raw`${WEIGHT} heav(?:y|ier|iest) light(?:er|est) mass\b schwer`),
    label: anyOf(WEIGHT),
    shape: withUnit('k?g|grams?|kilos?|kilograms?|lbs?|pounds?|oz|ounces?|tons?|tonnes?|кг|г'),
    shapeIs: 'needed',
  },
  {
    pages: ['specifications'],
    asked: anyOf(`${SIZE} tall wide[r\\s]`),
    label: anyOf(SIZE),
    shape: withUnit('[mck]?m|in|inch|inches|ft|feet|met(?:er|re)s?|["″]|[мс]м'),
    shapeIs: 'needed',
  },
  {
    pages: ['specifications'],
    asked: anyOf(VOLUME),
    label: anyOf(VOLUME),
    shape: withUnit('m?l|lit(?:er|re)s?|oz|gal|gallons?|cups|[GT]B|m?Ah'),
  },
  {
    pages: ['contact', 'imprint', 'about'],
    asked: anyOf(PHONE),
    label: anyOf(String.raw`${PHONE} call\b`),
    shape:
      /\+\d[\d ().-]{7,18}\d|\(\d{2,5}\)[ .-]?\d[\d .-]{4,10}\d|\b\d{3}[ .-]\d{3}[ .-]\d{4}\b|\b0\d[\d /.-]{6,12}\d|(?:[Pp]hone|Tel)\D{1,4}\d{4}/,
    shapeIs: 'telling',
  },
  {
    pages: ['contact', 'imprint', 'about'],
    asked: anyOf(EMAIL),
    label: anyOf(`${EMAIL} contact`),
    shape: /\w@[\w-]{1,63}\.\w/,
    shapeIs: 'telling',
  },
  {
    pages: ['about'],
    asked: anyOf(`${FOUNDED} old(?:er|est) around_long`),
    label: anyOf(String.raw`${FOUNDED} since est\. seit depuis desde started began opened`),
    shape: YEAR,
    shapeIs: 'needed',
  },
  {
    pages: ['contact', 'imprint', 'about'],
    asked: anyOf(String.raw`${PLACE} city town\b country based\b street postcode zip\b stadt ville ciudad город`),
    label: anyOf(String.raw`${PLACE} based_in offices?\b`),
    shape:
      /\p{Ll},? [A-Z]{2},? \d{5}\b|\p{Ll}, [A-Z]{2}\b|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|, \d{4,5} \p{Lu}\p{Ll}|\d (?:\p{Lu}[\p{L}.]{0,20} ){1,3}(?:St|Street|Ave|Avenue|Rd|Road|Blvd|Drive|Dr|Way|Lane|Highway|Hwy)\b/u,
  },
  {
    asked: anyOf(RATING),
    label: anyOf(`${RATING} reviews`),
    shape:
      /\b\d(?:[.,]\d\d?)? ?(?:\/ ?(?:5|10)\b|out of (?:5|10)|stars?)|[Rr]at(?:ings?|ed)\W{1,4}\d|\b[1-5][.,]\d\d?\b(?! ?[A-Za-z]{1,3}\b|[%"”])/,
    shapeIs: 'needed',
  },
  {
    asked: anyOf(`${STOCK} availab`),
    label: anyOf(
      `${STOCK} availability available_(?:now|for|to|online) (?:un|not_|longer_)available add_to_(?:cart|bag|basket) buy_now pre_order back_order discontinued warenkorb`,
    ),
  },
  {
    pages: ['specifications'],
    asked: anyOf(CODE),
    label: anyOf(String.raw`${CODE} id\b numero \p{L}{0,12}nummer cod(?:e|ice|igo)?\b kod\b код`),
    shape: /\b[A-Z]{0,6}\d[\dA-Z./-]{3,30}\b/,
    shapeIs: 'needed',
  },
  {
    pages: ['specifications'],
    asked: anyOf(`${MATERIAL} made_(?:of|from)`),
    label: anyOf(`${MATERIAL} made_(?:of|from|with) constructed crafted`),
    shape:
      /\b(?:steel|alumini?um|titanium|iron|brass|plastic|poly\p{L}{4,12}|nylon|cotton|wool|linen|silk|leather|wood|oak|bamboo|glass|ceramic|rubber|silicone|foam|mesh)\b/iu,
  },
  {
    asked: anyOf(`${AUTHOR} wrote`),
    label: anyOf(`${AUTHOR} ^by\\b posted_by`),
    shape: /(?:\b[Bb]y|[Aa]uthor):? \p{Lu}/u,
  },
  {
    asked: anyOf('published publication_date posted'),
    label: anyOf('published posted veroffentlicht'),
    shape: DATE.shape,
    shapeIs: 'needed',
  },
  { asked: anyOf('publisher outlet'), label: anyOf('publisher site\\b © copyright') },
  {
    asked: anyOf('brand manufacturer maker marke hersteller'),
    label: anyOf('brand manufacturer made_by marke hersteller marque marca'),
  },
  { pages: ['about', 'team', 'jobs'], asked: anyOf(STAFF), label: anyOf(`${STAFF} team_of people workers`) },
  {
    pages: ['specifications', 'help'],
    asked: anyOf(WARRANTY),
    label: anyOf(WARRANTY),
    shape: withUnit('years?|months?|days?|jahre?|ans|años'),
  },
  { pages: ['team', 'about', 'imprint'], asked: anyOf(CHIEF), label: anyOf(`${CHIEF} led_by`) },
  DATE,
];

/** The kinds of value that a field's name or a question asks for. */
export function kindsAskedFor(words: string): ValueKind[] {
  const folded = fold(words);
  return KINDS.filter(({ asked }) => asked.test(folded));
}
