import type { PoolStatus, Stage } from '@footnote/contract';
import type { SessionMark } from '../store.ts';

/** All that a job holds. The store has the rest. */
export interface Job {
  sessionId: string;
  step: number;
}

export interface Order extends Job {
  stage: Stage;
  /** A single question. It goes ahead of batch work, and does not wait for batch work to give up a slot. */
  urgent: boolean;
  /** Its job was lost, so it has had its wait. It goes ahead of other rows. */
  overdue?: boolean;
}

export type Verdict =
  | { type: 'done' }
  /** An attempt failed: run the job again later. */
  | { type: 'retry'; delayMs: number; reason: string }
  /** Run the job again later, without counting an attempt. */
  | { type: 'wait'; delayMs: number }
  | { type: 'failed'; reason: string };

/** Never rejects. */
export type Handler = (job: Job) => Promise<Verdict>;

export interface Pool {
  /** Takes no more jobs, and resolves when those in hand have their verdicts. */
  stop(): Promise<void>;
}

export interface JobCounts {
  /** Waiting for a free slot. */
  ready: number;
  active: number;
  /** Waiting to be tried again. */
  delayed: number;
}

/** Gets jobs to pools, usually once. It may lose or repeat them: the store's step counter makes up for both. */
export interface Delivery {
  /** An order that is already there is ignored. Rejects promptly if the queues cannot be reached. */
  add(orders: Order[]): Promise<void>;
  /** Those of the orders whose job will never run, with what was left of them cleared away. */
  reclaim<T extends Order>(orders: T[]): Promise<T[]>;
  pending(): Promise<Record<Stage, JobCounts>>;
  pools(): Promise<PoolStatus[]>;
  work(stage: Stage, concurrency: number, handler: Handler): Pool;
  close(): Promise<void>;
}

export function jobId(job: Job): string {
  return `${job.sessionId}.${job.step}`;
}

export function orderFor(session: Pick<SessionMark, 'id' | 'step' | 'stage' | 'batchId'>): Order {
  return { sessionId: session.id, step: session.step, stage: session.stage, urgent: session.batchId === null };
}

/** Lower goes first. */
export function rankOf({ urgent, overdue }: Order): 0 | 1 | 2 {
  if (urgent) return 0;
  return overdue ? 1 : 2;
}

const SLOTS_FOR_QUESTIONS = 4;

/** Whether a full pool runs one more single question all the same, since batch work holds the slots that it would get. */
export function hasSlotForQuestion(concurrency: number, active: { all: number; questions: number }): boolean {
  const spare = Math.min(concurrency, SLOTS_FOR_QUESTIONS);
  return active.questions < spare && active.all < concurrency + spare;
}

export function perStage<T>(make: (stage: Stage) => T): Record<Stage, T> {
  return { search: make('search'), scrape: make('scrape'), llm: make('llm') };
}
