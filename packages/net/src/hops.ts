import { unescape as percentDecode } from 'node:querystring';
import type { HttpRequest, ResponseHead } from './httpTypes.ts';
import { parseWebUrl } from './webUrl.ts';

/** One request in a chain of redirects. */
export interface Hop {
  url: URL;
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  body: string | undefined;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** Any other header might be a key. */
const HEADERS_FOR_ANY_ORIGIN = new Set(['accept', 'accept-language', 'content-type']);

export function firstHop({ url: address, method = 'GET', headers = {}, body }: HttpRequest): Hop {
  const url = parseWebUrl(address);
  if (!url.username && !url.password) return { url, method, headers, body };
  const authorization = `Basic ${Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64')}`;
  return { url: withoutCredentials(url), method, headers: { authorization, ...headers }, body };
}

export function isRedirect({ status, headers }: ResponseHead): boolean {
  return REDIRECTS.has(status) && headers.location !== undefined;
}

export function hopAfter(hop: Hop, redirect: ResponseHead): Hop {
  // Headers arrive as Latin-1, but servers write UTF-8 into Location. Escaping keeps the bytes either way.
  const location = (redirect.headers.location ?? '').replace(/[\x80-\xff]/g, escapeByte);
  const url = withoutCredentials(parseWebUrl(location, hop.url));
  const keepsMethod = redirect.status >= 307;
  const headers = Object.entries(hop.headers)
    .filter(([name]) => url.origin === hop.url.origin || HEADERS_FOR_ANY_ORIGIN.has(name))
    .filter(([name]) => keepsMethod || name !== 'content-type');
  return {
    url,
    method: keepsMethod ? hop.method : 'GET',
    headers: Object.fromEntries(headers),
    body: keepsMethod ? hop.body : undefined,
  };
}

function escapeByte(byte: string): string {
  return `%${byte.charCodeAt(0).toString(16).toUpperCase()}`;
}

function withoutCredentials(url: URL): URL {
  url.username = '';
  url.password = '';
  return url;
}
