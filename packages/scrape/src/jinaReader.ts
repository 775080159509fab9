import { Failure } from '@footnote/contract';
import type { AddressGuard, HttpClient, HttpResponse, RateLimiter } from '@footnote/net';
import { parseWebUrl, statusFailure } from '@footnote/net';
import { z } from 'zod';
import { findWall } from './html/obstacles.ts';
import type { Parser } from './parser.ts';
import type { Reading, Visit } from './visit.ts';

export const jinaReaderDefaults = {
  url: 'https://r.jina.ai/',
  /** Its published average is 7.9 s. */
  timeoutMs: 30_000,
  /** The limit with a key is 500 a minute. */
  perSecond: 8,
};

export interface JinaReaderOptions extends Partial<typeof jinaReaderDefaults> {
  apiKey: string;
}

interface Tools {
  /** Without the guard: the endpoint is the operator's choice. */
  http: HttpClient;
  guard: AddressGuard;
  limiter: RateLimiter;
  parser: Parser;
}

const Reply = z.object({
  data: z.object({
    title: z.string().nullish(),
    url: z.string().nullish(),
    content: z.string(),
    warning: z.string().nullish(),
  }),
});

const rateKey = 'jina-reader';
const defaultHoldMs = 60_000;

export async function readThroughJina(
  url: URL,
  visit: Visit,
  options: JinaReaderOptions,
  { http, guard, limiter, parser }: Tools,
): Promise<Reading> {
  const { signal } = visit;
  await guard.checkUrl(url.href, signal);
  await visit.admit(url);
  const rate = { perSecond: options.perSecond ?? jinaReaderDefaults.perSecond, maxHoldMs: 5_000 };
  await visit.read.takeTurn((caller) => limiter.take(rateKey, rate, caller), [signal]);
  const response = await http.request({
    url: `${(options.url ?? jinaReaderDefaults.url).replace(/\/?$/, '/')}${url.origin}${url.pathname}${url.search}`,
    // Any wider Accept gets plain text. X-Base makes `url` the address after redirects.
    headers: { accept: 'application/json', authorization: `Bearer ${options.apiKey}`, 'x-base': 'final' },
    signal,
    timeoutMs: options.timeoutMs ?? jinaReaderDefaults.timeoutMs,
    maxBytes: parser.maxBytes('json'),
    maxRedirects: 0,
  });
  if (response.status !== 200) {
    const failure = statusFailure(response);
    if (response.status === 429) await limiter.hold(rateKey, failure.options.retryAfterMs ?? defaultHoldMs);
    throw failure;
  }

  const data = dataOf(response);
  // The target's own failure arrives under status 200.
  const targetFailure = /returned error \d+|captcha/i.exec(data.warning ?? '')?.[0];
  if (targetFailure) throw new Failure('permanent', 'jina_failed', `The site refused it too (${targetFailure}).`);
  const finalUrl = data.url ? parseWebUrl(data.url) : url;
  await guard.checkUrl(finalUrl.href, signal);
  await visit.permit(finalUrl);

  const { title, text } = await parser.parse({ bytes: Buffer.from(data.content), type: 'markdown' }, signal);
  const document = { title: data.title || title, text, pageStarts: null };
  return { url: finalUrl.href, document, obstacle: findWall(document.title, text) };
}

function dataOf({ body }: HttpResponse): z.infer<typeof Reply>['data'] {
  try {
    return Reply.parse(JSON.parse(body.toString())).data;
  } catch (cause) {
    throw new Failure('permanent', 'jina_failed', 'Its reply was not in the documented form.', { cause });
  }
}
