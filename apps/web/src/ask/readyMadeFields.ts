import type { FieldSpec } from '@footnote/client';

function field(name: string, type: FieldSpec['type'], description: string, more: Partial<FieldSpec> = {}): FieldSpec {
  return { name, type, description, list: false, ...more };
}

/** What is most often asked of each kind of row. They are a start: each can be changed or removed. */
export const readyMadeFields: Record<string, FieldSpec[]> = {
  Companies: [
    field('website', 'url', 'Its own home page'),
    field('founded', 'integer', 'The year it was founded'),
    field('headquarters', 'string', 'The city of its head office'),
    field('employees', 'integer', 'How many people it employs'),
    field('email', 'email', 'Its contact e-mail address'),
    field('phone', 'phone', 'Its main phone number'),
  ],
  Products: [
    field('brand', 'string', 'Its brand or maker'),
    field('price', 'number', 'Its current price'),
    field('currency', 'string', 'The currency of that price'),
    field('sku', 'string', 'Its SKU or model number'),
    field('in_stock', 'boolean', 'Whether it is in stock'),
    field('weight', 'number', 'What it weighs', { unit: 'kg' }),
  ],
  Articles: [
    field('headline', 'string', 'Its title'),
    field('authors', 'string', 'Who wrote it', { list: true }),
    field('published', 'date', 'When it was first published'),
    field('publisher', 'string', 'The publication that it appeared in'),
  ],
};
