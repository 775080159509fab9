import { getEventListeners, once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from '@jest/globals';
import { openConnectionPool } from '../src/connectionPool.ts';
import { createHttpClient } from '../src/httpClient.ts';
import { serve } from './serve.ts';

test('connections that have ended leave nothing behind', async () => {
  const site = await serve((_, response) => response.writeHead(200, { connection: 'close' }).end());
  const closed = new AbortController().signal;
  const pool = await openConnectionPool(null, closed);
  const listeners = getEventListeners(closed, 'abort').length;
  for (let count = 0; count < 5; count++) {
    await (await pool.request({ origin: site.url, path: '/', method: 'GET' })).body.dump();
  }
  await pool.close();
  expect([site.connections, getEventListeners(closed, 'abort').length]).toEqual([5, listeners]);
});

test('closing a client ends a connection whose handshake hangs', async () => {
  const silent = createServer().listen(0, '127.0.0.1');
  await once(silent, 'listening');
  const client = createHttpClient({ userAgent: 'test', guard: null });
  const limits = { signal: new AbortController().signal, timeoutMs: 50_000, maxBytes: 1, maxRedirects: 0 };
  const failure = client
    .request({ url: `https://127.0.0.1:${silent.address().port}`, ...limits })
    .catch((error) => error);
  const [socket] = await once(silent, 'connection');
  await Promise.all([once(socket.on('error', () => {}).resume(), 'close').catch(() => {}), client.close()]);
  silent.close();
  expect(await failure).toMatchObject({ kind: 'transient', code: 'network_error' });
});
