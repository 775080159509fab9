import { gzipSync } from 'node:zlib';
import { uncachedCall } from '@footnote/research/calls';
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { createParser } from '../src/parser.ts';
import { makeDocx, makePdf } from './support/files.ts';
import { openReader } from './support/reader.ts';
import { redirect, send, startSite, status, threadFile } from './support/site.ts';

const text = 'The mill opened in 1998.';
const page = `<title>Mill</title><p>${text}</p>`;
const shell = '<div id="root"></div><script src="/app.js"></script>';
const hang = () => {};
const robots = (rules) => send('text/plain', rules);
const inTurn =
  (...routes) =>
  (response, request) =>
    (routes.length > 1 ? routes.shift() : routes[0])(response, request);

const opened = [];
const closing = (thing) => opened[opened.push(thing) - 1];
afterEach(() => Promise.all(opened.splice(0).map((thing) => thing.close())));

async function setUp(routes, options = {}) {
  const site = closing(await startSite(routes));
  const reader = closing(openReader(options));
  return { site, reader, read: (path, call?) => reader.read(site.url + path, call) };
}

test('reads a page through a redirect and a refresh, saying who it is', async () => {
  let agent: unknown;
  const { site, read } = await setUp({
    '/old': redirect('/moved'),
    '/moved': '<meta http-equiv="refresh" content="0; URL=\'/new\'">Redirecting.',
    '/new': (response, request) => {
      agent = request.headers['user-agent'];
      response.end(`<html>${page}`);
    },
  });
  expect(await read('/old#part')).toEqual({
    url: `${site.url}/new`,
    title: 'Mill',
    text,
    facts: [],
    links: [],
    publishedAt: null,
    siteName: null,
    pageStarts: null,
    retrievedAt: expect.any(String),
  });
  expect(agent).toBe('Footnote/0.0.0 (test)');
});

test.each([
  ['/report.html', send('application/pdf', makePdf([[text]]))],
  ['/report.pdf', page],
  ['/download', send('application/octet-stream', makePdf([[text]]))],
  ['/word', send('application/octet-stream', makeDocx(`<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`))],
  ['/untyped', (response) => response.end(`<meta charset="utf-8"><main>${text}</main>`)],
  ['/anchored', `<meta http-equiv="refresh" content="0; url=#top">${page}`],
  ['/notes', send('text/markdown', 'The *mill* opened in 1998.')],
  ['/api', send('application/ld+json', JSON.stringify([text]))],
  ['/wide', send('Text/Plain; Charset="UTF-16LE"', Buffer.from(text, 'utf16le'))],
])('the type of %s comes from the response', async (path, route) => {
  const { read } = await setUp({ [path]: route });
  expect((await read(path)).text).toBe(text);
});

test.each([
  ['http_404', 'permanent', status(404)],
  ['http_500', 'transient', status(500)],
  ['unsupported_type', 'permanent', send('image/png', 'picture')],
  ['no_text', 'permanent', '<p> </p>'],
  ['bot_wall', 'permanent', '<p>Checking your browser before accessing the site.</p>'],
  ['bot_wall', 'permanent', status(503, { 'cf-mitigated': 'challenge' })],
  ['cookie_wall', 'permanent', '<p>We use cookies. Accept them to continue.</p>'],
  ['too_many_redirects', 'permanent', redirect('/page')],
  ['invalid_url', 'permanent', redirect('ftp://127.0.0.1/')],
])('fails as %s, which is %s', async (code, kind, route) => {
  const { read } = await setUp({ '/page': route });
  await expect(read('/page')).rejects.toMatchObject({ name: 'Failure', code, kind });
});

test('a name that does not resolve may mean that the network is down', async () => {
  const resolve = () => Promise.reject(Object.assign(new Error('not found'), { code: 'ENOTFOUND' }));
  const { reader } = await setUp({}, { resolve });
  await expect(reader.read('http://mill.test/')).rejects.toMatchObject({ kind: 'transient', code: 'host_not_found' });
});

test('the size limit counts bytes after decompression', async () => {
  const headers = { 'content-type': 'text/html', 'content-encoding': 'gzip' };
  const bomb = (response) => response.writeHead(200, headers).end(gzipSync(Buffer.alloc(2 ** 21, 'a')));
  const { read } = await setUp({ '/bomb': bomb }, { parser: createParser({ threadFile, maxTextBytes: 2 ** 20 }) });
  await expect(read('/bomb')).rejects.toMatchObject({ code: 'too_large' });
});

test('without a browser, a page that needs scripts says how to get one, and a short page is still read', async () => {
  const { read } = await setUp({ '/app': shell, '/named': `<div>Mill</div>${shell}`, '/short': page + shell });
  for (const path of ['/app', '/named']) {
    await expect(read(path)).rejects.toMatchObject({
      code: 'no_browser',
      message: expect.stringContaining('Install Chromium'),
    });
  }
  expect((await read('/short')).text).toBe(text);
});

