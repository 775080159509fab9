import { listen } from '@footnote/testbed';
import { afterEach, expect, test } from '@jest/globals';
import { jsonLines, useWorkbench } from '../apps/cli/test/workbench.ts';

const bench = useWorkbench();
const servers = [];
afterEach(() => Promise.all(servers.splice(0).map((server) => server.close())));

async function site(pages) {
  const asked = [];
  const server = await listen(({ url, response }) => {
    if (url.pathname !== '/robots.txt') asked.push(url.pathname);
    const headers = { 'content-type': 'text/html; charset=utf-8', 'content-security-policy': "default-src 'none'" };
    response.writeHead(url.pathname in pages ? 200 : 404, headers).end(pages[url.pathname] ?? '');
  });
  servers.push(server);
  return { url: server.url, asked };
}

const MENUS = [
  { about: 'About us', contact: 'Contact', since: 'We opened our doors in', call: 'Call us on' },
  { about: 'Über uns', contact: 'Impressum', since: 'Unser Betrieb besteht seit', call: 'Telefon:' },
  { about: 'Chi siamo', contact: 'Contatti', since: 'Lavoriamo il ferro dal', call: 'Chiamaci al' },
];

function firmSite({ name, founded, phone }, words) {
  const news = Array.from({ length: 30 }, (_, at) => `<li><a href="/news/${at}">Story ${at}</a></li>`).join('');
  const page = (title, body) =>
    `<title>${title} | ${name}</title><nav><ul>${news}<li><a href="/p/7">${words.about}</a></li></ul></nav>
    <main><h1>${title}</h1><p>${body}</p></main><footer><a href="/p/9">${words.contact}</a></footer>`;
  return site({
    '/': page('Home', 'Gates, railings and anvils, forged by hand.'),
    '/p/7': page(words.about, `${words.since} ${founded}.`),
    '/p/9': page(words.contact, `${words.call} ${phone}.`),
  });
}

const run = async (csv, args, env) => {
  const { stdout } = await bench.run(['batch', bench.write('rows.csv', csv), ...args, '--format', 'jsonl'], env);
  return jsonLines(stdout);
};

test('facts on inner pages fill every row, with no search and a few pages', async () => {
  const firms = MENUS.map((_, at) => ({ name: `Forge ${at}`, founded: 1950 + at, phone: `+44 20 7946 000${at}` }));
  const sites = await Promise.all(firms.map((firm, at) => firmSite(firm, MENUS[at])));
  bench.testbed.model.reply = ({ prompt }) => {
    const first = (pattern) => {
      const [, number, value] = new RegExp(String.raw`^\[(\d+)\] .*?(${pattern})`, 'm').exec(prompt) ?? [];
      return [{ value: value ?? null, passages: number ? [Number(number)] : [] }];
    };
    return { fields: { founded: first(String.raw`19\d\d`), phone: first(String.raw`\+44[\d ]+\d`) } };
  };
  const csv = ['name,website', ...firms.map(({ name }, at) => `${name} Ltd,${sites[at].url.replace('http://', '')}`)];
  const args = ['--site', 'website', '--template', 'About {name}', '--fields', 'founded:integer,phone:phone'];
  const rows = await run(csv.join('\n'), args);

  expect(rows.map(({ fields }) => [fields.founded.value, fields.phone.value])).toEqual(
    firms.map(({ founded, phone }) => [founded, phone.replaceAll(' ', '')]),
  );
  expect(bench.testbed.stats.searches).toBe(0);
  expect(sites.map(({ asked }) => asked.toSorted())).toEqual(sites.map(() => ['/', '/p/7', '/p/9']));
});

test('with no model and no search, a page gives what it declares, and a row without a page says why', async () => {
  const product = (price, shown) =>
    `<title>Anvil</title><script type="application/ld+json">${JSON.stringify({
      '@type': 'Product',
      name: 'Anvil',
      sku: 'AN-40',
      offers: { '@type': 'Offer', price, priceCurrency: 'EUR' },
    })}</script><main><h1>Anvil</h1><p class="price">${shown}</p><button>Add to cart</button><p>Forty kilos of steel.</p></main>`;
  const { url } = await site({
    '/anvil': product('1299.00', '1.299,00 €'),
    '/sale': product('1299.00', '<del>1.299,00 €</del> 999,00 €'),
    '/styled': product('49.00', '€49.00</p><p class="price">€39.00'),
    '/parked': '<title>Parked</title><h1>This domain may be for sale.</h1>',
  });
  const csv = [
    'id,url',
    ...['anvil', 'sale', 'styled', 'parked', 'gone'].map((path) => `${path},${url}/${path}`),
    'none,ask Jo',
  ];
  const args = ['--site', 'url', '--no-search', '--fields', 'price:number,sku'];
  const [anvil, sale, styled, ...others] = await run(csv.join('\n'), args, { FOOTNOTE_MODEL: 'none' });

  expect(anvil).toMatchObject({ outcome: 'answered', fields: { price: { value: 1299 }, sku: { value: 'AN-40' } } });
  expect(sale.fields).toMatchObject({ price: { value: null }, sku: { value: 'AN-40' } });
  expect(styled.fields.price.value).toBeNull();
  expect(others.map(({ status, errors }) => [status, errors.at(-1).code])).toEqual([
    ['failed', 'parked_domain'],
    ['failed', 'http_404'],
    ['failed', 'no_site'],
  ]);
  expect(bench.testbed.stats).toMatchObject({ searches: 0, modelCalls: 0 });
});
