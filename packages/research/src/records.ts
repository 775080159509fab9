import type {
  Batch,
  FieldValue,
  Outcome,
  ResearchOptions,
  Session,
  SessionError,
  Stage,
  State,
} from '@footnote/contract';
import type { Work } from './work.ts';

export interface WebhookState {
  webhookUrl: string | null;
  /** Set by the write that ends the work, and cleared once the receiver has it or we give up. */
  webhookDueAt: string | null;
  webhookAttempts: number;
}

/** A value beside its evidence, as a diff shows it. */
export interface QuotedCell {
  field: string;
  value: FieldValue['value'];
  quote: string | null;
  source: string | null;
  /** Only the answer has this. */
  shortAnswer?: string | null;
}

export interface PageDigest {
  url: string;
  digest: string;
}

/** What has become of an earlier revision's citations, by their numbers. */
export interface QuoteCheck {
  /** The page was read, and no longer holds the quote. */
  lost: number[];
  unread: { index: number; message: string; isGone: boolean }[];
}

/** Everything that research fills in. */
export type Progress = Pick<
  SessionRecord,
  | 'stage'
  | 'outcome'
  | 'answerMode'
  | 'shortAnswer'
  | 'finalAnswer'
  | 'fields'
  | 'citations'
  | 'iterations'
  | 'totalSources'
  | 'searchFallbacks'
  | 'errors'
  | 'work'
  | 'pageDigests'
>;

/** The revision that a redo is making. */
export interface RedoDraft {
  /** That of the redo that it belongs to. */
  askedAt: string;
  progress: Progress;
  quotes: QuoteCheck | null;
  /** The earlier iterations that a rerun has gone past and found the same. Null once the model has to read. */
  replayed: number | null;
}

/**
 * A session as it is stored: what the API shows, and what the engine needs to carry on. Its result is that of its
 * latest revision, without the corrections, and stays while a redo runs or after one failed: see `asShown`.
 */
export interface SessionRecord extends Session, WebhookState {
  /** Null until a stage first needs it, which keeps queued rows small. */
  work: Work | null;
  draft: RedoDraft | null;
  /** The pages as the result's research read them. */
  pageDigests: PageDigest[];
  /** For a rerun's row: the previous batch's row when the rerun began. It is a copy, so that batch may be deleted. */
  previous: { id: string; outcome: Outcome | null; cells: QuotedCell[] } | null;
  /** Its batch began without fields, so its answer is still compared once it has some. */
  beganWithoutFields?: boolean;
  /** Why the redo before its added fields failed. Adding them does not mend that. */
  earlierFailure?: string | null;
  /** The `choice` of its paused batch that it was retried under. */
  choice: string | null;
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

/** The large parts of a session, which lists never read. */
export const trailFields = ['iterations', 'work', 'draft', 'pageDigests'] as const;

export type SessionHead = Omit<SessionRecord, (typeof trailFields)[number]>;

export type StateCounts = Record<State, number>;

export interface BatchRecord extends Omit<Batch, 'counts' | 'outcomes' | 'waitingFor' | 'retrying'>, WebhookState {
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
  /** When a correction was last made or removed. */
  correctedAt?: string;
  /** Its rows that can never run, such as those with an empty cell. Null if they were not counted. */
  unaskable: number | null;
  /** Some row has been given a redo. */
  hasRedos: boolean;
  /** While it is paused, the rows that carry this are admitted all the same. */
  choice: string | null;
  /** While fields are being added: how many, and whether some row may still lack them. */
  added: { count: number; isPending: boolean } | null;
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

/** The retry counters of a step that has not failed yet. */
export const noRetries = {
  attempts: 0,
  recoveries: 0,
  crashes: 0,
  waitingFor: null,
  waitingSince: null,
} satisfies Partial<SessionRecord>;

/** A report starts with the model's plan, and other work with its own pages, or else with a search. */
export function firstStage({ report, urls }: Pick<ResearchOptions, 'report' | 'urls'>): Stage {
  if (report) return 'llm';
  return urls.length > 0 ? 'scrape' : 'search';
}

export function blankProgress(options: Pick<ResearchOptions, 'report' | 'urls'>): Progress {
  return {
    stage: firstStage(options),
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
    pageDigests: [],
  };
}

export function newSession(given: Pick<SessionRecord, 'id' | 'query'> & Partial<SessionRecord>): SessionRecord {
  const createdAt = given.createdAt ?? new Date().toISOString();
  return {
    ...defaultOptions,
    ...blankProgress({ ...defaultOptions, ...given }),
    source: WEB_SOURCE,
    model: null,
    parentId: null,
    batchId: null,
    row: null,
    subject: null,
    list: null,
    status: 'queued',
    step: 0,
    revision: null,
    redo: null,
    corrections: [],
    draft: null,
    previous: null,
    choice: null,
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

/** What a batch has before its rows are stored. */
export const untouchedBatch = {
  status: 'running',
  pausedReason: null,
  completedAt: null,
  version: 0,
  phase: 'staging',
  finalCounts: null,
  webhookDueAt: null,
  webhookAttempts: 0,
  previousId: null,
  failedRedos: 0,
  unaskable: null,
  hasRedos: false,
  choice: null,
  added: null,
} satisfies Partial<BatchRecord>;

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