test('a page with facts and no text is read', async () => {
  const data = '{"@type":"Organization","name":"Mill","telephone":"01632 960114"}';
  const { read } = await setUp({
    '/app': `<script type="application/ld+json">${data}</script>${shell}`,
    '/card': '<a href="tel:01632960114"></a>',
  });
  expect(await read('/app')).toMatchObject({ text: '', facts: [{ text: 'Organization: Mill; phone: 01632 960114' }] });
  expect(await read('/card')).toMatchObject({ text: '', facts: [{ text: 'Phone: 01632960114' }] });
});

test("a page's links survive the cache, which keeps JSON", async () => {
  const { signal } = new AbortController();
  const remember = async (_kind, _key, compute) => JSON.parse(JSON.stringify(await compute(signal)));
  const { read } = await setUp({ '/page': `<nav><a href="/about">About us</a></nav>${page}` });
  expect((await read('/page', { signal, urgent: false, remember })).links).toEqual([
    { href: '/about', text: 'About us' },
  ]);
});

test('a page comes from the cache, unless other networks were allowed when it was read', async () => {
  const cache = new Map();
  const { signal } = new AbortController();
  async function remember(kind, key, compute) {
    const id = JSON.stringify([kind, key]);
    if (!cache.has(id)) cache.set(id, await compute(signal));
    return cache.get(id);
  }
  const call = { signal, urgent: false, remember };
  const { site, read } = await setUp({ '/page': page });
  expect(await read('/page', call)).toBe(await read('/page#again', call));
  expect(site.requests).toEqual(['/robots.txt', '/page']);
  const strict = closing(openReader({ allowNetworks: [] }));
  await expect(strict.read(`${site.url}/page`, call)).rejects.toMatchObject({ code: 'blocked_address' });
});

describe('time', () => {
  test('a timeout is retried three times', async () => {
    const { site, read } = await setUp({ '/page': hang }, { timeoutMs: 1_000 });
    await expect(read('/page')).rejects.toMatchObject({ kind: 'transient', code: 'timeout' });
    expect(site.requests.filter((path) => path === '/page')).toHaveLength(4);
  });

  test('a page that recovers is read', async () => {
    const { read } = await setUp({
      '/page': inTurn(status(503), (response) => response.destroy(), send('text/html', page)),
    });
    expect((await read('/page')).text).toBe(text);
  });

  test('a file may take longer than a page, once it has begun', async () => {
    const slowly = (response) => {
      response.writeHead(200, { 'content-type': 'application/pdf' }).flushHeaders();
      setTimeout(() => response.end(makePdf([[text]])), 1_500);
    };
    const { read } = await setUp({ '/file': slowly }, { timeoutMs: 1_000 });
    expect((await read('/file')).text).toBe(text);
  });

  test('a file that arrives too slowly is not started again', async () => {
    const stalling = (response) => response.writeHead(200, { 'content-type': 'application/pdf' }).write('%PDF-');
    const { site, read } = await setUp({ '/file': stalling }, { fileTimeoutMs: 100 });
    await expect(read('/file')).rejects.toMatchObject({ kind: 'transient', code: 'file_timeout' });
    expect(site.requests).toEqual(['/robots.txt', '/file']);
  });

  test("a slow page ends with its caller's signal", async () => {
    const leaving = new AbortController();
    const { read } = await setUp({ '/page': () => leaving.abort(new Error('deadline')) });
    await expect(read('/page', uncachedCall(leaving.signal))).rejects.toThrow('deadline');
  });

  test('requests to one site keep to its rate', async () => {
    const { read } = await setUp({ '/robots.txt': status(404), '*': page }, { hostRate: 10 });
    const startedAt = Date.now();
    await Promise.all(['/a', '/b', '/c', '/d', '/e', '/f'].map((path) => read(path)));
    expect(Date.now() - startedAt).toBeGreaterThanOrEqual(580);
  });

  test('the redirects of robots.txt keep to the rate too', async () => {
    const routes = { '/robots.txt': redirect('/rules'), '/rules': robots(''), '*': page };
    const take = jest.fn(async () => {});
    const { site, read } = await setUp(routes, { limiter: { take } });
    await read('/a');
    expect(site.requests).toEqual(['/robots.txt', '/rules', '/a']);
    expect(take).toHaveBeenCalledTimes(3);
  });

  test("one closed page's Retry-After does not close its site", async () => {
    const { read } = await setUp({ '/a': status(403, { 'retry-after': '120' }), '/b': page });
    await expect(read('/a')).rejects.toMatchObject({ code: 'http_403' });
    expect((await read('/b')).text).toBe(text);
  });

  test('a long Retry-After keeps us away from the whole site', async () => {
    const { site, read } = await setUp({ '/a': status(429, { 'retry-after': '120' }), '/b': page });
    for (const path of ['/a', '/b'])
      await expect(read(path)).rejects.toMatchObject({ kind: 'transient', code: 'rate_limited' });
    expect(site.requests).toEqual(['/robots.txt', '/a']);
  });
});

