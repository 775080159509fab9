import type { Problem } from '@footnote/contract';
import { ApiError } from './apiError.ts';

export interface Connection {
  /** Such as `http://127.0.0.1:3000`. */
  url: string;
  apiKey?: string | undefined;
}

export interface CallOptions {
  signal?: AbortSignal | undefined;
  /** Sending a POST again with the same key repeats its answer, not its work. */
  idempotencyKey?: string | undefined;
}

interface RequestParts extends CallOptions {
  query?: object;
  body?: object | undefined;
}

export type Send = (method: string, path: string, parts?: RequestParts) => Promise<Response>;

export function transport({ url, apiKey }: Connection): Send {
  return async (method, path, { query = {}, body, signal, idempotencyKey } = {}) => {
    const target = new URL(url.replace(/\/+$/, '') + path);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) target.searchParams.set(name, String(value));
    }
    const headers = new Headers();
    if (apiKey) headers.set('authorization', `Bearer ${apiKey}`);
    if (idempotencyKey) headers.set('idempotency-key', idempotencyKey);
    if (body && !(body instanceof FormData)) headers.set('content-type', 'application/json');
    const payload = body instanceof FormData ? body : JSON.stringify(body);

    const response = await fetch(target, { method, headers, body: payload, signal }).catch((cause: unknown) => {
      signal?.throwIfAborted();
      throw new ApiError(0, `Footnote did not answer at ${target.origin}. Check that it is running there.`, { cause });
    });
    if (response.ok) return response;
    const problem = (await response.json().catch(() => null)) as Problem | null;
    const message = problem?.detail ?? `${target.origin} answered HTTP ${response.status}.`;
    throw new ApiError(response.status, message, { problem: problem ?? undefined });
  };
}
