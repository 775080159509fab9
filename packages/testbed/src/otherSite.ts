import { type Handler, type LoopbackServer, pause, sendHtml } from './http.ts';

/** A number is an HTTP status, `down` resets the connection, and `hang` never answers. */
export type PageFault = number | 'down' | 'hang' | { slowMs: number } | { status: number; retryAfterSeconds: number };

/** A plain fault strikes every page and spares robots.txt. A function is asked about every path. */
export type SiteFault = PageFault | ((path: string) => PageFault | undefined);

export interface OtherSite {
  url: string;
  /** May be changed or deleted at any time. */
  fault?: SiteFault;
  /** The paths that were asked for, in order. */
  requests: string[];
  /** Makes it a dead host, which refuses connections. */
  stop(): Promise<void>;
  /** Brings it back at the same address. */
  start(): Promise<void>;
}

export async function startOtherSite(
  listen: (handle: Handler, port?: number) => Promise<LoopbackServer>,
  servePage: Handler,
  fault?: SiteFault,
): Promise<OtherSite> {
  function faultAt(path: string): PageFault | undefined {
    if (typeof site.fault === 'function') return site.fault(path);
    return path === '/robots.txt' ? undefined : site.fault;
  }

  const handle: Handler = async (exchange) => {
    const { response, url } = exchange;
    site.requests.push(url.pathname);
    const struck = faultAt(url.pathname);
    if (struck === undefined) return servePage(exchange);
    if (struck === 'hang') return;
    if (struck === 'down') return response.socket?.resetAndDestroy();
    if (typeof struck === 'number') return sendHtml(response, struck, `<h1>Error ${struck}</h1>`);
    if ('status' in struck)
      return response.writeHead(struck.status, { 'retry-after': String(struck.retryAfterSeconds) }).end();
    await pause(response, struck.slowMs);
    return servePage(exchange);
  };

  let server = await listen(handle);
  const site: OtherSite = {
    url: server.url,
    fault,
    requests: [],
    stop: () => server.close(),
    async start() {
      server = await listen(handle, Number(new URL(site.url).port));
    },
  };
  return site;
}
