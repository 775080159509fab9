import { asFailure, Failure } from '@footnote/contract';
import { untilAborted } from '@footnote/research/calls';
import type { RateLedger } from '@footnote/research/ports';
import { LRUCache } from 'lru-cache';

export interface SiteHealthOptions {
  ledger: RateLedger;
  /** Asks for a page only to see whether it comes, and rejects if it does not. */
  probe(url: string): Promise<void>;
  isOnline(): Promise<boolean>;
}

/** One request to a site. */
export interface Attempt {
  /** Aborts, with the reason, if the site comes to be passed over before the request is sent. */
  passedOver: AbortSignal;
  /** For what the site must answer first, such as its robots.txt. */
  awaiting(answer: Promise<void>): Promise<void>;
  sent(): void;
  answered(): Promise<void>;
  failed(failure: Failure): Promise<void>;
  end(): void;
}

/** What all workers know of an origin. Times are since the epoch. */
interface SiteNote {
  writtenAt: number;
  lastAnswer?: { url: string; at: number };
  /** The failures since then. */
  streak?: Streak;
}

interface Streak {
  since: number;
  paths: string[];
  code: string;
  message: string;
  /** When it was first and last plain that the fault is the site's. From then on it is passed over. */
  blamed?: { first: number; last: number };
}

/** What this process has under way at an origin. */
interface Traffic {
  attempts: Set<AbortController>;
  /** When each unanswered request was sent, oldest first. */
  unanswered: Map<AbortController, number>;
}

/** Failures that look the same when it is our network that is down. A proxy gives the statuses in the site's place. */
const SILENCE =
  /^(timeout|connection_(refused|lost)|dns_failed|host_not_found|network_error|proxy_(refused|login)|http_50[234])$/;
const ERROR_STATUS = /^(http_(408|429|5\d\d)|robots_unreachable)$/;
const THROTTLE = 'http_429';

/** This many different pages in a row speak for their site. */
const PAGES_TO_BLAME = 3;
/** A site that has been answering may throttle us for this long, and is only setting the pace. */
const PACING_MS = 30_000;
const PATHS_KEPT = 20;
const PAUSE_MS = { least: 5_000, most: 2 * 60_000 };
const STALL_MS = { unanswered: 2_000, sinceAnswer: 10_000 };
const NOTE_LIFETIME_MS = 30 * 60_000;
const WITNESSES = 3;
/** For this long, an answer from anywhere shows that the network is up. */
const ONLINE_FOR_MS = 10_000;
const NETWORK_VERDICT_MS = 2_000;

export function isSilence(code: string): boolean {
  return SILENCE.test(code);
}

export function isSiteFailure({ code }: Failure): boolean {
  return SILENCE.test(code) || ERROR_STATUS.test(code);
}

/** Remembers, across workers, which origins are failing, so that their pages are passed over until they recover. */
export class SiteHealth {
  readonly #notes = new LRUCache<string, SiteNote>({ max: 5_000, ttl: NOTE_LIFETIME_MS });
  readonly #traffic = new Map<string, Traffic>();
  /** A page of each of the origins that answered last. */
  readonly #witnesses = new LRUCache<string, string>({ max: WITNESSES });
  /** Checks that are under way or recent, which all who ask share. */
  readonly #checks = new LRUCache<string, Promise<boolean>>({ max: 1_000 });
  /** Many pages share one request for robots.txt. Its failure counts once, under a name of its own. */
  readonly #sharedFailures = new WeakMap<Failure, string>();
  #onlineAt = 0;

  constructor(private readonly options: SiteHealthOptions) {}

