import { isDeepStrictEqual } from 'node:util';
import { asFailure, Failure } from '@footnote/contract';
import { tickWhileAwake } from '../awakeTime.ts';
import { keepTrying, type MemoryShare, memoryBudget } from '../memoryBudget.ts';
import { type Patience, patienceOf, SCRAPE_MEMORY } from '../passages/budgets.ts';
import type { Call, Page, Ports, ReadProgress } from '../ports.ts';
import { LEFT_BEHIND, type Miss } from './readingFailure.ts';

interface Read {
  url: string;
  /** `useless` is a failure, a copy, or a page that was not wanted. */
  state: 'running' | 'useful' | 'useless';
  /** How long its site has kept it waiting. Our own lines, and time asleep, are not in it. */
  siteMs: number;
  progress: ReadProgress;
  ending: AbortController;
}

const TICK_MS = 50;
/** On a slow link every page is slow, so one is late only when it takes this many times as long as is usual. */
const TIMES_THE_USUAL = 3;
/** A page that has timed out is tried again within this time, and no longer holds its step up after it. */
const TIME_FOR_RETRIES_MS = 9_000;

/** Memory belongs to the process, so all of its steps share one budget. */
const shareOfMemory = memoryBudget(SCRAPE_MEMORY.bytes);

/** The pages of one scrape step. Each is read once, and has the whole deadline for the time that its site takes. */
export class PageLoader {
  unwanted = 0;
  /** By the address that was asked for. */
  readonly #pages = new Map<string, Page>();
  readonly #reads = new Map<string, Read>();
  readonly #failed: Miss[] = [];
  /** Each is called when something may have changed. */
  readonly #waiters = new Set<() => void>();
  readonly #memory: MemoryShare;
  readonly #patience: Patience;
  readonly #stopTicking: () => void;
  #unindexedChars = 0;

  constructor(
    private readonly ports: Pick<Ports, 'reader' | 'scrapeDeadlineMs'>,
    private readonly call: Call,
    /** A page that it refuses is passed over like a copy. */
    private readonly isWanted: (page: Page) => boolean,
  ) {
    this.#memory = shareOfMemory(call.urgent);
    this.#patience = patienceOf(call);
    this.#stopTicking = tickWhileAwake(TICK_MS, (awakeMs) => this.#tick(awakeMs));
  }

