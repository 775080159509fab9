import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  url: URL;
  body: string;
}

export type Handler = (exchange: Exchange) => unknown;

export interface LoopbackServer {
  url: string;
  close(): Promise<void>;
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function sendHtml(response: ServerResponse, status: number, html: string): void {
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(html);
}

export function sendText(response: ServerResponse, status: number, body: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(body);
}

export function escapeHtml(plain: string): string {
  return plain.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Waits, but no longer than the client stays. */
export function pause(response: ServerResponse, ms: number): Promise<void> | undefined {
  if (ms <= 0 || response.destroyed) return;
  return new Promise((resolve) => {
    const finish = () => {
      clearTimeout(timer);
      response.off('close', finish);
      resolve();
    };
    const timer = setTimeout(finish, ms);
    response.on('close', finish);
  });
}

/** Serves on 127.0.0.1, by default on a free port. */
export async function listen(handle: Handler, port = 0): Promise<LoopbackServer> {
  const server = createServer({ keepAliveTimeout: 60_000, requestTimeout: 0 }, async (request, response) => {
    try {
      const body = request.method === 'GET' ? '' : await text(request);
      await handle({ request, response, body, url: new URL(`${url}${request.url}`) });
    } catch (error) {
      if (response.headersSent) response.destroy();
      else sendText(response, 500, `The testbed failed: ${error}`);
    }
  });
  await once(server.listen({ port, host: '127.0.0.1', backlog: 4096 }), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
