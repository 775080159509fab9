import type { SessionError, Usage } from './session.ts';

/**
 * - `transient`: retried with backoff, a few times.
 * - `unavailable`: waited out without spending attempts.
 * - `permanent`: not retried.
 */
export type FailureKind = 'transient' | 'unavailable' | 'permanent';

export interface FailureOptions {
  /** How long the other side asked us to stay away. */
  retryAfterMs?: number;
  /** The cause would fail every row, like a refused key, so a batch pauses instead. */
  affectsAll?: boolean;
  /** What is `unavailable` is this row's own sites. It waits without holding up others, and never pauses its batch. */
  affectsOnlyRow?: boolean;
  /** With `affectsOnlyRow`: the sites worked a moment ago, so the row waits five minutes for them instead of one. */
  isWorthWaiting?: boolean;
  /** What else went wrong on the way, to be kept in the session: each unreadable page, say. */
  details?: SessionError[];
  /** What the failed step spent at the model all the same, as on malformed replies. */
  spent?: Pick<Usage, 'modelCalls' | 'promptTokens' | 'outputTokens'>;
  cause?: unknown;
}

/** A fault met while researching. It is classified where it happens, and its kind decides the retry. */
export class Failure extends Error {
  override readonly name = 'Failure';

  constructor(
    readonly kind: FailureKind,
    readonly code: string,
    message: string,
    readonly options: FailureOptions = {},
  ) {
    super(message, { cause: options.cause });
  }
}

/** What a program needs in order to put a refusal in its own words. */
export interface RefusalFacts {
  /** Names the cause, such as `sheet_needed`. */
  code?: string;
  /** What may be chosen instead, such as a workbook's sheets. */
  choices?: string[];
  /** Each property of the request that is at fault, and what is wrong with it. */
  errors?: { property: string; detail: string }[];
}

/** A request that cannot be carried out as asked. The message names the cause and the fix. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly reason: 'invalid' | 'too_large' | 'not_found' | 'conflict',
    message: string,
    readonly facts: RefusalFacts = {},
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return (error as Error | undefined)?.message || String(error);
}

export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  return new Failure('transient', 'unexpected', messageOf(error), { cause: error });
}
