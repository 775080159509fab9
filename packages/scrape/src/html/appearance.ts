import { ancestors, collapseSpace, isHidden, namesOf, shortText } from './elements.ts';
import { beforeTaxName, currencySign, price } from './figures.ts';
import { spellIcons } from './icons.ts';
import { openPanels } from './panels.ts';
import { type Element, type HtmlTree, wordSet } from './tree.ts';

const struckTags = wordSet('del s strike');
const struckName =
  /line-?through|strike|(?<![a-z])(old|was|original|before|previous|compare([-_]?at)?|crossed)[-_]*price|price[-_]*(old|was|original|before|previous|compare|crossed)|price cross|^(was|old)$/i;
const centsName =
  /(?<!per|ac|re)cents?(?![a-z])|fraction|decimal|pence|(?<![a-z])sup(er)?(?![a-z])|vertical-align|font-size/i;
const tagOfRole = new Map(
  Object.entries({ table: 'table', row: 'tr', cell: 'td', gridcell: 'td', columnheader: 'th', rowheader: 'th' }),
);

/** Rewrites the tree so that its text says what a visitor learns from styles, such as cents and struck prices. */
export function writeOutStyles({ elements, annotated, styleSheets }: HtmlTree): void {
  for (const element of annotated) {
    if (/^(div|span)$/.test(element.tag)) element.tag = tagOfRole.get(element.attributes.role ?? '') ?? element.tag;
  }
  const struckClasses = findStruckClasses(styleSheets);
  const suspects: Element[] = [];
  for (const element of elements) {
    const { tag, attributes, children } = element;
    if (tag === 'input' && /^(submit|button)$/.test(attributes.type ?? '') && attributes.value) {
      element.tag = 'button';
      element.children = [` ${attributes.value} `];
    }
    if (children.length === 0) continue;
    if (children.length <= 3) addDecimalPoint(element);
    if (isDrawnStruck(element, struckClasses) || struckName.test(attributes.class ?? '')) suspects.push(element);
  }
  for (const element of suspects) markStruck(element, isDrawnStruck(element, struckClasses));
}

/** The same for icons, accordions and tabs. */
export function writeOutControls({ elements, annotated }: HtmlTree): void {
  spellIcons(elements);
  openPanels(annotated, elements);
}

/** Only rules whose selector is one class: any other may not apply. */
function findStruckClasses(styleSheets: string[]): Set<string> {
  const rules = styleSheets.filter((sheet) => sheet.includes('line-through')).flatMap((sheet) => sheet.split('}'));
  const selectors = rules.filter((rule) => rule.includes('line-through')).map((rule) => rule.split('{')[0] ?? '');
  return new Set(
    selectors.flatMap((list) => list.split(',')).flatMap((one) => /^\w*\.([\w-]+)$/.exec(one.trim())?.[1] ?? []),
  );
}

function isDrawnStruck({ tag, attributes }: Element, struckClasses: Set<string>): boolean {
  if (struckTags.has(tag) || attributes.style?.includes('line-through')) return true;
  return struckClasses.size > 0 && (attributes.class ?? '').split(' ').some((name) => struckClasses.has(name));
}

/** One that is not drawn struck has only a name such as `old-price`. Outer elements come first, and lose their inner ones. */
function markStruck(element: Element, isDrawn: boolean): void {
  const text = shortText(element, isDrawn ? 1_000 : 50);
  const numbers = text.match(/\d+(?:[., ]\d+)*/g)?.length ?? 0;
  const isPrice = numbers > 0 && text.length <= 50 && (price.test(text) || /price/i.test(namesOf(element)));
  // A wrapper that is named for its old price may hold the new one too, and a price that stands alone is not old.
  const isAlone = () => {
    const parts = (element.parent?.parent ?? element).children;
    const beside = parts.filter((part) => typeof part === 'string' || !beforeTaxName.test(namesOf(part)));
    return shortText({ ...element, children: beside }, 300).replace(/\D/g, '') === text.replace(/\D/g, '');
  };
  if (text === '' || element.tag === 'tr' || (!isDrawn && (!isPrice || numbers > 1 || isAlone()))) return;
  element.children = [isPrice ? ` (old price: ${text.replace(/^[^\d:]+: ?/, '')}) ` : ` (struck out: ${text}) `];
}

/** €29<sup>95</sup> is €29.95. */
function addDecimalPoint(element: Element): void {
  const cents = centsIn(element);
  const siblings = element.parent?.children ?? [];
  if (cents === '' || siblings.length > 50) return;
  const index = siblings.indexOf(element);
  const texts = siblings.map((node) => (typeof node === 'string' ? node : shortText(node, 40)));
  const before = collapseSpace(texts.slice(0, index).join('')).slice(-20);
  const whole = /\d[\d.,]*$/.exec(before)?.[0];
  if (!whole || /[.,]\d{0,2}$/.test(whole)) return;
  const after = collapseSpace(texts.slice(index + 1).join('')).slice(0, 3);
  const hasCurrency = currencySign.test(`${before.slice(0, -whole.length).slice(-4)} ${cents} ${after}`);
  if (after.startsWith('%')) return;
  if (!hasCurrency && !ancestors(element, 3).some((outer) => /price/i.test(namesOf(outer)))) return;

  // The cents join the nearest sibling with text, which ends in the whole number.
  const start = texts.findLastIndex((text, at) => at < index && text.trim() !== '');
  const holder = siblings[start] ?? '';
  const point = /^\d/.test(cents) ? (whole.includes('.') ? ',' : '.') : '';
  const joined = `${texts[start]?.trimEnd()}${point}${cents}`;
  if (typeof holder !== 'string') holder.children = [joined];
  siblings.splice(start, index - start + 1, typeof holder === 'string' ? joined : holder);
}

/** The element's text, if it is two digits that are set as cents are. A link is a footnote's number. */
function centsIn(element: Element): string {
  const { tag, attributes, children } = element;
  const [first] = children;
  const isBare = typeof first === 'string' && children.length === 1;
  if (isBare ? !/^\s*[.,]?\d\d(?!\d)/.test(first) : tag !== 'sup') return '';
  const isSetApart = tag === 'sup' || tag === 'small' || centsName.test(`${attributes.class} ${attributes.style}`);
  const text = shortText(element, 7);
  const isLinked = children.some((child) => typeof child !== 'string' && child.tag === 'a');
  const isCents = isSetApart ? /^[.,]?\d\d ?[^\d%]{0,3}$/.test(text) : /^[.,]\d\d$/.test(text);
  // In small print beside a price, "12 oz" is a size.
  const isMeasure = tag !== 'sup' && /^\d\d ?\p{L}/u.test(text) && !currencySign.test(text);
  return isCents && !isMeasure && !isLinked && !isHidden(element) ? text : '';
}
