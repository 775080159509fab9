import { Failure } from '@footnote/contract';
import { parseFields } from '@footnote/contract/input';
import { describe, expect, test } from '@jest/globals';
import { readValue } from '../src/check/types.ts';
import { numberOf, stating, world } from './support/world.ts';

const data = (text, values) => ({ where: 'page data', text, values });
const link = (href, text) => ({ href, text });

/** Pages by their whole address. A function may throw. */
function siteWorld(sites, options = {}) {
  const reads = [];
  const reader = {
    async read(url) {
      reads.push(url);
      const page = sites[url];
      if (!page) throw new Failure('permanent', url.startsWith('https://dead') ? 'tls_failed' : 'http_404', 'No page.');
      return { url, title: '', text: '', pageStarts: null, retrievedAt: '2026-01-01', ...(page.call ? page() : page) };
    },
  };
  const found = world({ web: {}, reader, ...options });
  const row = (urls, fields, more = {}) =>
    found.ask(`About ${urls[0]}`, {
      urls,
      subject: urls[0],
      fieldSpecs: parseFields(fields),
      model: options.reply ? 'stand-in' : null,
      ...more,
    });
  return { ...found, reads, row };
}

/** Gives each `[field, value]` that a passage shows. */
const giving =
  (...values) =>
  ({ prompt }) => ({
    fields: Object.fromEntries(
      values.flatMap(([name, value]) => {
        const number = numberOf(prompt, String(value));
        return number ? [[name, [{ value, passages: [number] }]]] : [];
      }),
    ),
  });

const valuesOf = ({ fields }) => Object.fromEntries(Object.entries(fields).map(([name, { value }]) => [name, value]));

const acme = {
  'https://acme.test/': {
    title: 'Home | Acme',
    text: 'Anvils that last a lifetime.',
    links: [
      link('/blog/ten-facts', 'Ten facts about the history of anvils'),
      link('/login', 'Log in'),
      link('/seite-2', 'Über uns'),
      link('kontakt.html', ''),
      link('https://directory.test/about', 'About'),
    ],
  },
  'https://acme.test/seite-2': { title: 'Über uns', text: 'Wir schmieden seit 1987 in Remscheid.' },
  'https://acme.test/kontakt.html': { title: 'Kontakt', text: 'Telefon: +49 2191 555010' },
};

