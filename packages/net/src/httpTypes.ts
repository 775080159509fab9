export interface ResponseHead {
  /** After redirects, and without any user name or password. */
  url: string;
  status: number;
  /** Names are in lower case. Of a repeated header, the last value. */
  headers: Record<string, string | undefined>;
}

export interface HttpResponse extends ResponseHead {
  /** Decompressed. */
  body: Buffer;
}

export interface HttpRequest {
  /** A user name and password in it are sent as Basic authorization, to that origin only. */
  url: string | URL;
  method?: 'GET' | 'POST';
  /** Names in lower case. Only `accept` and `accept-language` follow a redirect to another origin. */
  headers?: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** For all hops together, from connecting to the last byte. Time in `beforeHop`, or asleep, does not count. */
  timeoutMs: number;
  /** The most a body may hold after decompression. A function sees the head first, and may throw to refuse it. */
  maxBytes: number | ((head: ResponseHead) => number);
  /** Cut a longer body at `maxBytes` instead of failing with `too_large`. */
  truncate?: boolean;
  /** Told the size of each piece of the body. Reading pauses for a promise that it returns, and fails with it. */
  onBytes?: (bytes: number) => Promise<void> | undefined;
  /** Past it the request fails with `too_many_redirects`. With 0, a redirect is returned like any response. */
  maxRedirects: number;
  /** Awaited before each hop, the first included. What it throws is passed on unchanged. */
  beforeHop?: (url: URL) => Promise<void>;
}

export interface HttpClient {
  /** Resolves for any status (see `statusFailure`). Rejects with a `Failure`, or with the signal's reason. */
  request(request: HttpRequest): Promise<HttpResponse>;
  /** Ends every connection, busy or not. */
  close(): Promise<void>;
}
