import type { Stage } from '@footnote/contract';
import type { Call, Embedder, LanguageModel } from '@footnote/research/ports';
import type { SessionRecord } from '@footnote/research/records';
import type { WithModel } from './models/modelOfStep.ts';
import type { Observer } from './observe/observer.ts';
import type { Settings } from './settings.ts';
import type { Backend } from './wiring/backend.ts';
import type { Source } from './wiring/source.ts';

/** What the runtime hands to the worker's pools. */
export interface PoolOptions extends Pick<Backend, 'store' | 'delivery'> {
  stages: readonly Stage[];
  concurrency: number | undefined;
  settings: Settings;
  source: Source;
  withModel: WithModel;
  /** Given to an llm worker that shares its queue: true while it has no working model and another worker has. */
  standsAside: (() => boolean) | undefined;
  checkModel: LanguageModel | null;
  embedder: Embedder | null;
  callFor(user: { signal: AbortSignal; owner: string; notBefore: number }, urgent: boolean): Call;
  /** Resolves once the cache has stored what it was given so far. */
  flushCache(): Promise<void>;
  /** Gives a completed list the batch that researches its fields. */
  researchList(session: SessionRecord): Promise<SessionRecord>;
  observer: Observer;
  redact(text: string): string;
}

export interface Pools {
  /** Steps that have not finished within `graceMs` are aborted and handed back. */
  stop(graceMs: number): Promise<void>;
}