  get tried(): string[] {
    return [...this.#reads.keys()];
  }

  /** The pages that have not arrived, and have not failed either. */
  get late(): string[] {
    return this.#running.map(({ url }) => url);
  }

  /** The pages that failed, and those that are late. */
  get misses(): Miss[] {
    return [...this.#failed, ...this.#running.map((read) => missOf(read, lateness(read)))];
  }

  get #running(): Read[] {
    return [...this.#reads.values()].filter(isRunning);
  }

  /** The pages that were read, in the order of `urls`. Of several with the same text, the first is kept. */
  pagesAt(urls: string[]): Map<string, Page> {
    const kept = new Map<string, Page>();
    for (const url of urls) {
      const page = this.#pages.get(url);
      if (page && ![...kept.values()].some((other) => saysTheSame(other, page))) kept.set(url, page);
    }
    return kept;
  }

  /** Gives up on the pages that are late. */
  leaveTheLate(): void {
    for (const read of this.#running) this.#fail(read, lateness(read));
  }

  close(): void {
    this.leaveTheLate();
    this.#stopTicking();
    this.#memory.close();
  }

  /**
   * Reads the first `count` of `urls` at once. The next stands in for one that is skipped or late. Once some page is in,
   * it does not wait for the late ones, which still count if they arrive. Gives those not tried.
   */
  async take(urls: string[], count: number): Promise<string[]> {
    const waiting = [...urls];
    const taken: Read[] = [];
    await this.#until(() => {
      const { bestMs, otherMs } = this.#patienceNow();
      const isInTime = (read: Read, ms: number) => isAwaited(read) && !isTroubled(read) && read.siteMs < ms;
      const isShort = () => taken.filter((read) => isUseful(read) || isInTime(read, otherMs)).length < count;
      // If all are late, it may be our link, which more requests would only crowd.
      const hasRoom = () => taken.filter(isAwaited).length < 2 * count;
      while (waiting.length > 0 && isShort() && hasRoom()) taken.push(this.#start(waiting.shift() as string));

      if (this.#pages.size === 0) return !taken.some(isRunning);
      const best = taken.find(({ state }) => state !== 'useless');
      return !taken.some((read) => isInTime(read, read === best ? bestMs : otherMs));
    });
    return waiting;
  }

  /** Reads all of `urls`, and waits for each until it is in or has timed out. */
  async waitFor(urls: string[]): Promise<void> {
    const reads = urls.map((url) => this.#start(url));
    await this.#until(() => !reads.some(isAwaited));
  }

  /** Like `waitFor`, but it stops as soon as one more of them is in, and says whether one is. */
  async waitForAnother(urls: string[]): Promise<boolean> {
    const reads = urls.map((url) => this.#start(url)).filter(isRunning);
    await this.#until(() => reads.some(isUseful) || !reads.some(isAwaited));
    return reads.some(isUseful);
  }

  /** Starts on `urls`, which count if they arrive while others are waited for. */
  begin(urls: string[]): void {
    for (const url of urls) this.#start(url);
  }

  /** Reads all of `urls`, and waits for each to the end of its retries. */
  async takeAll(urls: string[]): Promise<void> {
    const reads = urls.map((url) => this.#start(url));
    await this.#until(() => !reads.some(isRunning));
  }

  /** Waits until there is memory to index and rank the pages so far. */
  roomToIndex(): Promise<void> {
    return keepTrying(() => {
      const bytes = this.#unindexedChars * SCRAPE_MEMORY.bytesToIndexAChar;
      if (bytes > 0 && !this.#memory.hasRoomFor(bytes)) return false;
      this.#memory.add(bytes);
      this.#unindexedChars = 0;
      return true;
    }, this.call.signal);
  }

  #patienceNow(): Patience {
    const times = [...this.#reads.values()].filter(isUseful).map(({ siteMs }) => siteMs);
    const leastMs = TIMES_THE_USUAL * (times.sort((a, b) => a - b)[(times.length - 1) >> 1] ?? 0);
    return { bestMs: Math.max(this.#patience.bestMs, leastMs), otherMs: Math.max(this.#patience.otherMs, leastMs) };
  }

  async #until(isDone: () => boolean): Promise<void> {
    const { signal } = this.call;
    while (!signal.aborted && !isDone()) await new Promise<void>((wake) => this.#waiters.add(wake));
    signal.throwIfAborted();
  }

  #wake(): void {
    for (const wake of this.#waiters) wake();
    this.#waiters.clear();
  }

  #tick(awakeMs: number): void {
    const { reader, scrapeDeadlineMs } = this.ports;
    for (const read of this.#running) {
      read.progress = reader.progressOf?.(read.url) ?? 'asked';
      if (read.progress !== 'in_line' && read.progress !== 'held') read.siteMs += awakeMs;
      if (read.siteMs < scrapeDeadlineMs) continue;
      this.#fail(read, new Failure('transient', 'deadline', `Not read within ${scrapeDeadlineMs / 1000} s.`));
    }
    this.#wake();
  }

  #start(url: string): Read {
    const known = this.#reads.get(url);
    if (known) return known;
    const read: Read = { url, state: 'running', siteMs: 0, progress: 'asked', ending: new AbortController() };
    this.#reads.set(url, read);
    void this.#fetch(read)
      .catch((error) => this.#fail(read, asFailure(error)))
      .then(() => this.#wake());
    return read;
  }

  async #fetch(read: Read): Promise<void> {
    const signal = AbortSignal.any([this.call.signal, read.ending.signal]);
    const page = await this.ports.reader.read(read.url, { ...this.call, signal, memory: this.#memory });
    if (!isRunning(read)) return;
    if (page.text.trim() === '' && !page.facts?.length) {
      throw new Failure('permanent', 'no_text', 'The page has no text.');
    }
    if (!this.isWanted(page)) {
      this.unwanted++;
      read.state = 'useless';
      return;
    }
    const isCopy = [...this.#pages.values()].some((other) => saysTheSame(other, page));
    read.state = isCopy ? 'useless' : 'useful';
    this.#pages.set(read.url, page);
    this.#memory.add(page.text.length);
    if (!isCopy) this.#unindexedChars += page.text.length;
  }

  #fail(read: Read, failure: Failure): void {
    if (!isRunning(read)) return;
    read.state = 'useless';
    this.#failed.push(missOf(read, failure));
    read.ending.abort(failure);
  }
}

function isRunning({ state }: Read): boolean {
  return state === 'running';
}

function isUseful({ state }: Read): boolean {
  return state === 'useful';
}

function isTroubled({ progress }: Read): boolean {
  return progress === 'held' || progress === 'stalled';
}

function isAwaited(read: Read): boolean {
  return isRunning(read) && !(read.progress === 'timed_out' && read.siteMs > TIME_FOR_RETRIES_MS);
}

function missOf({ url, siteMs }: Read, failure: Failure): Miss {
  return { url, failure, wasSlow: siteMs > TIME_FOR_RETRIES_MS };
}

function lateness({ progress, siteMs }: Read): Failure {
  const seconds = (siteMs / 1000).toFixed(1);
  return progress === 'timed_out'
    ? new Failure('transient', 'timeout', `The site did not answer within ${seconds} s.`)
    : new Failure('transient', LEFT_BEHIND, `Other pages were in, and this one was not after ${seconds} s.`);
}

/** Two products of one shop may share their text, and differ in their facts. */
function saysTheSame(a: Page, b: Page): boolean {
  return a.text === b.text && isDeepStrictEqual(a.facts ?? [], b.facts ?? []);
}