describe('robots.txt', () => {
  test.each([
    ['User-agent: *\nDisallow: /private', '/private/a', false],
    ['User-agent: *\nDisallow: /\nAllow: /open', '/open/a', true],
    ['User-agent: *\nDisallow: /a\nAllow: /a', '/a', true],
    ['User-agent: *\nDisallow: /*.pdf$', '/a.pdf', false],
    ['\ufeffUser-agent: footnote\r\nDisallow: /\r\n\r\nUser-agent: *\r\nAllow: /', '/a', false],
    ['User-agent: *\nDisallow: /\n\nUser-agent: Footnote\nDisallow:', '/a', true],
    ['User-agent: *\nDisallow: /~jo', '/%7Ejo', false],
    ['User-agent: *\nDisallow: /café', '/caf%C3%A9', false],
  ])('%j lets us read %s: %s', async (rules, path, allowed) => {
    const { site, read } = await setUp({ '/robots.txt': robots(rules), '*': page });
    expect(
      await read(path).then(
        () => 'read',
        (error) => error.code,
      ),
    ).toBe(allowed ? 'read' : 'robots_disallowed');
    expect(site.requests.includes(path)).toBe(allowed);
  });

  test("the target of a redirect is judged by its own site's rules", async () => {
    const other = closing(await startSite({ '/robots.txt': robots('User-agent: *\nDisallow: /'), '/page': page }));
    const { read } = await setUp({ '/away': redirect(`${other.url}/page`) });
    await expect(read('/away')).rejects.toMatchObject({ code: 'robots_disallowed' });
    expect(other.requests).toEqual(['/robots.txt']);
  });

  test('a 5xx forbids the site only while it lasts, and a 4xx allows it', async () => {
    const { site, read } = await setUp({ '/robots.txt': inTurn(status(503), status(403)), '*': page });
    await expect(read('/a')).rejects.toMatchObject({ kind: 'transient', code: 'robots_unreachable' });
    await read('/a');
    await read('/b');
    expect(site.requests).toEqual(['/robots.txt', '/robots.txt', '/a', '/b']);
  });
});

describe('the address guard', () => {
  test.each(['127.0.0.1', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]', 'mill.test'])('refuses %s', async (host) => {
    const resolve = async () => [{ address: '127.0.0.1', family: 4 }];
    const { site, reader } = await setUp({ '*': page }, { allowNetworks: [], resolve });
    await expect(reader.read(`http://${host}:${site.port}/`)).rejects.toMatchObject({
      kind: 'permanent',
      code: 'blocked_address',
    });
    expect(site.counts.connections).toBe(0);
  });
});

describe('Jina Reader', () => {
  const jinaSays = (data) => send('application/json', JSON.stringify({ code: 200, status: 20000, data }));

  async function setUpWithJina(routes, reply) {
    const headers = [];
    const jina = closing(
      await startSite({
        '*': (response, request) => {
          headers.push(request.headers);
          reply(response);
        },
      }),
    );
    return { jina, headers, ...(await setUp(routes, { jina: { url: jina.url, apiKey: 'made-up-key' } })) };
  }

  test('reads what we could not, and only that', async () => {
    const reply = jinaSays({ title: 'Mill', content: 'The [mill](/m) opened in 1998.' });
    const { site, jina, headers, read } = await setUpWithJina({ '/app': shell, '/plain': page }, reply);
    await read('/plain');
    expect(await read('/app')).toMatchObject({ url: `${site.url}/app`, title: 'Mill', text });
    expect(jina.requests).toEqual([`/${site.url}/app`]);
    expect(headers[0]).toMatchObject({ accept: 'application/json', authorization: 'Bearer made-up-key' });
  });

  test('is not asked for a page that is missing, forbidden by robots.txt, or behind a login', async () => {
    const routes = { '/robots.txt': robots('User-agent: *\nDisallow: /private'), '/private': shell, '/app': shell };
    const { site, jina, reader, read } = await setUpWithJina(routes, jinaSays({ content: text }));
    await expect(read('/missing')).rejects.toMatchObject({ code: 'http_404' });
    await expect(read('/private')).rejects.toMatchObject({ code: 'robots_disallowed' });
    await expect(reader.read(`http://jo:secret@127.0.0.1:${site.port}/app`)).rejects.toMatchObject({
      code: 'no_browser',
    });
    expect(jina.requests).toEqual([]);
  });

  test.each([
    ['error 403', jinaSays({ content: 'Forbidden', warning: 'Target URL returned error 403: Forbidden' })],
    ['check for robots', jinaSays({ content: 'Please verify you are a human.' })],
    ['HTTP 402', status(402)],
    ['documented form', send('text/plain', 'Title: Mill')],
  ])('its own failure (%s) is added to ours', async (reason, reply) => {
    const { read } = await setUpWithJina({ '/page': status(403) }, reply);
    await expect(read('/page')).rejects.toMatchObject({ code: 'http_403', message: expect.stringContaining(reason) });
  });
});
