import { setMaxListeners } from 'node:events';
import { Failure } from '@footnote/contract';
import { awakeTimeout } from '@footnote/research/awakeTime';
import PQueue from 'p-queue';
import type { ParseInput, ThreadReply } from './parsed.ts';
import type { Runner } from './parseRunners.ts';

export interface ParsePoolOptions {
  threads: number;
  timeoutMs: number;
  memoryMb: number;
  idleMs: number;
}

/** Threads or processes that each parse one document at a time. They start when needed and end when idle or past a limit. */
export class ParsePool {
  private readonly queue: PQueue;
  private readonly runners = new Set<Runner>();
  private readonly idle = new Map<Runner, NodeJS.Timeout>();
  private closed = false;

  constructor(
    private readonly createRunner: () => Runner,
    private readonly options: ParsePoolOptions,
  ) {
    this.queue = new PQueue({ concurrency: options.threads });
  }

  run(input: ParseInput, signal: AbortSignal): Promise<ThreadReply> {
    // A folder's files all wait on one signal.
    setMaxListeners(0, signal);
    return this.queue.add(() => this.runOnce(input, signal), { signal, priority: input.urgent ? 1 : 0 });
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.runners].map((runner) => this.end(runner)));
  }

  private async runOnce(input: ParseInput, signal: AbortSignal): Promise<ThreadReply> {
    if (this.closed) throw new Failure('transient', 'parser_stopped', 'The parser has been closed.');
    const runner = this.take();
    try {
      const reply = await this.ask(runner, input, signal);
      this.rest(runner);
      return reply;
    } catch (error) {
      void this.end(runner);
      throw error;
    }
  }

  private ask(runner: Runner, input: ParseInput, signal: AbortSignal): Promise<ThreadReply> {
    const { timeoutMs, memoryMb } = this.options;
    let stopListening = () => {};
    return new Promise<ThreadReply>((resolve, reject) => {
      const tooSlow = () =>
        reject(new Failure('permanent', 'parse_timeout', `Parsing took more than ${timeoutMs / 1000} s.`));
      const tooLarge = () =>
        reject(new Failure('permanent', 'parse_memory', `Parsing needed more than ${memoryMb} MB of memory.`));
      const stopped = (why: string) => reject(new Failure('transient', 'parser_stopped', `The parser stopped: ${why}`));
      const onAbort = () => reject(signal.reason);

      const cancelDeadline = awakeTimeout(timeoutMs, tooSlow);
      runner.on('reply', resolve).on('outOfMemory', tooLarge).on('ended', stopped);
      signal.addEventListener('abort', onAbort);
      stopListening = () => {
        cancelDeadline();
        runner.off('reply', resolve).off('outOfMemory', tooLarge).off('ended', stopped);
        signal.removeEventListener('abort', onAbort);
      };
      runner.parse(input);
    }).finally(() => stopListening());
  }

  private take(): Runner {
    // The most recent one is warm, and lets the others time out.
    const runner = [...this.idle.keys()].at(-1) ?? this.start();
    this.wake(runner);
    runner.keepAlive(true);
    return runner;
  }

  private start(): Runner {
    const runner = this.createRunner();
    this.runners.add(runner);
    return runner.once('ended', () => void this.end(runner));
  }

  private rest(runner: Runner): void {
    if (this.closed || !this.runners.has(runner)) return;
    this.idle.set(runner, setTimeout(() => void this.end(runner), this.options.idleMs).unref());
    runner.keepAlive(false);
  }

  private wake(runner: Runner): void {
    clearTimeout(this.idle.get(runner));
    this.idle.delete(runner);
  }

  private async end(runner: Runner): Promise<void> {
    this.wake(runner);
    await runner.stop();
    this.runners.delete(runner);
  }
}
