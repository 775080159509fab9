import type { ServerResponse } from 'node:http';
import { pause } from './http.ts';

export const PROVIDERS = ['jina', 'brave', 'serper', 'tavily', 'searxng', 'duckduckgo', 'wikipedia'] as const;
export type Provider = (typeof PROVIDERS)[number];

/** `search` stands for all the providers. `reader` is Jina's Reader. */
export type Service = Provider | 'search' | 'reader' | 'web' | 'model' | 'embed';

/** `down` resets the connection; `hang` never answers; `malformed` is a 200 with the wrong content. */
export type FaultKind = 'down' | 'hang' | 'malformed' | number;

export interface FaultRule {
  /** A number is an HTTP status, sent with the service's own kind of error body. */
  kind: FaultKind;
  /** Strikes this many requests, then heals. Default: until it is deleted. */
  times?: number;
  /** Strikes only every nth request. */
  every?: number;
  retryAfterSeconds?: number;
}

/** Read at every request, so all of it may be changed while the testbed runs. */
export interface Controls {
  /** `network` cuts off every site and search API, but not the model. */
  faults: Partial<Record<Service, FaultKind | FaultRule>> & { network?: 'down' | 'hang' };
  latencyMs: Partial<Record<Service, number>>;
}

export function emptyStats() {
  return {
    /** Requests that reached each service, faulted ones too. */
    requests: {} as Partial<Record<Service, number>>,
    /** Searches, pages and model calls count what was served, not what a fault struck. */
    searches: 0,
    pages: 0,
    robots: 0,
    modelCalls: 0,
    promptTokens: 0,
    outputTokens: 0,
    embeddedTexts: 0,
    /** Summed over slots. */
    slotBusyMs: 0,
    /** Model calls that are being served or wait for a slot. */
    callsInFlight: 0,
    peakCallsInFlight: 0,
    /** Model calls whose client left before the reply ended. */
    abortedCalls: 0,
  };
}
export type Stats = ReturnType<typeof emptyStats>;

/** How one service words its faults. */
export interface FaultReplies {
  error(response: ServerResponse, status: number): void;
  /** Left out where the service spoils its own reply, as the model does. */
  malformed?(response: ServerResponse): void;
}

/** Counts, delays and perhaps fails a request. `handled` means that there is nothing more to send. */
export type Gate = (
  service: Service,
  response: ServerResponse,
  replies: FaultReplies,
) => Promise<'handled' | 'malformed' | 'healthy'>;

export function createGate(controls: Controls, stats: Stats): Gate {
  const seen = new WeakMap<FaultRule, number>();

  function strike(fault: FaultKind | FaultRule | undefined): FaultRule | undefined {
    if (!fault) return;
    if (typeof fault !== 'object') return { kind: fault };
    const count = (seen.get(fault) ?? 0) + 1;
    seen.set(fault, count);
    const { every = 1, times = Number.POSITIVE_INFINITY } = fault;
    return count % every === 0 && count / every <= times ? fault : undefined;
  }

  return async (service, response, replies) => {
    const group = PROVIDERS.includes(service as Provider) ? 'search' : service;
    stats.requests[service] = (stats.requests[service] ?? 0) + 1;
    const fault = strike(controls.faults[service] ?? controls.faults[group]);
    await pause(response, controls.latencyMs[service] ?? controls.latencyMs[group] ?? 0);
    if (!fault) return 'healthy';

    if (fault.retryAfterSeconds !== undefined) response.setHeader('retry-after', fault.retryAfterSeconds);
    if (fault.kind === 'down') response.socket?.resetAndDestroy();
    else if (typeof fault.kind === 'number') replies.error(response, fault.kind);
    else if (fault.kind === 'malformed') {
      if (!replies.malformed) return 'malformed';
      replies.malformed(response);
    }
    return 'handled';
  };
}
