import { type Fact, FORMER_PRICE, quantitiesIn } from '@footnote/text';
import { type Block, isLink } from '../blocks.ts';
import { ancestors, namesOf } from '../elements.ts';
import { beforeTaxName, currencySign, price } from '../figures.ts';
import { joinLabels } from '../labels.ts';
import type { Layout } from './zones.ts';

const buyButton =
  /add to (my |shopping )?(cart|bag|basket|trolley)|buy (it )?now|pre-?order|in den warenkorb|ajouter au panier|añadir a(l| la) (carrito|cesta)|aggiungi al carrello|comprar|in winkelwagen|do koszyka|do košík|в корзину|купить|カートに入れる|加入购物车|加入購物車/i;
const buyName = /add[-_]?to[-_]?(cart|bag|basket)|buy[-_]?(now|button)/i;
const stock =
  /\b(in|out of|low) stock|sold out|back-?order|discontinued|(currently|temporarily) unavailable|no longer available|^availability\b|auf lager|ausverkauft|en stock|rupture de stock|agotado|op voorraad|в наличии/i;
const rating = /(?<![\d.,])[1-5]([.,]\d\d?)? ?(out of 5|\/ ?5|stars)(?![\w/])|\brat(ings?|ed) ?:? ?[0-5][.,]\d/i;
const codeLabel =
  /(?<!\p{L})((sku|mpn|upc|ean|isbn|gtin|asin)\b|(item|product|part|model|article|style|catalog(ue)?|stock) ?(no\b|number|code|id\b|#)|(model|item|ref|référence|referencia|code|código|codice|kód|kod|код|šifra)(?=[ \p{L}]{0,12}[.:#])|art(ikel)?[.-]* ?(nr|nummer)|артикул).{0,25}\d/iu;
const makersCode = /model|\bpart\b|mpn|upc|\bean\b|isbn|gtin|manufactur|hersteller|fabricant/i;
const codeName = /(?<![a-z])(sku|mpn)(?![a-z])|(product|item|article|part)[-_]?(code|number|no\b)/i;
/** Amounts beside the price that are not the price. */
const sideAmount =
  /shipping|delivery|orders? (over|above|of)|payments? of|instal+ments?|financ|approximately|total|gesamt|^(you )?save\b[^.]{0,12}$|gift card|versand|lieferung|livraison/i;

const priceLabel = /^([\p{L}']+ )?(price|preis|prix|precio|prezzo|preço|prijs|pris|cena|цена)\b[^\d:]{0,12}:/iu;

/** How many blocks before and after the product's name its price box may reach. */
const reach = { before: 8, after: 60, code: 400 };
const maxLineChars = 100;

/** What stands with a product's name: its price, stock, code, rating and buy button. */
export function readPriceBox(
  { blocks, zones, titleIndex }: Layout,
  declaredName: string | null,
  declaredPrice?: string,
): Fact[] {
  const title = blocks[titleIndex];
  if (!title && declaredName === null) return [];
  const own = (start: number, end: number) =>
    blocks.slice(start, end).filter((_, step) => /body|sidebar|caption/.test(zones[start + step] ?? ''));
  const after = own(titleIndex + 1, blocks.length);
  const before = own(Math.max(0, titleIndex - reach.before), Math.max(0, titleIndex));
  const near = [...toLines(after.slice(0, title ? reach.after : reach.code)), ...toLines(before).reverse()];
  const buttons = near.filter((block) => isLink(block) && (buyButton.test(block.text) || isNamed(block, buyName, 1)));
  const prices = near.filter(isPrice);
  const standing = prices.filter(({ text }) => !isOnlyOld(text));
  const withTax = standing.filter((block) => !isNamed(block, beforeTaxName, 1));
  const current = withTax.length > 0 ? withTax : standing;
  const labelled = current.slice(0, 3).find(({ text }) => priceLabel.test(text));
  const declared = current
    .slice(0, 5)
    .find(({ text }) => declaredPrice && digitsOf(text).includes(digitsOf(declaredPrice)));
  // Data may lag behind a sale, whose old price is struck out by a style sheet that is not read.
  const cheaper = current.find(
    (block) =>
      declared &&
      Math.abs(near.indexOf(block) - near.indexOf(declared)) === 1 &&
      plainPrice(block.text, priceLabel.test(block.text) || /^(?:sale|now):/i.test(block.text))?.price &&
      isALittleLess(block.text, declared.text),
  );
  const main =
    cheaper ?? declared ?? labelled ?? current.slice(0, 3).find((block) => isNamed(block, /price/i, 2)) ?? current[0];
  // Plans and listings have many prices, and none of them is the price of the page's subject.
  const isOneOfMany = buttons.length > 2 || (buttons.length === 0 && current.length > 2);
  const looksLikeProduct =
    main &&
    (labelled
      ? current.filter(({ text }) => priceLabel.test(text)).length < 3
      : !isOneOfMany && (buttons.length > 0 || isNamed(main, /price/i, 2)));
  if (declaredName === null && !looksLikeProduct) return [];

  const isBeside = (block: Block) => main !== undefined && Math.abs(near.indexOf(block) - near.indexOf(main)) <= 2;
  const old = prices.find((block) => isOnlyOld(block.text) && isBeside(block));
  const other = current.find((block) => !declared && block !== main && isBeside(block) && isNamed(block, /price/i, 2));
  const code = [...near, ...toLines(after.slice(reach.after, reach.code))].find(isCode);
  const parts = [
    withLabel('price', main),
    other?.text,
    old?.text.replace(/^\((.*)\)$/, '$1'),
    near.find((block) => stock.test(block.text) && !buttons.includes(block))?.text,
    code && codeLabel.test(code.text) ? code.text : withLabel('SKU', code),
    withLabel(
      'rating',
      near.find(({ text }) => rating.test(text)),
    ),
    withLabel('button', buttons[0]),
  ].filter((part) => part !== undefined);
  const distinct = parts.filter((part, index) => !parts.slice(0, index).some((earlier) => earlier.includes(part)));
  const name = (title?.text ?? declaredName ?? '').slice(0, 160);
  if (distinct.length === 0) return [];
  const values = {
    // A line with a percentage is the saving, and no rival price.
    ...(main &&
      (!other || other.text.includes('%')) &&
      plainPrice(main.text, main === labelled || (main === cheaper && main.text.includes(':')))),
    ...(code && plainCode(code.text)),
  };
  return [{ where: 'price box', text: [name, ...distinct].filter(Boolean).join('; '), values }];
}

/** A price that is one amount and nothing else. With other words it may be a rate, an instalment or a price before tax. */
function plainPrice(text: string, isLabelled: boolean): Fact['values'] {
  const rest = (isLabelled ? text.slice(text.indexOf(':') + 1) : text).replace(currencySign, '');
  const [, amount] = (price.test(text) && /^[\s.]*(\d[\d.,' ]*\d|\d)(?:[.,][-–])?\s*$/.exec(rest)) || [];
  return amount ? { price: amount } : {};
}

/** The shop's own number, as its customers see it. A maker's model or part number is another thing. */
function plainCode(text: string): Fact['values'] {
  const [, label = '', code] = /^(.*?)[\s:#|]*(?<![\p{L}\d])([A-Za-z]{0,8}[-_]?\d[\w./-]{2,30})$/u.exec(text) ?? [];
  const isOwn = /(?:^|[\s:#|.])$/.test(text.slice(0, -(code?.length ?? 0))) && !/[:#|].*\p{L}/u.test(label);
  if (!code || !isOwn || makersCode.test(label)) return {};
  return /asin/i.test(label) ? { productId: code } : { sku: code };
}

/** Short lines, each with its label. */
function toLines(blocks: Block[]): Block[] {
  return joinLabels(blocks).flatMap((block) => {
    if (block.text.length > 4 * maxLineChars) return [];
    const line = block.text.replaceAll('\n', ' ').replace(/: \| /, ': ');
    // A labelled price may go on about its delivery.
    const goesOn = priceLabel.test(line) && (line.length > maxLineChars || sideAmount.test(line));
    const text = (goesOn && /^[^:]*:[^\d(]{0,6}\d[\d.,]*( ?\p{Sc}| [A-Z]{3}\b)?/u.exec(line)?.[0]) || line;
    return text.length <= maxLineChars ? { ...block, text } : [];
  });
}

function withLabel(label: string, block: Block | undefined): string | undefined {
  return block && (/^[^(\d]*\p{L} ?:/u.test(block.text) ? block.text : `${label}: ${block.text}`);
}

function isPrice(block: Block): boolean {
  const { text } = block;
  if (!/[1-9]/.test(text) || sideAmount.test(text)) return false;
  return price.test(text) || (/^[\d.,\s-]{2,12}$/.test(text) && isNamed(block, /price/i, 1));
}

const digitsOf = (text: string) => text.replace(/[.,]0+\b/g, '').replace(/\D/g, '');

function isALittleLess(a: string, b: string): boolean {
  const share = (quantitiesIn(a)[0]?.[0]?.value ?? 0) / (quantitiesIn(b)[0]?.[0]?.value ?? 0);
  return share < 1 && share > 0.25;
}

function isOnlyOld(text: string): boolean {
  if (text.search(FORMER_PRICE) === 0 && quantitiesIn(text).length === 1) return true;
  const rest = text.replace(/\(old price: [^)]*\)|\d+ ?%/g, '');
  return !/\d/.test(rest);
}

function isCode(block: Block): boolean {
  return /\d/.test(block.text) && (codeLabel.test(block.text) || isNamed(block, codeName, 1));
}

/** By its own class, that of an element around it, or that of one directly in it. */
function isNamed({ owner }: Block, name: RegExp, levels: number): boolean {
  const inside = owner.children
    .slice(0, 6)
    .filter((child) => typeof child !== 'string')
    .filter(({ tag }) => /^(span|a|button|strong|b)$/.test(tag));
  return [...ancestors(owner, levels), ...inside].some((element) => name.test(namesOf(element)));
}
