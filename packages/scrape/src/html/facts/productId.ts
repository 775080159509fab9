import type { Fact } from '@footnote/text';
import type { HtmlTree } from '../tree.ts';

const idName = /^(sku|pid|(product|item)[-_]?id)$/i;
const idAttributes = ['data-sku', 'data-pid', 'data-product-id', 'data-productid', 'data-item-id'];

/** The shop's own number for the product, from its forms and buttons, unless `said` has it or a SKU. */
export function readProductId({ elements, meta }: HtmlTree, said: string): Fact[] {
  if (said.includes('sku')) return [];
  const canonical = elements.find(({ tag, attributes }) => tag === 'link' && attributes.rel === 'canonical');
  const inAddress = new Set(`${canonical?.attributes.href} ${meta.get('og:url')}`.match(/\d{5,}/g));
  const inForms = elements.flatMap(({ tag, attributes: { name = '', value = '' } }) =>
    tag === 'input' && idName.test(name) && /^[\w-]{3,30}$/.test(value) ? value : [],
  );
  const inData =
    inAddress.size === 0
      ? []
      : elements.flatMap(({ attributes }) => idAttributes.flatMap((name) => attributes[name] ?? []));
  // Other products on the page carry theirs in the same way, so it must be in the page's address, or in most forms.
  const [first] = inForms;
  const isUsual = inForms.filter((value) => value === first).length > inForms.length / 2;
  const id = [...inForms, ...inData].find((value) => inAddress.has(value)) ?? (isUsual ? first : undefined);
  return id && !said.includes(id.toLowerCase())
    ? [{ where: 'page data', text: `Product ID: ${id}`, values: { productId: id } }]
    : [];
}
