import { Failure } from '@footnote/contract';
import { awakeTimeout } from '@footnote/research/awakeTime';
import { untilAborted } from '@footnote/research/calls';
import type { Dispatcher } from 'undici';
import type { AddressGuard } from './addressGuard.ts';
import { openConnectionPool } from './connectionPool.ts';
import { networkFailure, proxyRefusal } from './failures.ts';
import { firstHop, type Hop, hopAfter, isRedirect } from './hops.ts';
import type { HttpClient, HttpRequest, HttpResponse, ResponseHead } from './httpTypes.ts';
import type { ProxyFor } from './proxyRules.ts';
import { ACCEPTED_ENCODINGS, readBody } from './readBody.ts';

export interface HttpClientOptions {
  userAgent: string;
  /** Null only for endpoints that the operator configured. Any URL that came from outside needs the guard. */
  guard: AddressGuard | null;
  /** Default: none. */
  proxyFor?: ProxyFor;
}

const NO_BODY = Buffer.alloc(0);

export function createHttpClient({ userAgent, guard, proxyFor }: HttpClientOptions): HttpClient {
  const closing = new AbortController();
  let pool: Promise<Dispatcher> | undefined;

  async function exchange(dispatcher: Dispatcher, hop: Hop, request: HttpRequest, signal: AbortSignal) {
    const { url, method, body } = hop;
    const headers = { accept: '*/*', 'accept-encoding': ACCEPTED_ENCODINGS, 'user-agent': userAgent, ...hop.headers };
    const path = url.pathname + url.search;
    const reply = await dispatcher.request({ origin: url.origin, path, method, headers, body, signal });
    const head = { url: url.href, status: reply.statusCode, headers: lastValues(reply.headers) };
    try {
      if (head.status === 407 && proxyFor?.(url)) throw proxyRefusal(head.status, url.host);
      if (request.maxRedirects > 0 && isRedirect(head)) return { ...head, body: NO_BODY };
      const maxBytes = typeof request.maxBytes === 'number' ? request.maxBytes : request.maxBytes(head);
      return { ...head, body: await readBody(reply.body, head, maxBytes, request) };
    } finally {
      // This drops the connection only if the body is still arriving.
      reply.body.on('error', () => {}).destroy();
    }
  }

  async function send(dispatcher: Dispatcher, hop: Hop, request: HttpRequest, leftMs: number): Promise<HttpResponse> {
    request.signal.throwIfAborted();
    const ending = new AbortController();
    const leave = () => ending.abort(request.signal.reason);
    const cancelTimeout = awakeTimeout(Math.max(1, leftMs), () => ending.abort(timedOut(hop, request)));
    request.signal.addEventListener('abort', leave);
    try {
      // undici notices an abort only once it has a connection.
      return await untilAborted(exchange(dispatcher, hop, request, ending.signal), ending.signal);
    } catch (error) {
      request.signal.throwIfAborted();
      throw networkFailure(error, hop.url.host);
    } finally {
      cancelTimeout();
      request.signal.removeEventListener('abort', leave);
    }
  }

  return {
    async request(request) {
      let hop = firstHop(request);
      let leftMs = request.timeoutMs;
      pool ??= openConnectionPool(guard, closing.signal, proxyFor);
      const dispatcher = await pool;
      for (let redirects = 0; redirects <= request.maxRedirects; redirects++) {
        await request.beforeHop?.(hop.url);
        const startedAt = performance.now();
        const response = await send(dispatcher, hop, request, leftMs);
        if (request.maxRedirects === 0 || !isRedirect(response)) return response;
        leftMs -= performance.now() - startedAt;
        hop = hopAfter(hop, response);
      }
      const message = `The address redirects more than ${request.maxRedirects} times, last to ${hop.url.host}.`;
      throw new Failure('permanent', 'too_many_redirects', message);
    },
    async close() {
      const destroyed = (await pool)?.destroy();
      closing.abort();
      await destroyed;
    },
  };
}

function timedOut(hop: Hop, { timeoutMs }: HttpRequest): Failure {
  return new Failure('transient', 'timeout', `${hop.url.host} did not answer within ${timeoutMs / 1000} s.`);
}

function lastValues(headers: Dispatcher.ResponseData['headers']): ResponseHead['headers'] {
  const entries = Object.entries(headers);
  return Object.fromEntries(entries.map(([name, value]) => [name, Array.isArray(value) ? value.at(-1) : value]));
}