describe("a row's own site", () => {
  test('is read with the links that promise its fields, in any language, and with no name match or search', async () => {
    const { row, reads, log } = siteWorld(acme, { reply: giving(['founded', 1987], ['phone', '+49 2191 555010']) });
    const session = await row(['acme.test'], 'founded:integer,phone:phone', { subject: 'Amboss Werke' });

    expect(valuesOf(session)).toEqual({ founded: 1987, phone: '+492191555010' });
    expect(session.outcome).toBe('answered');
    expect(reads.toSorted()).toEqual(Object.keys(acme).toSorted());
    expect(log.searches).toEqual([]);
  });

  test('only what is still missing is searched for, by the name that the site gives itself', async () => {
    const directory = { title: 'Acme', text: 'Acme has 41 employees. Phone: +49 30 5550199.' };
    const { row, log } = siteWorld(
      { ...acme, 'https://example.test/listing': directory },
      {
        search: () => ['listing'],
        reply: giving(['phone', '+49 30 5550199'], ['phone', '+49 2191 555010'], ['employees', 41]),
      },
    );
    const session = await row(['https://acme.test'], 'phone:phone,employees:integer');

    expect(valuesOf(session)).toEqual({ phone: '+492191555010', employees: 41 });
    expect(log.searches).toEqual(['Acme employees']);
  });

  test('a site with endless links costs seven pages at most', async () => {
    const names = ['about', 'contact', 'team', 'pricing', 'services', 'faq', 'imprint', 'specs', 'careers'];
    const pageAt = (path) => ({ text: `Page ${path}.`, links: names.map((name) => link(`${path}${name}/`, name)) });
    const sites = new Proxy({}, { get: (_, url) => pageAt(new URL(url).pathname) });
    const { row, reads } = siteWorld(sites, { reply: giving() });
    const session = await row(['acme.test'], 'founded,ceo,phone,price,weight,mascot', {
      search: false,
      maxIterations: 9,
    });

    expect(session.outcome).toBe('not_found');
    expect(new Set(reads).size).toBe(7);
  });

  test("a profile does not take its platform's phone", async () => {
    const { row } = siteWorld(
      {
        'https://listings.test/acme': {
          title: 'Acme',
          text: 'Acme makes anvils.',
          links: [link('/contact', 'Contact')],
        },
        'https://listings.test/contact': { title: 'Contact Listings', text: 'Phone: +44 20 7946 0000' },
      },
      { reply: giving(['phone', '+44 20 7946 0000']) },
    );
    const more = { subject: 'Acme', row: { index: 0, cells: { name: 'Acme' } }, search: false };
    expect(valuesOf(await row(['listings.test/acme'], 'phone', more))).toEqual({ phone: null });
  });

  const declaring = (name, phone) => [data(`Organization: ${name}; phone: ${phone}`, { phone })];
  const theirs = {
    title: 'Contact Bolt',
    text: 'Bolt. Phone: +44 20 7946 0009',
    facts: declaring('Bolt', '+44 20 7946 0009'),
  };

  test.each([
    ["a directory's own data", 'h.test/acme', { facts: declaring('Listings', '+44 20 7946 0009') }, {}],
    [
      'a neighbour on its host',
      'h.test/acme',
      { links: [link('/acme-paints/contact', 'Contact')] },
      { 'https://h.test/acme-paints/contact': theirs },
    ],
    [
      'a redirect to another site',
      'h.test/',
      { links: [link('/contact', 'Contact')] },
      { 'https://h.test/contact': { ...theirs, url: 'https://forms.test/' } },
    ],
    [
      'an excluded subdomain',
      'h.test/',
      { links: [link('//blog.h.test/contact', 'Contact')] },
      { 'https://blog.h.test/contact': theirs },
    ],
    [
      "its designer's credit",
      'h.test/',
      { text: 'Site by Pixel, tel. +44 20 7946 0009', links: [link('tel:+442079460009', '')] },
      {},
    ],
    [
      'data that its contact page contradicts',
      'h.test/',
      { facts: declaring('Acme', '+44 20 7946 0009'), links: [link('/contact', 'Contact')] },
      { 'https://h.test/contact': { text: 'Phone: +44 20 7946 0001' } },
    ],
  ])('gives no phone from %s', async (_, site, page, others) => {
    const sites = { [`https://${site}`]: { title: 'Acme', text: 'Acme makes anvils.', ...page }, ...others };
    const session = await siteWorld(sites).row([site], 'phone:phone', {
      search: false,
      excludeDomains: ['blog.h.test'],
    });
    expect(valuesOf(session)).toEqual({ phone: null });
  });

  test('a page of it that only the search finds needs no name, and goes before a directory', async () => {
    const sites = {
      'https://example.test/': { title: 'Acme', text: 'Acme makes anvils.' },
      'https://example.test/reach': { title: 'Reach us', text: 'Phone: +44 20 7946 0001' },
    };
    const { row } = siteWorld(sites, { search: () => ['reach'], reply: giving(['phone', '+44 20 7946 0001']) });
    expect(valuesOf(await row(['example.test'], 'phone:phone'))).toEqual({ phone: '+442079460001' });
  });

  test('a contact page that is closed to us is no "not found"', async () => {
    const closed = () => {
      throw new Failure('permanent', 'http_403', 'Forbidden.');
    };
    const { row } = siteWorld(
      { ...acme, 'https://acme.test/kontakt.html': closed },
      { reply: giving(['founded', 1987]) },
    );
    const { fields } = await row(['acme.test'], 'founded:integer,phone', { search: false });
    expect(fields.phone).toMatchObject({ value: null, reason: 'pages_unreadable' });
  });

  test('a profile that cannot be read is not searched for as its platform', async () => {
    await expect(siteWorld({}).row(['social.test/acme'], 'founded')).rejects.toMatchObject({ code: 'http_404' });
  });

  test('a bare domain without https is read over http', async () => {
    const page = {
      text: 'Welcome.',
      facts: [data('Organization: Dead Letter; email: A@Dead.test', { email: 'A@Dead.test' })],
    };
    const session = await siteWorld({ 'http://dead.test/': page }).row(['dead.test'], 'email:email');
    expect(valuesOf(session)).toEqual({ email: 'a@dead.test' });
    expect(session.errors).toEqual([]);
  });

  const parked = {
    'https://gone.test/': { title: 'gone.test', text: 'This domain is for sale! Call +1 800 555 0100.' },
  };

  test.each([
    ['gone.test', 'parked_domain'],
    ['https://gone.test/missing', 'http_404'],
  ])('with search off, %s fails with its reason', async (site, code) => {
    await expect(siteWorld(parked).row([site], 'phone', { search: false })).rejects.toMatchObject({ code });
  });

  test('with search on, a parked domain is noted and the row is searched for', async () => {
    const listing = { title: 'Gone Ltd', text: 'Gone Ltd can be called on +44 20 7946 0001.' };
    const { row } = siteWorld(
      { ...parked, 'https://example.test/listing': listing },
      { search: () => ['listing'], reply: giving(['phone', '+44 20 7946 0001'], ['phone', '+1 800 555 0100']) },
    );
    const session = await row(['gone.test'], 'phone:phone', { subject: 'Gone Ltd' });
    expect(valuesOf(session)).toEqual({ phone: '+442079460001' });
    expect(session.errors).toMatchObject([{ code: 'parked_domain' }]);
  });

  test('a URL in a question is read, though the page has none of its words', async () => {
    const { ask, log } = siteWorld(acme, { reply: stating({ Anvils: 'Anvils that last a lifetime.' }) });
    const session = await ask('What is on https://acme.test/?', { model: 'stand-in' });
    expect(session).toMatchObject({ outcome: 'answered', citations: [{ sourceUrl: 'https://acme.test/' }] });
    expect(log.searches).toEqual([]);
  });
});

