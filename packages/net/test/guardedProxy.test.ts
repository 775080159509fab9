import { once } from 'node:events';
import { connect } from 'node:net';
import { afterEach, expect, test } from '@jest/globals';
import { createAddressGuard } from '../src/addressGuard.ts';
import { PROXY_FAILURE_HEADER, startGuardedProxy } from '../src/guardedProxy.ts';
import { serve } from './serve.ts';

const proxies = [];
afterEach(() => Promise.all(proxies.splice(0).map((proxy) => proxy.close())));

async function start(allowNetworks) {
  const failures = [];
  const guard = createAddressGuard({ allowNetworks, resolve: async () => [{ address: '127.0.0.1', family: 4 }] });
  const proxy = await startGuardedProxy({ guard, onFailure: (host, { code }) => failures.push([host, code]) });
  proxies.push(proxy);
  const open = (text) => {
    const socket = connect(Number(new URL(proxy.url).port), '127.0.0.1');
    socket.write(text);
    return socket;
  };
  return { proxy, failures, open, send: async (text) => (await open(text).toArray()).join('') };
}

async function serveWithWebSocket() {
  const site = await serve(({ url, body }, response) => response.end(`page ${url}${body}`));
  site.server.on('upgrade', (request, socket) => socket.end(`HTTP/1.1 101 Switching\r\n\r\npage ${request.url}`));
  return site;
}

const ways = {
  http: (host) => `GET http://${host}/a?b HTTP/1.1\r\nhost: ${host}\r\nconnection: close\r\n\r\n`,
  connect: (host) =>
    `CONNECT ${host} HTTP/1.1\r\nhost: ${host}\r\n\r\nGET /a?b HTTP/1.1\r\nhost: ${host}\r\nconnection: close\r\n\r\n`,
  websocket: (host) =>
    `GET ws://${host}/a?b HTTP/1.1\r\nhost: ${host}\r\nconnection: upgrade\r\nupgrade: websocket\r\n\r\n`,
};

test.each(Object.keys(ways))('%s reaches a permitted server', async (way) => {
  const site = await serveWithWebSocket();
  const { send } = await start(['127.0.0.1/32']);
  expect(await send(ways[way](`site.test:${site.port}`))).toContain('page /a?b');
});

test.each(Object.keys(ways))('%s is refused a private server, by address or by name', async (way) => {
  const site = await serveWithWebSocket();
  const { send, failures } = await start([]);
  for (const host of ['0x7f.1', 'site.test']) {
    const reply = await send(ways[way](`${host}:${site.port}`));
    expect(reply).toMatch(/^HTTP\/1.1 403/);
    expect(reply).toContain(`${PROXY_FAILURE_HEADER}: blocked_address`);
  }
  expect(site.connections).toBe(0);
  expect(failures).toEqual([
    ['127.0.0.1', 'blocked_address'],
    ['site.test', 'blocked_address'],
  ]);
});

test('a request’s body is passed on, and the proxy’s own headers are not', async () => {
  const site = await serveWithWebSocket();
  const { send } = await start(['127.0.0.1/32']);
  const headers = 'host: site\r\nconnection: close\r\nproxy-authorization: x\r\ncontent-length: 3';
  expect(await send(`POST ${site.url}/ HTTP/1.1\r\n${headers}\r\n\r\nabc`)).toContain('page /abc');
  expect(site.requests[0].headers).not.toHaveProperty('proxy-authorization');
});

test('a server that hangs up gives a marked 502', async () => {
  const site = await serve((_, response) => response.destroy());
  const { send } = await start(['127.0.0.1/32']);
  expect(await send(ways.http(`127.0.0.1:${site.port}`))).toMatch(/^HTTP\/1.1 502.*: connection_lost/s);
});

test('closing the proxy ends its open tunnels', async () => {
  const site = await serveWithWebSocket();
  const { proxy, open } = await start(['127.0.0.1/32']);
  const accepted = once(site.server, 'connection');
  const tunnel = open(`CONNECT 127.0.0.1:${site.port} HTTP/1.1\r\nhost: site\r\n\r\n`);
  const [[farEnd]] = await Promise.all([accepted, once(tunnel, 'data')]);
  await Promise.all([once(farEnd, 'close'), once(tunnel, 'close'), proxy.close()]);
  expect([farEnd.destroyed, tunnel.destroyed]).toEqual([true, true]);
});
