import { asFailure, Failure, hasEnded, messageOf } from '@footnote/contract';
import type { SessionRecord } from '@footnote/research/records';
import { noRetries } from '@footnote/research/records';
import PQueue from 'p-queue';
import pRetry from 'p-retry';
import { coalesce } from '../coalesce.ts';
import { type Delivery, type Handler, type Job, orderFor, type Verdict } from '../delivery/delivery.ts';
import { pauseBatch } from '../lifecycle/batchChanges.ts';
import { ending } from '../lifecycle/sessionChanges.ts';
import type { Store } from '../store.ts';
import { afterFailure, failed, type StepResult } from './afterFailure.ts';
import { awakeClock } from './awakeClock.ts';
import { commonCause } from './commonCause.ts';
import { survived } from './retryPolicy.ts';
import { stepsInFlight } from './stepsInFlight.ts';

export interface StepReport extends StepResult {
  before: SessionRecord;
  seconds: number;
}

export interface StepRunnerOptions {
  store: Store;
  delivery: Delivery;
  runStage(session: SessionRecord, signal: AbortSignal): Promise<SessionRecord>;
  outageWaitMs: number;
  /** Takes secrets out of a message before it is stored. */
  redact(text: string): string;
  onStored(report: StepReport): void;
  onError(error: unknown): void;
}

/** This worker cannot run the step, and another can. The job is handed back, and the session knows nothing of it. */
export class LeftToOthers extends Error {}

export interface StepRunner {
  handle: Handler;
  /** Aborts the steps in flight and hands their jobs back. */
  stop(): Promise<void>;
}

/** A step lost this often may be what kills its workers. Such steps run one at a time, so only the guilty is blamed. */
const SUSPECT_AFTER_RECOVERIES = 2;
const MAX_CRASHES = 4;
const STORE_RETRY_MS = 1_000;
/** A session that took longer to come round again stood in line, probably behind others that the service did serve. */
const LONGEST_COUNTED_PAUSE_MS = 120_000;

const DONE: Verdict = { type: 'done' };

function advanced(before: SessionRecord, after: SessionRecord): StepResult {
  const ended = hasEnded(after) ? ending(after) : {};
  return {
    next: { ...after, ...noRetries, ...ended, step: before.step + 1 },
    verdict: DONE,
  };
}

/** The one way in which a job is run, whatever delivered it: a stage runs at least once and is stored exactly once. */
export function stepRunner(options: StepRunnerOptions): StepRunner {
  const { store, delivery, redact, onError } = options;
  const inFlight = stepsInFlight(store, onError);
  const suspects = new PQueue({ concurrency: 1 });
  const readTogether = coalesce((ids: string[]) => store.sessions.records({ ids }, { limit: ids.length }));
  const clock = awakeClock();
  const streaks = commonCause(store);

  /** Time in which the session could not try again, asleep or in a long line, is no part of an outage. */
  function withoutIdleTime(session: SessionRecord, startedAt: number): SessionRecord {
    if (!session.waitingSince) return session;
    const lastTry = Date.parse(session.updatedAt);
    const idleMs = Math.max(clock.asleepSince(lastTry), startedAt - lastTry - LONGEST_COUNTED_PAUSE_MS);
    return { ...session, waitingSince: new Date(Date.parse(session.waitingSince) + idleMs).toISOString() };
  }

  async function resultOfFailure(session: SessionRecord, met: Failure): Promise<StepResult> {
    const failure = await streaks.widened(session, met);
    const fallback = await survived(session, failure, options.outageWaitMs);
    return fallback ? advanced(session, fallback) : afterFailure(session, failure, options.outageWaitMs);
  }

  async function resultOf(session: SessionRecord, signal: AbortSignal): Promise<StepResult | null> {
    const flaw = session.errors.find((error) => error.stage === 'input');
    if (flaw) return failed(session, flaw.message);
    const startedAt = Date.now();
    try {
      signal.throwIfAborted();
      if (session.crashes >= MAX_CRASHES) {
        throw new Failure('permanent', 'worker_crashed', 'Every worker that took this step died, so it was given up.');
      }
      const after = await options.runStage(session, signal);
      streaks.succeeded(session, after);
      return advanced(session, after);
    } catch (error) {
      if (signal.aborted || error instanceof LeftToOthers) return null;
      const waited = withoutIdleTime(session, startedAt);
      // A fallback may fail in its turn.
      return resultOfFailure(waited, asFailure(error)).catch((late: unknown) =>
        signal.aborted ? null : afterFailure(waited, asFailure(late), options.outageWaitMs),
      );
    }
  }

  async function runStep(before: SessionRecord, signal: AbortSignal): Promise<Verdict> {
    const started = performance.now();
    const result = await resultOf(before, signal);
    if (!result) {
      // Handed back in good order, which is no crash. If the session has moved on, neither write nor job does anything.
      const handedBack = await store.sessions.replace({ ...before, recoveries: 0, crashes: 0 }, before.step);
      return handedBack ? { type: 'wait', delayMs: 0 } : DONE;
    }

    const { verdict, pause } = result;
    const next: SessionRecord = {
      ...result.next,
      errors: result.next.errors.map((error) => ({ ...error, message: redact(error.message) })),
      waitingFor: result.next.waitingFor && redact(result.next.waitingFor),
      updatedAt: new Date().toISOString(),
    };
    async function write(): Promise<boolean> {
      // Before the row is back in line, or the dispatcher would admit it again.
      if (pause && next.batchId) await pauseBatch(store, next.batchId, redact(pause));
      return store.sessions.replace(next, before.step);
    }
    // The result may have cost a model call, so it waits for the store instead of being made again.
    const patiently = { retries: Infinity, factor: 1, minTimeout: STORE_RETRY_MS, signal };
    const shouldRetry = ({ error }: { error: Error }) => error instanceof Failure;
    const stored = await write().catch(() =>
      pRetry(write, { ...patiently, shouldRetry, onFailedAttempt: ({ error }) => onError(error) }),
    );
    if (!stored) return DONE;
    options.onStored({ before, next, verdict, seconds: (performance.now() - started) / 1000 });

    // If this fails, the dispatcher finds a running session without a job.
    if (next.status === 'running' && next.step > before.step) await delivery.add([orderFor(next)]).catch(onError);
    return 'reason' in verdict ? { ...verdict, reason: redact(verdict.reason) } : verdict;
  }

  async function run(job: Job, signal: AbortSignal): Promise<Verdict> {
    const stored = (await readTogether(job.sessionId)).find(({ id }) => id === job.sessionId);
    if (stored?.step !== job.step || hasEnded(stored)) return DONE;
    const session: SessionRecord = { ...stored, status: 'running' };

    if (session.recoveries < SUSPECT_AFTER_RECOVERIES) {
      const current = stored.status === 'running' || (await store.sessions.replace(session, job.step));
      return current ? runStep(session, signal) : DONE;
    }
    return suspects.add(async () => {
      // Counted beforehand, as a crash leaves no time for it. Any orderly end takes it back.
      const current = await store.sessions.replace({ ...session, crashes: session.crashes + 1 }, job.step);
      return current ? runStep(session, signal) : DONE;
    });
  }

  return {
    handle: (job) =>
      inFlight
        .track(job, (signal) => run(job, signal))
        .catch((error: unknown) => {
          onError(error);
          return { type: 'retry', delayMs: STORE_RETRY_MS, reason: redact(messageOf(error)) };
        }),
    stop() {
      clock.stop();
      return inFlight.stop();
    },
  };
}
