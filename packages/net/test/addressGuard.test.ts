import { afterEach, expect, test } from '@jest/globals';
import { createAddressGuard } from '../src/addressGuard.ts';
import { createHttpClient } from '../src/httpClient.ts';
import { serve } from './serve.ts';

const signal = new AbortController().signal;
const blocked = { kind: 'permanent', code: 'blocked_address' };
const resolvesTo =
  (...addresses) =>
  async () =>
    addresses.map((address) => ({ address, family: 4 }));

const clients = [];
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

function guarded(options) {
  const client = createHttpClient({ userAgent: 'test', guard: createAddressGuard({ allowNetworks: [], ...options }) });
  clients.push(client);
  return (url) => client.request({ url, signal, timeoutMs: 20_000, maxBytes: 100, maxRedirects: 3 });
}

test.each(['127.0.0.1', '127.1', '2130706433', '0x7f.0.0.1', '0177.0.0.1', '[::ffff:127.0.0.1]', 'localhost'])(
  'loopback spelled %s is never connected to',
  async (host) => {
    const site = await serve((_, response) => response.end());
    for (const scheme of ['http', 'https']) {
      await expect(guarded({})(`${scheme}://${host}:${site.port}/`)).rejects.toMatchObject(blocked);
    }
    expect(site.connections).toBe(0);
  },
);

test('the address that was checked is the one connected to: a name is resolved once', async () => {
  const site = await serve((_, response) => response.end('ok'));
  let lookups = 0;
  const resolve = () => {
    lookups++;
    return resolvesTo('127.0.0.1')();
  };
  const response = await guarded({ allowNetworks: ['127.0.0.1/32'], resolve })(`http://site.test:${site.port}/`);
  expect([String(response.body), lookups]).toEqual(['ok', 1]);
});

test('of a name’s addresses, a socket is given only the permitted ones', async () => {
  const guard = createAddressGuard({ allowNetworks: ['127.0.0.1'], resolve: resolvesTo('10.0.0.1', '127.0.0.1') });
  const given = await new Promise((done) => guard.lookup('site.test', { all: true }, (_, found) => done(found)));
  expect(given).toEqual([{ address: '127.0.0.1', family: 4 }]);
});

// macOS has no 127.0.0.2, and containers often have no IPv6.
const second =
  process.platform === 'darwin'
    ? { address: '::1', family: 6, host: '[::1]' }
    : { address: '127.0.0.2', family: 4, host: '127.0.0.2' };

test.each([second.host, 'inner.test'])('a redirect from a permitted server to %s is refused', async (host) => {
  const inner = await serve((_, response) => response.end('private'), second.address);
  const outer = await serve((_, response) =>
    response.writeHead(302, { location: `http://${host}:${inner.port}` }).end(),
  );
  const get = guarded({ allowNetworks: ['127.0.0.1/32'], resolve: async () => [second] });
  await expect(get(outer.url)).rejects.toMatchObject(blocked);
  expect([outer.requests.length, inner.connections]).toEqual([1, 0]);
});

test('a URL can be checked without being fetched', async () => {
  const site = await serve((_, response) => response.end());
  const resolve = resolvesTo('127.0.0.1');
  const strict = createAddressGuard({ allowNetworks: [], resolve });
  await expect(strict.checkUrl(site.url, signal)).rejects.toMatchObject(blocked);
  await expect(strict.checkUrl(`http://site.test:${site.port}`, signal)).rejects.toMatchObject(blocked);
  await expect(strict.checkUrl('file:///notes.txt', signal)).rejects.toMatchObject({ code: 'invalid_url' });
  await createAddressGuard({ allowNetworks: ['127.0.0.0/8'], resolve }).checkUrl(site.url, signal);
  expect(site.connections).toBe(0);
});

test('an unknown name is permanent, and a resolver that is down is transient', async () => {
  const failing = (code) => guarded({ resolve: () => Promise.reject(Object.assign(new Error(code), { code })) });
  await expect(failing('ENOTFOUND')('http://site.test/')).rejects.toMatchObject({ kind: 'permanent' });
  await expect(failing('EAI_AGAIN')('http://site.test/')).rejects.toMatchObject({ kind: 'transient' });
});

test('the timeout covers a lookup that never answers', async () => {
  const guard = createAddressGuard({ allowNetworks: [], resolve: () => new Promise(() => {}) });
  const client = createHttpClient({ userAgent: 'test', guard });
  clients.push(client);
  const request = client.request({ url: 'http://site.test/', signal, timeoutMs: 50, maxBytes: 1, maxRedirects: 0 });
  await expect(request).rejects.toThrow('within 0.05 s');
});
