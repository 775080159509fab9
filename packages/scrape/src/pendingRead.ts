import { Failure } from '@footnote/contract';
import { keepTrying } from '@footnote/research/memoryBudget';
import type { Call } from '@footnote/research/ports';

/** Ends a read that nobody waits for any more. */
export const UNWANTED = new Failure('transient', 'unwanted', 'Nobody is waiting for the page.');

/** Up to this size a page is downloaded whatever memory is left, and even if nobody waits for it any more. */
const ORDINARY_BYTES = 2 ** 20;

/**
 * One page on its way, and the callers who share it. When the last has left, it starts nothing new. A request that is
 * already out runs on, since how it ends tells whether its site is failing.
 */
export class PendingRead {
  hasTimedOut = false;
  hasAskedSite = false;
  #bytes = 0;
  readonly #callers = new Set<{ call: Call; chargedBytes: number }>();
  readonly #counts = { runs: 0, turns: 0, works: 0 };
  /** Aborted when the read must leave its place in a line, for good or for a better one. */
  #leaveLine = new AbortController();

  constructor(
    /** Of the address that is being asked for, which a redirect changes. */
    public origin: string,
    private readonly onIdle: () => void,
  ) {}

  get isUrgent(): boolean {
    return [...this.#callers].some(({ call }) => call.urgent);
  }

  get isWanted(): boolean {
    return this.#callers.size > 0;
  }

  get isRunning(): boolean {
    return this.#counts.runs > 0;
  }

  get awaitsTurn(): boolean {
    return this.#counts.turns > 0;
  }

  /** The site has answered, and what remains is up to us. */
  get isWorking(): boolean {
    return this.#counts.works > 0;
  }

  get isInLine(): boolean {
    return this.awaitsTurn || this.isWorking;
  }

  throwIfUnwanted(): void {
    if (!this.isWanted) throw UNWANTED;
  }

  async awaitedBy<T>(call: Call, wait: () => Promise<T>): Promise<T> {
    const caller = { call, chargedBytes: 0 };
    const isPromoted = call.urgent && !this.isUrgent;
    this.#callers.add(caller);
    if (isPromoted) this.#callOutOfLine();
    try {
      return await wait();
    } finally {
      this.#callers.delete(caller);
      call.memory?.add(-caller.chargedBytes);
      if (!this.isWanted) this.#callOutOfLine();
      this.#endIfIdle();
    }
  }

  run<T>(read: () => Promise<T>): Promise<T> {
    this.hasTimedOut = false;
    this.hasAskedSite = false;
    this.#bytes = 0;
    return this.#during('runs', read).finally(() => this.#endIfIdle());
  }

  async ourWork<T>(work: () => Promise<T>): Promise<T> {
    this.throwIfUnwanted();
    return this.#during('works', work);
  }

  /** Waits at a rate limit, as urgently as the most urgent caller. Each of `signals` can end the wait. */
  async takeTurn(
    take: (caller: Pick<Call, 'signal' | 'urgent'>) => Promise<void>,
    signals: AbortSignal[],
  ): Promise<void> {
    for (;;) {
      this.throwIfUnwanted();
      const leaving = this.#leaveLine.signal;
      try {
        const caller = { signal: AbortSignal.any([...signals, leaving]), urgent: this.isUrgent };
        return await this.#during('turns', () => take(caller));
      } catch (error) {
        if (!leaving.aborted || error !== leaving.reason) throw error;
      }
    }
  }

  /** Charges the callers, until they leave, for bytes that arrive. Gives a promise if the download must pause until it resolves. */
  charge(bytes: number, signal: AbortSignal): Promise<void> | undefined {
    this.#bytes += bytes;
    for (const caller of this.#callers) {
      caller.chargedBytes += bytes;
      caller.call.memory?.add(bytes);
    }
    const hasRoom = () => [...this.#callers].some(({ call }) => call.memory?.hasRoomFor(0) ?? true);
    if (this.#bytes <= ORDINARY_BYTES || hasRoom()) return;
    return this.ourWork(async () => {
      await keepTrying(() => hasRoom() || !this.isWanted, signal);
      this.throwIfUnwanted();
    });
  }

  async #during<T>(activity: 'runs' | 'turns' | 'works', work: () => Promise<T>): Promise<T> {
    this.#counts[activity]++;
    try {
      return await work();
    } finally {
      this.#counts[activity]--;
    }
  }

  #callOutOfLine(): void {
    if (!this.awaitsTurn) return;
    this.#leaveLine.abort();
    this.#leaveLine = new AbortController();
  }

  #endIfIdle(): void {
    if (!this.isWanted && !this.isRunning) this.onIdle();
  }
}
