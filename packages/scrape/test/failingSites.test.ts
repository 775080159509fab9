import { setTimeout as sleep } from 'node:timers/promises';
import { memoryLedger } from '@footnote/engine';
import { uncachedCall } from '@footnote/research/calls';
import { afterEach, expect, jest, test } from '@jest/globals';
import { eventually } from '../../../test/support/processes.ts';
import { createParser } from '../src/parser.ts';
import { openReader } from './support/reader.ts';
import { redirect, send, startSite, status, threadFile } from './support/site.ts';

const page = send('text/html', '<title>Mill</title><p>The mill opened in 1998.</p>');
const hang = () => {};
const reset = (response) => response.socket.resetAndDestroy();
const { signal } = new AbortController();
const rowCall = { ...uncachedCall(signal), urgent: false };

const opened = [];
const closing = (thing) => opened[opened.push(thing) - 1];
afterEach(async () => {
  jest.restoreAllMocks();
  await Promise.all(opened.splice(0).map((thing) => thing.close()));
});

/** Two workers that share a ledger, a site whose pages are `routes`, and a healthy one. */
async function setUp(route, options = {}) {
  const routes = { '/robots.txt': status(404), '*': route };
  const [site, healthy] = [await startSite(routes), await startSite({ '/robots.txt': status(404), '*': page })].map(
    closing,
  );
  const shared = { ledger: memoryLedger(), parser: createParser({ threadFile }), retries: 0, ...options };
  const [reader, other] = [openReader(shared), openReader(shared)].map(closing);
  const outcome = (path, by = reader, at = site) =>
    by.read(at.url + path, rowCall).then(
      () => 'read',
      (error) => error.code,
    );
  /** The healthy site answers in between, which shows that the network is up. */
  async function outcomes(...paths) {
    const codes = [];
    for (const path of paths) {
      await sleep(2);
      await outcome(path, reader, healthy);
      await sleep(2);
      codes.push(await outcome(path));
    }
    return codes;
  }
  return { routes, site, healthy, reader, other, outcome, outcomes };
}

function skipAhead(ms) {
  const now = Date.now.bind(Date);
  jest.spyOn(Date, 'now').mockImplementation(() => now() + ms);
}

test.each([
  ['resets', reset, 'site_failing'],
  ['answers 500', status(500), 'site_failing'],
  ['answers 429', status(429), 'rate_limited'],
])('a site that %s is passed over by every worker, until it recovers', async (_, route, code) => {
  const { routes, site, other, outcome, outcomes } = await setUp(route);
  await outcomes('/a', '/b', '/c');
  expect([await outcome('/d'), await outcome('/e', other)]).toEqual([code, code]);
  expect(site.requests).toEqual(['/robots.txt', '/a', '/b', '/c']);

  skipAhead(6_000);
  expect([await outcome('/f'), await outcome('/g', other)]).toEqual([expect.not.stringMatching(code), code]);
  jest.restoreAllMocks();
  skipAhead(12_000);
  routes['*'] = page;
  expect([await outcome('/h', other), await outcome('/i'), await outcome('/j')]).toEqual(['read', 'read', 'read']);
});

test('neither one page that keeps failing nor refusals condemn a site', async () => {
  const { routes, outcomes } = await setUp(status(403));
  Object.assign(routes, { '/bad': status(500), '/good': page });
  expect((await outcomes('/bad', '/bad', '/bad', '/bad', '/a', '/b', '/c', '/good')).at(-1)).toBe('read');
});

test('several bad pages do not condemn a site whose last good page still answers', async () => {
  const { routes, reader, site, outcomes } = await setUp(status(500));
  Object.assign(routes, { '/good': page, '/next': page });
  expect((await outcomes('/good', '/a', '/b', '/c', '/next', '/d')).slice(-2)).toEqual(['read', 'http_500']);
  expect(await reader.outageAt([`${site.url}/d`], signal)).toBeNull();
});

test('a spell offline condemns no site, and is told from a site that is down', async () => {
  let isOnline = false;
  const { routes, site, reader, outcome } = await setUp(page, { isOnline: async () => isOnline });
  await outcome('/first');
  await sleep(2);
  routes['*'] = reset;
  for (const path of ['/a', '/b', '/c', '/d']) expect(await outcome(path)).toBe('connection_lost');
  expect(await reader.outageAt([`${site.url}/a`], signal)).toBe('network');
  isOnline = true;
  await eventually(async () => (await reader.outageAt([`${site.url}/a`], signal)) === 'site');
  routes['*'] = page;
  expect(await outcome('/e')).toBe('read');
});

test('a dead host is no outage while another site answers, which costs no search', async () => {
  const isOnline = jest.fn(async () => false);
  const { site, reader, outcomes } = await setUp(page, { isOnline });
  await site.close();
  expect(await outcomes('/a')).toEqual(['connection_refused']);
  expect(await reader.outageAt([`${site.url}/a`], signal)).toBeNull();
  expect(isOnline).not.toHaveBeenCalled();
});

