import { Failure } from '@footnote/contract';
import { openConnectionPool } from '@footnote/net';
import { awakeTimeout } from '@footnote/research/awakeTime';
import type { Exchange } from './adapter.ts';
import { brokenReply, connectionFailure, responseFailure, unreachable } from './failures.ts';
import {
  DEFAULT_CHECK_TIMEOUT_MS,
  DEFAULT_FIRST_TOKEN_TIMEOUT_MS,
  DEFAULT_IDLE_TIMEOUT_MS,
  type ServerOptions,
} from './options.ts';
import type { Server } from './server.ts';

/** The SDKs add headers from the environment, with no option to stop them. Only these of theirs are sent. */
const SDK_HEADERS = ['accept', 'content-type', 'user-agent', 'anthropic-version'];

/** Made once: an abort without a reason builds an error, with its stack, every time. */
const EXCHANGE_OVER = new Error('The exchange is over.');

/**
 * The SDKs wrap, swallow or print errors, each in its own way. So a failure aborts the whole exchange,
 * and is read back from the signal.
 */
async function runExchange<T>(
  server: Server,
  signal: AbortSignal,
  stop: AbortController,
  settings: RequestInit,
  work: (send: typeof fetch) => Promise<T>,
): Promise<T> {
  const leave = () => stop.abort(signal.reason);
  const fail = (failure: Failure): never => {
    stop.abort(failure);
    throw failure;
  };
  const send: typeof fetch = async (url, init) => {
    const kept = [...new Headers(init?.headers)].filter(([name]) => SDK_HEADERS.includes(name));
    const headers = { ...Object.fromEntries(kept), ...server.authHeaders };
    // A redirect would take the key along to another host.
    const request: RequestInit = { ...init, ...settings, headers, signal: stop.signal, redirect: 'manual' };
    const address = new URL(String(url));
    for (const [name, value] of server.query) address.searchParams.set(name, value);
    const response = await fetch(address, request).catch((error) => fail(connectionFailure(server, error)));
    return response.ok ? response : fail(await responseFailure(server, response));
  };

  signal.throwIfAborted();
  signal.addEventListener('abort', leave);
  try {
    const result = await work(send);
    stop.signal.throwIfAborted();
    return result;
  } catch (error) {
    stop.abort(error instanceof Failure ? error : brokenReply(server, error));
    throw stop.signal.reason;
  } finally {
    signal.removeEventListener('abort', leave);
    // A reply that was left unread must not keep the model busy.
    stop.abort(EXCHANGE_OVER);
  }
}

const pools = new WeakMap<Server, ReturnType<typeof openConnectionPool>>();

async function ownPool(server: Server): Promise<RequestInit> {
  const pool = pools.get(server) ?? openConnectionPool(null, new AbortController().signal, server.proxyFor);
  pools.set(server, pool);
  return { dispatcher: await pool } as unknown as RequestInit;
}

/** For questions that a running server answers at once, however busy its model is. */
export function quickExchange(server: Server, signal: AbortSignal, timeoutMs = DEFAULT_CHECK_TIMEOUT_MS): Exchange {
  return async (work) => {
    // Node's own pool knows no proxy, but needs no loading.
    const settings = server.proxyFor ? await ownPool(server) : {};
    const stop = new AbortController();
    const cancel = awakeTimeout(timeoutMs, () => stop.abort(unreachable(server, `silent for ${timeoutMs / 1000} s`)));
    try {
      return await runExchange(server, signal, stop, settings, (send) => work({ fetch: send, progress() {} }));
    } finally {
      cancel();
    }
  };
}

/** For work by the model, where only silence is a timeout: a cold, busy or slow model is not. */
export function patientExchanges(server: Server, options: ServerOptions): (signal: AbortSignal) => Exchange {
  const { firstTokenTimeoutMs = DEFAULT_FIRST_TOKEN_TIMEOUT_MS, idleTimeoutMs = DEFAULT_IDLE_TIMEOUT_MS } = options;
  /** For each call that has no token yet, by order of arrival, what starts its timeout again. */
  const waiting = new Map<number, () => void>();
  let arrivals = 0;

  return (signal) => async (work) => {
    // Node's own pool gives up after five minutes without headers, and Ollama sends none before the first token.
    const settings = await ownPool(server);
    const stop = new AbortController();
    let cancel = () => {};
    function giveUpAfter(ms: number) {
      cancel();
      // A stream may still deliver once its call is over.
      if (stop.signal.aborted) return;
      cancel = awakeTimeout(ms, () =>
        stop.abort(new Failure('transient', 'model_timeout', `${server.label} sent nothing for ${ms / 1000} s.`)),
      );
    }
    const place = arrivals++;
    giveUpAfter(firstTokenTimeoutMs);
    waiting.set(place, () => giveUpAfter(firstTokenTimeoutMs));

    function progress() {
      waiting.delete(place);
      giveUpAfter(idleTimeoutMs);
      // Later calls may be queued behind this one.
      for (const [other, restart] of waiting) if (other > place) restart();
    }

    try {
      return await runExchange(server, signal, stop, settings, (send) => work({ fetch: send, progress }));
    } finally {
      cancel();
      waiting.delete(place);
    }
  };
}

/** For `.catch`: gives undefined for a failure with one of these codes. */
export function tolerate(...codes: string[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof Failure && codes.includes(error.code))) throw error;
  };
}
