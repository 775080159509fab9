// Every page here is made up.
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readHtml } from '../src/formats/html.ts';
import { isoDate } from '../src/html/facts/dates.ts';

const prose = `<p>${'It is ground between stones on the Arle, and packed on the day that it is sold. '.repeat(6)}</p>`;
const page = (inside, outside = '') =>
  `<title>Rye flour | Arle Mill</title><main><h1>Rye flour</h1>${inside}${prose}</main>${outside}`;
const jsonLd = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
const documentOf = (html) => readHtml(html).document;
const factsOf = (html) => documentOf(html).facts.map(({ where, text }) => `[${where}] ${text}`);
const offer = (price, more) => ({ '@type': 'Offer', price, priceCurrency: 'EUR', ...more });
const product = (name, offers, more) => ({ '@type': 'Product', name, offers, ...more });

describe('page data', () => {
  test('a product is one line, with its references followed', () => {
    const rye = product('Rye flour', offer(4.5, { availability: 'https://schema.org/InStock' }), {
      sku: 'R1',
      mpn: 'R1',
      image: 'https://mill.example/rye.jpg',
      brand: { '@id': '#brand' },
      aggregateRating: { ratingValue: 4.8, reviewCount: 12 },
      weight: { value: 1, unitCode: 'KGM' },
    });
    expect(
      documentOf(page(jsonLd({ '@graph': [rye, { '@id': '#brand', '@type': 'Brand', name: 'Arle &amp; Co' }] }))).facts,
    ).toEqual([
      {
        where: 'page data',
        text: 'Product: Rye flour; price: 4.5 EUR; availability: in stock; SKU: R1; brand: Arle & Co; rating: 4.8 of 5 (12 reviews); weight: 1 kg',
        values: { price: '4.5', currency: 'EUR', availability: 'in stock', sku: 'R1', brand: 'Arle & Co' },
      },
    ]);
  });

  test.each([
    [
      'microdata',
      '<div itemscope itemtype="https://schema.org/Product"><meta itemprop="name" content="Rye flour"><div itemprop="offers" itemscope><meta itemprop="price" content="4.50"><meta itemprop="priceCurrency" content="EUR"></div></div>',
    ],
    [
      'RDFa',
      '<div typeof="schema:Product"><meta property="name" content="Rye flour"><div property="offers" typeof="Offer"><meta property="price" content="4.50"><meta property="priceCurrency" content="EUR"></div></div>',
    ],
    [
      'meta tags',
      '<meta property="og:title" content="Rye flour"><meta property="product:price:amount" content="4.50"><meta property="product:price:currency" content="EUR">',
    ],
    [
      'untidy JSON-LD',
      '<script type="application/ld+json">//<![CDATA[\n{"@type":["Product"],"name":"Rye\nflour","offers":[{"price":"4.50","priceCurrency":"eur",}]}\n//]]></script>',
    ],
    ['a main entity', jsonLd({ '@type': 'ItemPage', mainEntity: product('Rye flour', offer('4.50')) })],
    [
      'JSON-LD among other products',
      jsonLd([
        product('Oat flakes', offer(2)),
        product('Rye flour', offer('4.50'), { isRelatedTo: product('Bran', offer(1)) }),
      ]),
    ],
  ])('is read from %s', (_, html) =>
    expect(factsOf(page(html))).toEqual(['[page data] Product: Rye flour; price: 4.50 EUR']),
  );

  test.each([
    ['€29<sup>95</sup>', '29.95'],
    ['<span>29</span><span class="cents">95</span> €', '29.95'],
    ['<del>€39</del> <ins>€29</ins>', '29'],
    ['20% off: €15', '15'],
    ["CHF 1'299.00", '1299.00'],
    ['$.99', '0.99'],
    ['Rs.99', '99'],
  ])('microdata that shows %s has the price %s', (shown, price) => {
    const terms = `<meta itemprop="priceCurrency" content="EUR"><p itemprop="price">${shown}</p>`;
    const html = `<div itemscope itemtype="https://schema.org/Product"><div itemprop="offers" itemscope>${terms}</div></div>`;
    expect(documentOf(page(html)).facts[0].values.price).toBe(price);
  });

  test.each([
    ['a delivery charge', [{ '@type': 'DeliveryChargeSpecification', price: 4 }]],
    ["a members' price", [{ price: 15, validForMemberTier: { name: 'Gold' } }]],
    ['a second old price', ['ListPrice', 'StrikethroughPrice'].map((priceType) => ({ priceType, price: 30 }))],
  ])('%s is not the price', (_, others) => {
    const priceSpecification = [...others, { price: 20, priceCurrency: 'EUR' }];
    expect(documentOf(page(jsonLd(product('Rye flour', { priceSpecification })))).facts[0].values.price).toBe('20');
  });

  test.each(['1,299.00', '1.299,00', '1 299'])('a range of prices runs up to %s', (dear) =>
    expect(factsOf(page(jsonLd(product('Rye flour', [offer(dear), offer(999)]))))[0]).toContain(
      `from 999 EUR to ${dear} EUR`,
    ),
  );

  test('variants stay apart, and are bounded', () => {
    const hasVariant = Array.from({ length: 30 }, (_, n) =>
      product(`${n + 1} kg`, offer(4 * (n + 1)), { sku: `R${n + 1}` }),
    );
    const facts = factsOf(page(jsonLd({ '@type': 'ProductGroup', name: 'Rye flour', hasVariant })));
    expect(facts.slice(0, 2)).toEqual([
      '[page data] Product: Rye flour; prices: from 4 EUR to 120 EUR; SKU of first variant: R1',
      '[page data] Offer: Rye flour, 1 kg; price: 4 EUR; SKU: R1',
    ]);
    expect(facts).toHaveLength(7);
  });

  test.each([
    ['a list of products', jsonLd({ '@type': 'ItemList', itemListElement: [product('Bran', offer(1))] })],
    ['a price of 0', jsonLd(product('Rye flour', offer(0)))],
    ['broken JSON', '<script type="application/ld+json">{"@type": </script>'],
  ])('%s gives no fact', (_, html) => expect(factsOf(page(html))).toEqual([]));

  test('an organisation gives its contact details', () => {
    const address = { streetAddress: '4 Quay Lane', addressLocality: 'Tarnby' };
    expect(
      factsOf(
        page(
          jsonLd({ '@type': 'Bakery', name: 'Arle Mill', telephone: '01632 960114', address, foundingDate: '1987' }),
        ),
      ),
    ).toEqual(['[page data] Bakery: Arle Mill; phone: 01632 960114; address: 4 Quay Lane, Tarnby; founded: 1987']);
  });

  test('any JSON, with circles too, gives short single lines', () => {
    const key = fc.constantFrom(
      '@id',
      '@graph',
      'name',
      'offers',
      'price',
      'address',
      'value',
      'brand',
      'hasVariant',
      'constructor',
    );
    const { node } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom('a', '1\n2', 3, null, true),
        tie('node'),
        fc.array(tie('value'), { maxLength: 3 }),
      ),
      node: fc.dictionary(key, tie('value'), { maxKeys: 5 }),
    }));
    const property = fc.property(node, fc.constantFrom('Product', 'Event', 'Article'), (data, type) => {
      for (const fact of factsOf(page(jsonLd({ ...data, '@type': type })))) {
        expect(fact).toMatch(/^.{1,720}$/);
        expect(fact).not.toMatch(/undefined|NaN|\[object/);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('the price box', () => {
  const card = (name) => `<div><h3><a href="/p">${name} flour, fine</a></h3><div class="price">€9.99</div></div>`;
  const box = `<p>Free delivery over €50</p><div class="price"><s>€5.00</s> €4.50</div><p>In stock</p><p>Item no. R-100</p>
    <form><input type="submit" value="Add to basket"></form>`;

  test("has the product's name, price, stock, code and button, and no other product's price", () => {
    const others = `<section><h2>You may also like</h2><div>${['Oat', 'Spelt', 'Barley'].map(card).join('')}</div></section>`;
    expect(factsOf(page(box + others))).toEqual([
      '[price box] Rye flour; price: (old price: €5.00) €4.50; In stock; Item no. R-100; button: Add to basket',
    ]);
    expect(documentOf(page(box + others)).text).not.toContain('9.99');
  });

  test('a carousel needs no heading to be known', () => {
    const slides = ['Oat', 'Spelt', 'Barley'].map((name) => `<div><a href="/p">${name}</a> €9.99</div>`).join('');
    expect(JSON.stringify(documentOf(page(`${box}<div class="carousel">${slides}</div>`)))).not.toContain('9.99');
  });

  test('is not made from the first of several plans, or from a listing', () => {
    const plan = (price) => `<div><h2>Plan</h2><p class="price">€${price}</p><button>Buy now</button></div>`;
    expect(factsOf(page([9, 29, 99].map(plan).join('')))).toEqual([]);
    expect(factsOf(page(`<div>${['Oat', 'Spelt', 'Barley'].map(card).join('')}</div>`))).toEqual([]);
  });

  test("the shop's number for the product is the one in the page's address", () => {
    const html = `${box}<link rel="canonical" href="/rye-55501"><i data-product-id="77702"></i><i data-product-id="55501"></i>`;
    expect(factsOf(page(html))).toContain('[page data] Product ID: 55501');
  });
});

describe('contact details', () => {
  test('come from the footer and from links, each once', () => {
    const footer = `<footer><div><h4>Tarnby office</h4><p>4 Quay Lane</p><p>Tarnby TB1 2AB</p></div>
      <ul><li><a href="/jobs">Jobs</a><li><a href="tel:+441632960114">01632 960 114</a><li><a href="mailto:sales%40mill.example?subject=Hi">Sales</a></ul>
      <p>Family-run since 1987.</p><p>© 2024 Arle Mill Ltd. All rights reserved.</p></footer>`;
    expect(factsOf(page('', footer))).toEqual([
      '[footer] Tarnby office: 4 Quay Lane, Tarnby TB1 2AB',
      '[footer] Phone: 01632 960 114',
      '[footer] Family-run since 1987.',
      '[contact link] Email: sales@mill.example (Sales)',
      '[footer] © 2024 Arle Mill Ltd',
    ]);
  });

  test('include labelled lines and figures of any form', () => {
    expect(
      factsOf(
        page('', '<footer><p>Director: Ines Varga</p><p>Unit 7, Harbour Estate</p><p>Made with love</p></footer>'),
      ),
    ).toEqual(['[footer] Director: Ines Varga', '[footer] Unit 7, Harbour Estate']);
  });

  test('are not taken from dates, comments or hidden text', () => {
    const outside = `<footer><p>01-04-2025</p><p hidden>Call 01632 960 999</p></footer><div id="comments"><p>Ring me on 01632 960 555</p></div>`;
    expect(factsOf(page('', outside))).toEqual([]);
  });
});

test('captions, key facts and figures beside the text keep their labels', () => {
  const html = `<figure><figcaption>Ines Varga, head miller</figcaption></figure><aside><dl><dt>Staff<dd>212</dl></aside>
    <div class="meta">Rebuilt 1987</div><div class="share">12 shares</div>`;
  expect(factsOf(page(html))).toEqual([
    '[sidebar] Staff: 212',
    '[caption] Ines Varga, head miller',
    '[beside the text] Rebuilt 1987',
  ]);
});

describe('authors and dates', () => {
  test('are declared by page data', () => {
    const article = {
      '@type': 'NewsArticle',
      author: [{ name: 'Ines Varga' }],
      datePublished: '2024-03-01T23:30:00-05:00',
      publisher: { name: 'Valley News' },
    };
    expect(documentOf(page(jsonLd(article)))).toMatchObject({
      publishedAt: '2024-03-01',
      siteName: 'Valley News',
      facts: [{ text: 'Article; author: Ines Varga; published: 2024-03-01; publisher: Valley News' }],
    });
  });

  test.each([
    ['<div class="byline">By Ines Varga, 1 March 2024</div>', '2024-03-01', ['[byline] By Ines Varga, 1 March 2024']],
    [
      '<div class="meta"><time datetime="2024-03-01">Yesterday</time></div>',
      '2024-03-01',
      ['[byline] Date: Yesterday (2024-03-01)'],
    ],
    ['<div class="meta">Updated March 1, 2024</div>', null, ['[byline] Updated March 1, 2024']],
    ['<p>The fair opens on 1 March 2024.</p>', null, []],
  ])('or stand by the title: %s', (html, publishedAt, facts) => {
    expect([documentOf(page(html)).publishedAt, factsOf(page(html))]).toEqual([publishedAt, facts]);
  });

  test.each([
    ['Nov. 19th, 2019', '2019-11-19'],
    ['2019/3/4', '2019-03-04'],
    ['4.3.2019', '2019-03-04'],
    ['March 2019', '2019-03'],
    ['2019', '2019'],
    ['03/04/2019', null],
    ['2019-02-30', null],
    ['1970-01-01T00:00:00Z', null],
  ])('%s is %s', (text, date) => expect(isoDate(text)).toBe(date));
});

test('an empty shell needs no browser if its data has the product, but does if it only names the site', () => {
  const shell = (data) => readHtml(`${jsonLd(data)}<div id="root">Loading…</div><script src="/app.js"></script>`);
  expect(shell(product('Rye flour', offer(4)))).toMatchObject({
    obstacle: null,
    mayGrow: false,
    document: { text: '' },
  });
  expect(shell({ '@type': 'Organization', name: 'Arle Mill', telephone: '01632 960114' }).obstacle).toBe(
    'needs_scripts',
  );
});

test('a price that has only its amount before tax beside it is the price', () => {
  const prices =
    '<li class="price"><span class="price-old">€100.00</span></li><li class="price-tax">Ex tax: €81.97</li>';
  const { facts } = readHtml(`<title>Mask</title><h1>Mask</h1><ul>${prices}</ul><button>Add to cart</button>`).document;
  expect(facts.find(({ where }) => where === 'price box').values).toEqual({ price: '100.00' });
});
