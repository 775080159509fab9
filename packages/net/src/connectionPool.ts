import type { Socket } from 'node:net';
import type { Dispatcher } from 'undici';
import type { AddressGuard } from './addressGuard.ts';

/** Node gives up on each of a host's addresses after 250 ms, which fails distant hosts on slow links. */
export const ADDRESS_ATTEMPT_MS = 1_000;
/** Security policies and cookies take real sites past Node's 16 KB. */
export const MAX_HEADER_BYTES = 128 * 1024;

/**
 * Keep-alive connections. undici closes one after a few idle seconds and then forgets its origin,
 * so memory does not grow with the number of hosts. `closed` also ends sockets that are still connecting.
 */
export async function openConnectionPool(guard: AddressGuard | null, closed: AbortSignal): Promise<Dispatcher> {
  // Loading undici takes a tenth of a second, which a command served from the cache should not pay.
  const { Agent, buildConnector } = await import('undici');
  // Not a socket's own `signal` option: Node 20 never removes that listener, which keeps every socket in memory.
  const connecting = new Set<Socket>();
  closed.addEventListener('abort', () => {
    for (const socket of connecting) socket.destroy(closed.reason);
  });
  const connect = buildConnector({
    autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
    ...(guard && { lookup: guard.lookup }),
  });
  return new Agent({
    connect(target, callback) {
      const refusal = guard?.refuseLiteral(target.hostname);
      if (refusal) return queueMicrotask(() => callback(refusal, null));
      // The connector returns its socket, though its type does not say so.
      const socket = connect(target, (...outcome) => {
        connecting.delete(socket);
        callback(...outcome);
      }) as unknown as Socket;
      connecting.add(socket);
    },
    maxHeaderSize: MAX_HEADER_BYTES,
    keepAliveMaxTimeout: 30_000,
    // Each request has one deadline of its own.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
}
