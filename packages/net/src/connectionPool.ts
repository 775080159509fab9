import { setMaxListeners } from 'node:events';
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
  setMaxListeners(0, closed);
  const connect = buildConnector({
    signal: closed,
    autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
    ...(guard && { lookup: guard.lookup }),
  });
  return new Agent({
    connect(target, callback) {
      const refusal = guard?.refuseLiteral(target.hostname);
      if (refusal) queueMicrotask(() => callback(refusal, null));
      else connect(target, callback);
    },
    maxHeaderSize: MAX_HEADER_BYTES,
    keepAliveMaxTimeout: 30_000,
    // Each request has one deadline of its own.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
}
