import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach } from '@jest/globals';

const servers = [];

afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** A server on loopback that lasts for one test and keeps what it was asked. */
export async function serve(handler, host = '127.0.0.1') {
  const requests = [];
  const server = createServer(async (request, response) => {
    let body = '';
    for await (const chunk of request) body += chunk;
    const seen = { url: request.url, method: request.method, headers: request.headers, body };
    requests.push(seen);
    handler(seen, response);
  });
  servers.push(server);
  const site = { server, requests, connections: 0, port: 0, url: '' };
  server.on('connection', () => site.connections++);
  await once(server.listen(0, host), 'listening');
  site.port = server.address().port;
  site.url = `http://127.0.0.1:${site.port}`;
  return site;
}
