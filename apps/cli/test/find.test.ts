import { listen, sendHtml } from '@footnote/testbed';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { jsonLines, useWorkbench } from './workbench.ts';

const bench = useWorkbench();
const DESCRIPTION = 'coworking spaces in Dunmore';
const NAMES = /Ward4(?: Coworking)?|The Hive|Desk No \d+|Hotel Nord/g;
let web;
let ownSite;

const desks = (from, to) =>
  `<ul>${Array.from({ length: to - from }, (_, at) => `<li>Desk No ${from + at}</li>`).join('')}</ul>`;

beforeEach(async () => {
  ownSite = await listen(({ response }) =>
    sendHtml(
      response,
      200,
      '<title>Ward4</title><p>Desks by the day. <a href="tel:+442079460001">+44 20 7946 0001</a></p>',
    ),
  );
  const pages = {
    '/best': `<title>The best coworking spaces in Dunmore</title><main>
      <h2>1. Ward4</h2><p>Desks in an old mill, open all night. <a href="${ownSite.url}/?utm_source=best">Visit website</a></p>
      <h2>2. The Hive</h2><p>A quiet loft by the river. <a href="https://maps.example/hive">Map</a></p>
      <h2>Where to stay</h2><p>Hotel Nord has rooms nearby.</p></main>`,
    '/all': `<title>Coworking in Dunmore</title><main><h1>Every space in town</h1><ul><li>Ward4 Coworking</li></ul>${desks(0, 60)}<a href="/all/2">Next »</a></main>`,
    '/all/2': `<title>Coworking in Dunmore, page 2</title><main><h1>More spaces in town</h1>${desks(60, 63)}</main>`,
  };
  web = await listen(({ url, response }) => {
    if (url.pathname !== '/search')
      return sendHtml(response, url.pathname in pages ? 200 : 404, pages[url.pathname] ?? '');
    const results = ['/best', '/gone', '/all'].map((path) => ({ url: `${web.url}${path}`, title: path, content: '' }));
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ results }));
  });
  Object.assign(bench.env, { FOOTNOTE_SEARCH_PROVIDERS: 'searxng', SEARXNG_URL: web.url });
  bench.testbed.model.check = ({ prompt }) => !prompt.includes('Answer: Hotel Nord');
  bench.testbed.model.reply = ({ prompt }) => {
    const names = [...prompt.matchAll(/^\[(\d+)\] (.*)/gm)].flatMap(([, number, text]) =>
      (text.match(NAMES) ?? []).map((value) => ({ value, passages: [Number(number)] })),
    );
    return { fields: { name: [...names, { value: 'Made Up Works', passages: [1] }] } };
  };
});
afterEach(() => Promise.all([web.close(), ownSite.close()]));

test('reads list pages whole, merges duplicates, checks each, and says when it ran out of sources', async () => {
  const { status, stdout, stderr } = await bench.run(['find', DESCRIPTION, '--limit', '100', '--format', 'jsonl']);
  const items = jsonLines(stdout);

  expect(items.map(({ name }) => name)).toEqual([
    'Ward4',
    'The Hive',
    ...Array.from({ length: 63 }, (_, at) => `Desk No ${at}`),
  ]);
  expect(items[0]).toMatchObject({ website: `${ownSite.url}/`, source: `${web.url}/best` });
  expect(items[0].quote).toContain('Desks in an old mill');
  expect(items[1].website).toBeNull();
  expect(items.at(-1)).toEqual({
    name: 'Desk No 62',
    website: null,
    source: `${web.url}/all/2`,
    quote: '- Desk No 62',
  });
  expect(stderr).toContain('Found 65 of 100, after reading 3 pages. The search ran out of sources.');
  expect(status).toBe(0);
});

test('stops at the limit, and writes a table', async () => {
  const { stderr } = await bench.run(['find', DESCRIPTION, '--limit', '2', '--out', 'spaces.csv']);
  expect(bench.read('spaces.csv')).toMatch(/^\ufeffname,website,source,quote\r\nWard4,http.*\r\nThe Hive,,http/s);
  expect(stderr).not.toContain('ran out');
});

test("goes on to research fields, from each one's own site", async () => {
  const args = ['find', DESCRIPTION, '--limit', '1', '--fields', 'phone:phone', '--format', 'jsonl'];
  const { status, stdout } = await bench.run(args);
  expect(jsonLines(stdout)).toMatchObject([
    { row: { cells: { name: 'Ward4' } }, fields: { phone: { value: '+442079460001' } } },
  ]);
  expect(status).toBe(0);
});

test.each([
  [['--limit', '501'], {}, '--limit must be a whole number from 1 to 500'],
  [[], { FOOTNOTE_MODEL: 'none' }, 'needs a language model'],
])('refuses %j %j', async (args, env, message) => {
  const { status, stderr } = await bench.run(['find', DESCRIPTION, ...args], env);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});