test('https that fails says nothing of http at the same host', async () => {
  const { site, outcome, reader } = await setUp(page, { retries: 3 });
  const secure = { url: site.url.replace('http:', 'https:') };
  for (const path of ['/a', '/b', '/c', '/d']) expect(await outcome(path, reader, secure)).toBe('tls_failed');
  expect(site.counts.connections).toBe(4);
  expect(await outcome('/a')).toBe('read');
});

test('a site that throttles but lets requests through is slowed down for, not passed over', async () => {
  let count = 0;
  const limited = (response) => (++count >= 2 && count <= 4 ? status(429) : page)(response);
  const { outcome } = await setUp(limited, { retries: 3 });
  await outcome('/first');
  await sleep(2);
  expect(await Promise.all(['/a', '/b', '/c'].map((path) => outcome(path)))).toEqual(['read', 'read', 'read']);
});

test('a read tells whose the wait is, and leaves the line when nobody wants it', async () => {
  const { site, reader } = await setUp(hang, { hostRate: 2 });
  const leaving = new AbortController();
  // As with the shared cache, the read does not end with its caller's signal.
  const call = { ...rowCall, signal: leaving.signal };
  const [first, second] = ['/a', '/b'].map((path) => site.url + path);
  for (const url of [first, second]) reader.read(url, call).catch(() => {});
  await eventually(() => site.requests.includes('/a'), 45_000, 5);
  expect([reader.progressOf(first), reader.progressOf(second)]).toEqual(['asked', 'in_line']);
  leaving.abort();
  await sleep(700);
  expect(site.requests).not.toContain('/b');
});

test('a site that leaves several requests unanswered is stalled before any times out', async () => {
  const { site, reader, outcome } = await setUp(hang);
  for (const path of ['/a', '/b', '/c']) void outcome(path);
  await eventually(() => site.requests.includes('/c'));
  skipAhead(3_000);
  expect(reader.progressOf(`${site.url}/a`)).toBe('stalled');
});

test('a download pauses while there is no memory for it, and its timeout does too', async () => {
  const { site, reader } = await setUp(send('text/plain', 'A mill. '.repeat(200_000)), { timeoutMs: 1_000 });
  const held = { bytes: 0, hasRoom: false };
  const memory = { hasRoomFor: () => held.hasRoom, add: (bytes) => (held.bytes += bytes) };
  const reading = reader.read(`${site.url}/long`, { ...rowCall, memory });
  await eventually(() => held.bytes > 2 ** 20);
  await sleep(1_300);
  expect([held.bytes < 1_300_000, reader.progressOf(`${site.url}/long`)]).toEqual([true, 'in_line']);
  held.hasRoom = true;
  expect((await reading).text).toHaveLength(1_599_999);
  expect(held.bytes).toBe(0);
});

test('a page that comes after its caller has left is there for the next', async () => {
  const leaving = new AbortController();
  const late = async (response) => {
    leaving.abort();
    await sleep(50);
    page(response);
  };
  const { site, reader, outcome } = await setUp(late);
  await expect(reader.read(`${site.url}/a`, { ...rowCall, signal: leaving.signal })).rejects.toThrow('aborted');
  await sleep(300);
  expect(await outcome('/a')).toBe('read');
  expect(site.requests).toEqual(['/robots.txt', '/a']);
});

test("only so many of a batch's requests are out at once, and a question goes past them", async () => {
  const open = [];
  const { routes, site, reader, outcome } = await setUp((response) => open.push(response), { requestsAtOnce: 2 });
  routes['/asked'] = page;
  const rows = Promise.all(['/a', '/b', '/c'].map((path) => outcome(path)));
  await eventually(() => open.length >= 2);
  await reader.read(`${site.url}/asked`);
  expect(open).toHaveLength(2);
  routes['*'] = page;
  for (const response of open) page(response);
  expect(await rows).toEqual(['read', 'read', 'read']);
});

test('one failed robots.txt counts once, however many pages waited for it', async () => {
  const { routes, site, reader, outcome } = await setUp(page);
  routes['/robots.txt'] = status(500);
  let shared;
  const remember = (kind, _, compute) => {
    if (kind !== 'robots') return compute(signal);
    shared ??= compute(signal);
    return shared;
  };
  await Promise.allSettled(['/a', '/b', '/c'].map((path) => reader.read(site.url + path, { ...rowCall, remember })));
  routes['/robots.txt'] = status(404);
  expect(await outcome('/d')).toBe('read');
});

test('a redirect within a failing site is no answer', async () => {
  const route = (response, request) =>
    (request.url.endsWith('/') ? status(500) : redirect(`${request.url}/`))(response);
  const { outcomes } = await setUp(route);
  expect((await outcomes('/a', '/b', '/c', '/d')).at(-1)).toBe('site_failing');
});

test('the network is tested again for a site that was failing before it went', async () => {
  const { site, healthy, reader, outcome } = await setUp(reset, { isOnline: async () => false });
  await outcome('/a');
  await sleep(2);
  await outcome('/a', reader, healthy);
  await healthy.close();
  skipAhead(11_000);
  expect(await reader.outageAt([`${site.url}/a`], signal)).toBe('network');
});