describe('values that a page declares', () => {
  const product = data('Product: Anvil; price: 120.00 EUR; availability: in stock; SKU: AN-40; brand: Acme', {
    price: '120.00',
    currency: 'EUR',
    availability: 'in stock',
    sku: 'AN-40',
    brand: 'Acme',
  });
  const box = (text, values = {}) => ({ where: 'price box', text: `Anvil; ${text}`, values });
  const shop = (...facts) => ({ 'https://shop.test/anvil': { title: 'Anvil', text: 'A heavy anvil.', facts } });
  const fill = (sites, fields, options) =>
    siteWorld(sites, options).row(['shop.test/anvil'], fields, { search: false });

  test('fill their cells with that quote, and cost no model call', async () => {
    const fields = 'price:number,currency,sku,brand,in_stock:boolean,availability:InStock|OutOfStock';
    const session = await fill(shop(product, box('price: 120,00 €')), fields, { reply: giving() });

    expect(valuesOf(session)).toEqual({
      price: 120,
      currency: 'EUR',
      sku: 'AN-40',
      brand: 'Acme',
      in_stock: true,
      availability: 'InStock',
    });
    expect(session).toMatchObject({ outcome: 'answered', answerMode: 'declared', usage: { modelCalls: 0 } });
    expect(session.citations).toMatchObject([{ excerpt: product.text, section: 'page data' }]);
    expect([session.fields.price.confidence, session.fields.sku.confidence]).toEqual(['high', 'medium']);
  });

  test.each([
    ['price:number', 'price: €95; old price: €120'],
    ['price:number', 'price: €95, was €120'],
    ['in_stock:boolean', 'Sold out'],
    ['currency', 'price: $120'],
    ['currency', 'price: 120 CHF'],
    ['price:number', 'price: €95; Compare at €120'],
  ])('%s is not taken where the page shows "%s"', async (field, shown) => {
    const session = await fill(shop(product, box(shown)), field);
    expect(Object.values(session.fields)).toMatchObject([{ value: null, reason: 'no_model' }]);
  });

  test.each([
    'shipping_price:number',
    'lowest_price:number',
    'price:number(USD)',
    'brand_founder',
    'release_date:date',
  ])('%s asks for something else', async (field) =>
    expect(Object.values(valuesOf(await fill(shop(product), field)))).toEqual([null]),
  );

  test.each([
    ['price: from €90', 90],
    ['price: €150', null],
  ])('a range beside "%s" gives %s', async (shown, price) => {
    const range = data('Product: Anvil; prices: from 90.00 EUR to 150.00 EUR', { lowestPrice: '90.00' });
    expect(valuesOf(await fill(shop(range, box(shown)), 'price:number'))).toEqual({ price });
  });

  test('the number that customers see goes before the one in the data', async () => {
    const session = await fill(shop(product, box('Item no. 7781', { sku: '7781' })), 'sku');
    expect(valuesOf(session)).toEqual({ sku: '7781' });
  });

  test("on a page that a search found, data counts only if it is the subject's", async () => {
    const listing = (name) => ({
      'https://example.test/listing': {
        title: 'Acme Tools',
        text: 'Acme Tools makes anvils.',
        facts: [data(`Organization: ${name}; phone: +44 20 7946 0001`, { phone: '+44 20 7946 0001' })],
      },
    });
    const phoneFrom = async (name) => {
      const { ask } = siteWorld(listing(name), { search: () => ['listing'] });
      return valuesOf(await ask('About Acme Tools', { subject: 'Acme Tools', fieldSpecs: parseFields('phone:phone') }))
        .phone;
    };
    expect(await phoneFrom('Acme Tools Ltd')).toBe('+442079460001');
    expect(await phoneFrom('Trade Listings')).toBeNull();
  });

  test('a tel: link counts only if the site shows no other number', async () => {
    const phoneFrom = async (text) => {
      const page = { text, links: [link('tel:+14145550100', '(414) 555-0100')] };
      return valuesOf(
        await siteWorld({ 'https://acme.test/': page }).row(['acme.test'], 'phone:phone', { search: false }),
      ).phone;
    };
    expect(await phoneFrom('Call (414) 555-0100. Fax: (414) 555-0101')).toBe('+14145550100');
    expect(await phoneFrom('Sales: (414) 555-0100.\n\nHead office: (608) 555-0188.')).toBeNull();
  });
});

test.each([
  ['phone', 'Tel. +44 (0)20 7946 0001', '+442079460001'],
  ['phone', '(414) 555-0100 ext. 12', '+14145550100 ext. 12'],
  ['phone', '030 5550199', '030 5550199'],
  ['phone', '2024-03-01', null],
  ['email', 'mailto:Jo@Example.ORG', 'jo@example.org'],
  ['email', 'jo at example', null],
  ['url', 'Example.org/a b', 'https://example.org/a%20b'],
  ['url', 'javascript:alert(1)', null],
  ['number(kg)', '500 g', 0.5],
  ['number(cm)', '1234 mm', 123.4],
  ['number(cm)', '2 kg', null],
  ['integer', '1.5', null],
  ['string', 'none', 'none'],
])('a %s that is typed as "%s" is %s', (type, typed, value) => {
  expect(readValue(parseFields(`x:${type}`)[0], typed)).toBe(value);
});
