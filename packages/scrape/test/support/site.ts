import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

export const threadFile = new URL('../../../../dist/parseThread.js', import.meta.url);

/** HTML, or a handler. */
export type Route = string | ((response: ServerResponse, request: IncomingMessage) => unknown);

export const send =
  (type: string, body: string | Buffer): Route =>
  (response) =>
    response.writeHead(200, { 'content-type': type }).end(body);
export const status =
  (code: number, headers = {}): Route =>
  (response) =>
    response.writeHead(code, headers).end();
export const redirect = (location: string): Route => status(302, { location });

/** A web site on loopback. `*` answers every path that has no route of its own. */
export async function startSite(routes: Record<string, Route>, host = '127.0.0.1') {
  const requests: string[] = [];
  const counts = { connections: 0 };
  const server = createServer((request, response) => {
    requests.push(request.url ?? '');
    const route = routes[request.url ?? ''] ?? routes['*'] ?? status(404);
    if (typeof route === 'string') response.writeHead(200, { 'content-type': 'text/html' }).end(route);
    else route(response, request);
  });
  server.on('connection', () => counts.connections++);
  await once(server.listen(0, host), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${port}`,
    port,
    requests,
    counts,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

function liveProcesses() {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat=,args='], { encoding: 'utf8', maxBuffer: 2 ** 26 })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent, group, state = 'Z', ...command]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      state,
      command: command.join(' '),
    }))
    .filter(({ state }) => !state.startsWith('Z'));
}

/** The browsers that a process has started. Each leads a process group, which holds its helpers. */
export function browsersOf(parentPid: number): number[] {
  return liveProcesses()
    .filter(({ parent, command }) => parent === parentPid && command.includes('--remote-debugging-pipe'))
    .map(({ pid }) => pid);
}

export function processesLeftOf(browsers: Iterable<number>): number {
  const groups = new Set(browsers);
  return liveProcesses().filter(({ group }) => groups.has(group)).length;
}
