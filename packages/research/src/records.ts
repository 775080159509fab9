import type { Batch, ResearchOptions, Session, SessionError, State } from '@footnote/contract';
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
  /** What is in `waitingFor` holds up this session alone, and not its batch. */
  waitsAlone?: boolean;
  /** Set where someone waits at a terminal, in place of the workers' own longer wait. */
  outageWaitMs: number | null;
  /** Cache entries older than this are passed over. */
  cacheNotBefore: string | null;
}

/** A stored session without its two large parts. */
export type SessionHead = Omit<SessionRecord, 'iterations' | 'work'>;

export type StateCounts = Record<State, number>;

export interface BatchRecord
  extends Omit<Batch, 'counts' | 'outcomes' | 'waitingFor' | 'previousId' | 'failedRedos' | 'retrying'>,
    WebhookState {
  previousId?: string;
  /** Rises with every stored change. */
  version: number;
  /** `staging` while its rows are being written or deleted, `settled` once every row has ended. */
  phase: 'staging' | 'open' | 'settled';
  /** The counts when it settled, so that an ended batch is never counted again. */
  finalCounts: StateCounts | null;
  /** A hash of its rows, options and source: the same input again finds it. */
  fingerprint: string;
  /** When it was last paused, which tells one pause's webhook from the next one's. */
  pausedAt?: string;
}

export const WEB_SOURCE = 'web';

export const defaultOptions: ResearchOptions = {
  maxIterations: 3,
  language: null,
  safeSearch: 'moderate',
  topK: 20,
  includeDomains: [],
  excludeDomains: [],
  urls: [],
  search: true,
  since: null,
  effort: 'normal',
  report: false,
  fieldSpecs: null,
  fresh: false,
  metadata: {},
};

/** Work that was stored without these reads as having them. */
export const absentByDefault = {
  urls: [] as string[],
  search: true,
  since: null,
  effort: 'normal',
  model: null,
  shortAnswer: null,
  revision: null,
  redo: null,
  corrections: [] as Session['corrections'],
} satisfies Partial<Session>;

/** The retry counters of a step that has not failed yet. */
export const noRetries = {
  attempts: 0,
  recoveries: 0,
  crashes: 0,
  waitingFor: null,
  waitingSince: null,
} satisfies Partial<SessionRecord>;

/** Everything that research fills in, before any of it is done. */
export function blankProgress(options: Pick<ResearchOptions, 'report'>) {
  return {
    // A report starts with the model's plan; a question is its own first query.
    stage: options.report ? 'llm' : 'search',
    outcome: null,
    answerMode: null,
    shortAnswer: null,
    finalAnswer: null,
    fields: null,
    citations: [],
    iterations: [],
    totalSources: 0,
    searchFallbacks: [],
    errors: [],
    work: null,
  } satisfies Partial<SessionRecord>;
}

export function newSession(given: Pick<SessionRecord, 'id' | 'query'> & Partial<SessionRecord>): SessionRecord {
  const createdAt = given.createdAt ?? new Date().toISOString();
  return {
    ...defaultOptions,
    ...blankProgress({ report: given.report ?? false }),
    source: WEB_SOURCE,
    model: null,
    parentId: null,
    batchId: null,
    row: null,
    subject: null,
    status: 'queued',
    step: 0,
    revision: null,
    redo: null,
    corrections: [],
    usage: { modelCalls: 0, promptTokens: 0, outputTokens: 0, searches: 0, pages: 0 },
    createdAt,
    updatedAt: createdAt,
    completedAt: null,
    ...noRetries,
    outageWaitMs: null,
    cacheNotBefore: given.fresh ? createdAt : null,
    webhookUrl: null,
    webhookDueAt: null,
    webhookAttempts: 0,
    ...given,
  };
}

const MAX_ERRORS = 200;

/** An error that repeats, as in an outage, is kept once, in its latest place. */
export function withErrors(session: SessionRecord, added: SessionError[]): SessionError[] {
  const errors = new Map<string, SessionError>();
  for (const error of [...session.errors, ...added]) {
    const key = `${error.stage} ${error.code} ${error.url}`;
    errors.delete(key);
    errors.set(key, error);
  }
  return [...errors.values()].slice(-MAX_ERRORS);
}
