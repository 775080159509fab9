import type { Batch } from './batch.ts';
import type { Session, State } from './session.ts';
import type { Work } from './work.ts';

export interface WebhookState {
  webhookUrl: string | null;
  /** Set by the write that ends the work, and cleared once the receiver has it or we give up. */
  webhookDueAt: string | null;
  webhookAttempts: number;
}

/** A session as it is stored: what the API shows, and what the engine needs to carry on. */
export interface SessionRecord extends Session, WebhookState {
  /** Null until a stage first needs it, which keeps queued rows small. */
  work: Work | null;
  /** Transient failures of the current step so far. */
  attempts: number;
  /** Times the current step's job was lost, with its worker or its queue. */
  recoveries: number;
  /** Times the current step was started in isolation and its worker never came back. */
  crashes: number;
  /** When the outage in `waitingFor` began to hold this session up. */
  waitingSince: string | null;
  /** Set where someone waits at a terminal, in place of the workers' own longer wait. */
  outageWaitMs: number | null;
  /** Cache entries older than this are passed over. */
  cacheNotBefore: string | null;
}

/** A stored session without its two large parts. */
export type SessionHead = Omit<SessionRecord, 'iterations' | 'work'>;

export type StateCounts = Record<State, number>;

export interface BatchRecord extends Omit<Batch, 'counts' | 'outcomes' | 'waitingFor'>, WebhookState {
  /** Rises with every stored change. */
  version: number;
  /** `staging` while its rows are being written or deleted, `settled` once every row has ended. */
  phase: 'staging' | 'open' | 'settled';
  /** The counts when it settled, so that an ended batch is never counted again. */
  finalCounts: StateCounts | null;
  /** A hash of its rows, options and source: the same input again finds it. */
  fingerprint: string;
}