  /** Rejects if the site is passed over. After each pause, one request in all the workers may try it. */
  async attempt(url: URL, signal: AbortSignal): Promise<Attempt> {
    const { origin } = url;
    const note = await this.#load(origin);
    const { streak } = note;
    if (streak?.blamed && !(await untilAborted(this.#stillAnswers(origin, note), signal))) {
      // Pages that are bad in themselves must not use up the tries of the others.
      const key = `trial:${origin}:${streak.since}:${streak.paths.includes(pathOf(url)) ? 'again' : 'new'}`;
      const isDue = Date.now() - streak.blamed.first >= PAUSE_MS.least;
      if (!isDue || !(await this.options.ledger.reserve(key, pauseOf(streak), 0)).booked) throw passOver(url, streak);
    }
    return this.#begin(url);
  }

  /** Whether the site is throttling us, is in doubt, or has several requests unanswered and no recent answer. */
  isStalled(origin: string): boolean {
    const { streak, lastAnswer } = this.#notes.get(origin) ?? {};
    if (streak?.blamed || streak?.code === THROTTLE) return true;
    if (Date.now() - (lastAnswer?.at ?? 0) < STALL_MS.sinceAnswer) return false;
    let count = 0;
    for (const sentAt of this.#traffic.get(origin)?.unanswered.values() ?? []) {
      if (++count === PAGES_TO_BLAME) return Date.now() - sentAt > STALL_MS.unanswered;
    }
    return false;
  }

  /** Whether the site lets requests through, so that its throttle only sets the pace. */
  isPacingUs(origin: string): boolean {
    const { streak, lastAnswer } = this.#notes.get(origin) ?? {};
    return lastAnswer !== undefined && !streak?.blamed;
  }

  /** The site's pages can be had some other way, so they are worth trying. */
  async pardon({ origin }: URL): Promise<void> {
    const { streak, lastAnswer } = await this.#load(origin);
    if (streak) await this.#save(origin, { lastAnswer });
  }

  /** Why these pages failed, if it is more than their own fault or that of a site that never worked. */
  async outageAt(urls: string[]): Promise<'network' | 'site' | null> {
    const origins = [...new Set(urls.flatMap((url) => URL.parse(url)?.origin ?? []))];
    const sites = await Promise.all(
      origins.map(async (origin) => {
        const note = await this.#load(origin);
        if (!note.streak || (await this.#stillAnswers(origin, note))) return [];
        const silentSince = SILENCE.test(note.streak.code) ? note.streak.since : 0;
        return [{ silentSince, hasWorked: note.lastAnswer !== undefined }];
      }),
    );
    const failing = sites.flat();
    const silentSince = Math.max(0, ...failing.map((site) => site.silentSince));
    if (
      silentSince > 0 &&
      this.#onlineAt <= Math.max(silentSince, Date.now() - ONLINE_FOR_MS) &&
      !(await this.#isOnline())
    )
      return 'network';
    return failing.some(({ hasWorked }) => hasWorked) ? 'site' : null;
  }

  #begin(url: URL): Attempt {
    const { origin } = url;
    const traffic: Traffic = this.#traffic.get(origin) ?? { attempts: new Set(), unanswered: new Map() };
    const dismissal = new AbortController();
    this.#traffic.set(origin, traffic);
    traffic.attempts.add(dismissal);
    let sentAt = Date.now();
    const sent = () => {
      sentAt = Date.now();
      traffic.unanswered.set(dismissal, sentAt);
    };
    const end = () => {
      traffic.unanswered.delete(dismissal);
      if (traffic.attempts.delete(dismissal) && traffic.attempts.size === 0) this.#traffic.delete(origin);
    };
    return {
      passedOver: dismissal.signal,
      awaiting: async (answer) => {
        sent();
        await answer.catch((error) => {
          const isNew = error instanceof Failure && !this.#sharedFailures.has(error);
          if (isNew) this.#sharedFailures.set(error, `robots.txt ${crypto.randomUUID()}`);
          throw error;
        });
        traffic.unanswered.delete(dismissal);
      },
      sent,
      answered: () => {
        end();
        return this.#answered(origin, url.href);
      },
      failed: (failure) => {
        end();
        return this.#failed(url, failure, sentAt);
      },
      end,
    };
  }

  #answered(origin: string, url: string): Promise<void> {
    this.#onlineAt = Date.now();
    this.#witnesses.set(origin, url);
    this.#checks.delete(origin);
    return this.#save(origin, { lastAnswer: { url, at: Date.now() } });
  }

  async #failed(url: URL, failure: Failure, sentAt: number): Promise<void> {
    const { code, message } = failure;
    const now = Date.now();
    const isSilent = isSilence(code);
    if (!isSilent) this.#onlineAt = now;
    await this.#load(url.origin);
    // Not what was loaded: failures that come together must each see the one before.
    const { lastAnswer, streak: before, writtenAt = now } = this.#notes.get(url.origin) ?? {};
    if (lastAnswer && lastAnswer.at > sentAt) return;

    const paths = [...new Set([...(before?.paths ?? []), this.#sharedFailures.get(failure) ?? pathOf(url)])].slice(
      -PATHS_KEPT,
    );
    const streak: Streak = { ...before, since: before?.since ?? now, paths, code, message };
    // Silence is the site's fault only if something else has answered meanwhile.
    const isSitesFault = !isSilent || this.#onlineAt > Math.min(sentAt, writtenAt);
    const isPacing = code === THROTTLE && lastAnswer && now - streak.since < PACING_MS;
    if (isSitesFault && !isPacing && paths.length >= PAGES_TO_BLAME)
      streak.blamed = { first: before?.blamed?.first ?? now, last: now };
    const note = { lastAnswer, streak };
    await this.#save(url.origin, note);
    if (streak.blamed && !before?.blamed) void this.#dismissLine(url, note);
  }

  async #dismissLine(url: URL, note: Omit<SiteNote, 'writtenAt'> & { streak: Streak }): Promise<void> {
    if (await this.#stillAnswers(url.origin, note)) return;
    for (const attempt of this.#traffic.get(url.origin)?.attempts ?? []) attempt.abort(passOver(url, note.streak));
  }

  /** Asks again for the page that last worked. If it still does, the failures were those of single pages. */
  async #stillAnswers(origin: string, { lastAnswer, streak }: Omit<SiteNote, 'writtenAt'>): Promise<boolean> {
    if (!lastAnswer || !streak || streak.code === THROTTLE) return false;
    return this.#shared(origin, pauseOf(streak), () => this.#answers(origin, lastAnswer.url));
  }

  async #answers(origin: string, url: string): Promise<boolean> {
    const failure = await this.options.probe(url).then(() => null, asFailure);
    if (failure && (isSiteFailure(failure) || !failure.code.startsWith('http_'))) return false;
    await this.#answered(origin, url);
    return true;
  }

  /** Sites that answered lately are asked first, since a search may cost money. */
  #isOnline(): Promise<boolean> {
    return this.#shared('network', NETWORK_VERDICT_MS, async () => {
      const answers = await Promise.all([...this.#witnesses].map(([origin, url]) => this.#answers(origin, url)));
      if (!answers.includes(true) && !(await this.options.isOnline())) return false;
      this.#onlineAt = Date.now();
      return true;
    });
  }

  /** Runs one check at a time for a key, and lets a "no" stand for `ms`. */
  #shared(key: string, ms: number, check: () => Promise<boolean>): Promise<boolean> {
    const known = this.#checks.get(key);
    if (known) return known;
    const verdict: Promise<boolean> = check().then((isWell) => {
      if (isWell) this.#checks.delete(key);
      else if (this.#checks.has(key)) this.#checks.set(key, Promise.resolve(false), { ttl: ms });
      return isWell;
    });
    this.#checks.set(key, verdict);
    return verdict;
  }

  async #load(origin: string): Promise<SiteNote> {
    const text = await this.options.ledger.noted(`site:${origin}`);
    const shared: SiteNote | null = text === null ? null : JSON.parse(text);
    if (shared && shared.writtenAt > (this.#notes.get(origin)?.writtenAt ?? 0)) this.#notes.set(origin, shared);
    return this.#notes.get(origin) ?? { writtenAt: 0 };
  }

  #save(origin: string, facts: Omit<SiteNote, 'writtenAt'>): Promise<void> {
    const note = { ...facts, writtenAt: Date.now() };
    this.#notes.set(origin, note);
    return this.options.ledger.note(`site:${origin}`, JSON.stringify(note), NOTE_LIFETIME_MS);
  }
}

function pathOf({ pathname, search }: URL): string {
  return (pathname + search).slice(-200);
}

/** Half as long as the site has been failing, so that a short outage ends promptly. */
function pauseOf({ blamed }: Streak): number {
  const failingMs = blamed ? blamed.last - blamed.first : 0;
  return Math.round(Math.min(Math.max(failingMs / 2, PAUSE_MS.least), PAUSE_MS.most));
}

function passOver({ host }: URL, { code, message }: Streak): Failure {
  const cause = new Failure('transient', code, message);
  const text = `${host} is passed over for now, since page after page failed. The last time: ${message}`;
  return new Failure('transient', code === THROTTLE ? 'rate_limited' : 'site_failing', text, { cause });
}
