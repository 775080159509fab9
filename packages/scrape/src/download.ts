import { Failure } from '@footnote/contract';
import type { HttpClient, ResponseHead } from '@footnote/net';
import { statusFailure } from '@footnote/net';
import { awakeTimeout } from '@footnote/research/awakeTime';
import type PQueue from 'p-queue';
import pRetry from 'p-retry';
import { actualType, declaredType, isFile } from './documentType.ts';
import { obstacleFailure } from './pageFailures.ts';
import type { ParseInput } from './parsed.ts';
import type { Parser } from './parser.ts';
import { type Attempt, isSiteFailure, type SiteHealth } from './siteHealth.ts';
import type { Visit } from './visit.ts';

export const downloadDefaults = {
  /** For one request for a page or a robots.txt, and for the first byte of a file. */
  timeoutMs: 10_000,
  /** For all of a PDF or Office file. It leaves time to parse one before the scrape stage's deadline. */
  fileTimeoutMs: 40_000,
  retries: 3,
  /** Before the first retry. It doubles with each. */
  retryDelayMs: 250,
  maxRedirects: 10,
  /** Requests of batches that are out at once. More would crowd a modest link until they all timed out. */
  requestsAtOnce: 96,
};

export interface DownloadOptions extends Readonly<typeof downloadDefaults> {
  http: HttpClient;
  health: SiteHealth;
  /** Has `requestsAtOnce` places. */
  link: PQueue;
  parser: Pick<Parser, 'maxBytes'>;
}

export interface Download extends ParseInput {
  /** After redirects. */
  url: string;
}

const accept = 'text/html,application/xhtml+xml,application/pdf;q=0.9,text/*;q=0.8,*/*;q=0.5';
/** After a 429 that names no time. */
const unstatedRestMs = 2_000;
const worthRetrying = /^(timeout|connection_lost|http_(408|429|50[234]))$/;

export function download(url: URL, visit: Visit, options: DownloadOptions): Promise<Download> {
  return pRetry(() => downloadOnce(url, visit, options), {
    retries: options.retries,
    minTimeout: options.retryDelayMs,
    signal: visit.signal,
    shouldRetry: ({ error }) => error instanceof Failure && worthRetrying.test(error.code),
  });
}

async function downloadOnce(url: URL, visit: Visit, options: DownloadOptions): Promise<Download> {
  const { http, parser, health, link, timeoutMs, fileTimeoutMs, maxRedirects } = options;
  const tooSlow = new AbortController();
  let cancelTimeout = () => {};
  let leaveLink = () => {};
  let lastHop = url;
  let attempt: Attempt | undefined;
  let hasAnswered = false;

  function giveUpAfter(ms: number, code: string, what: string): void {
    cancelTimeout();
    const giveUp = () =>
      tooSlow.abort(new Failure('transient', code, `${lastHop.host} did not ${what} within ${ms / 1000} s.`));
    cancelTimeout = awakeTimeout(ms, giveUp, () => visit.read.isInLine);
  }

  async function beforeHop(hop: URL): Promise<void> {
    cancelTimeout();
    leaveLink();
    // A site that only sends us on to another of its own pages has not served one yet.
    if (hop.origin === lastHop.origin) attempt?.end();
    else await attempt?.answered();
    attempt = undefined;
    lastHop = hop;
    visit.read.throwIfUnwanted();
    visit.read.origin = hop.origin;
    attempt = await health.attempt(hop, visit.signal);
    visit.read.hasAskedSite = true;
    await attempt.awaiting(visit.permit(hop));
    await visit.admit(hop, attempt.passedOver);
    await visit.read.takeTurn((caller) => joinLink(hop, caller), [visit.signal, attempt.passedOver]);
    attempt.sent();
    giveUpAfter(timeoutMs, 'timeout', 'answer');
  }

  async function joinLink(hop: URL, { signal, urgent }: Pick<Visit, 'signal' | 'urgent'>): Promise<void> {
    leaveLink();
    if (urgent) return;
    const isCrowded = link.pending >= link.concurrency;
    leaveLink = await new Promise((joined, left) => {
      link.add(() => new Promise<void>((leave) => joined(leave)), { signal }).catch(left);
    });
    // The site's turn has passed meanwhile.
    if (isCrowded) await visit.nextTurn(hop, signal);
  }

  function onBytes(bytes: number): Promise<void> | undefined {
    const room = visit.read.charge(bytes, visit.signal);
    // The step that will free the memory may need the place.
    if (room) leaveLink();
    return room;
  }

  function maxBytes(head: ResponseHead): number {
    hasAnswered = true;
    const isChallenge = head.headers['cf-mitigated'] === 'challenge' || head.headers['x-amzn-waf-action'];
    if (isChallenge) throw obstacleFailure('bot_wall');
    if (head.status >= 300) throw statusFailure(head);
    const { type } = declaredType(head.headers['content-type']);
    const mayBeFile = type === 'unknown' || isFile(type);
    // Starting a slow file again would only take as long again.
    if (mayBeFile) giveUpAfter(fileTimeoutMs, 'file_timeout', 'send the whole file');
    return parser.maxBytes(mayBeFile ? 'pdf' : type);
  }

  try {
    const response = await http.request({
      url,
      headers: { accept },
      signal: AbortSignal.any([visit.signal, tooSlow.signal]),
      // Each hop has the timeouts above, which know when the wait is ours.
      timeoutMs: Number.POSITIVE_INFINITY,
      maxRedirects,
      maxBytes,
      beforeHop,
      onBytes,
    });
    cancelTimeout();
    await attempt?.answered();
    const declared = declaredType(response.headers['content-type']);
    const type = actualType(declared, response.body);
    return { url: response.url, bytes: response.body, type, charset: declared.charset };
  } catch (error) {
    cancelTimeout();
    if (!(error instanceof Failure) || visit.signal.aborted) throw error;
    if (error.code === 'timeout') visit.read.hasTimedOut = true;
    // On another status, Retry-After is about this page alone.
    const isBusy = /^http_(429|503)$/.test(error.code);
    const isPaced = error.code === 'http_429' && health.isPacingUs(lastHop.origin);
    const restMs = error.options.retryAfterMs || (isPaced ? unstatedRestMs : 0);
    if (isBusy && restMs) await visit.stayAway(lastHop, restMs);
    if (isSiteFailure(error)) await attempt?.failed(error);
    else if (hasAnswered) await attempt?.answered();
    throw error;
  } finally {
    leaveLink();
    attempt?.end();
  }
}
