import type { SafeSearch, SearchResult } from '@footnote/contract';
import type { Document, Page } from '@footnote/text';
import type { MemoryShare } from './memoryBudget.ts';
import type { SessionRecord } from './records.ts';

export type { Document, Page };

/**
 * Gives the cached result for `key`, or computes and stores it. Simultaneous callers share one computation,
 * which is aborted only when all of them have left, so `compute` must use the signal it is handed.
 * Results are plain JSON, and may be shared: do not change them. A rejection is never stored.
 */
export type Remember = <T>(
  kind: 'search' | 'page' | 'robots' | 'model' | 'embedding',
  key: unknown,
  compute: (signal: AbortSignal) => Promise<T>,
) => Promise<T>;

/** Travels with every outbound call. Ports reject with a `Failure`, or with the signal's reason. */
export interface Call {
  signal: AbortSignal;
  /** Someone is waiting on a single question: it goes ahead of batch work at rate limits. */
  urgent: boolean;
  remember: Remember;
  /** What a download is charged to. It pauses while there is no room. */
  memory?: MemoryShare;
}

export interface SearchRequest {
  query: string;
  topK: number;
  language: string | null;
  safeSearch: SafeSearch;
  includeDomains: string[];
  excludeDomains: string[];
}

export interface SearchAnswer {
  /** Best first. Empty only when the provider really found nothing. */
  results: SearchResult[];
  provider: string;
  /** The preferred providers that could not answer, and why. */
  passedOver: { provider: string; code: string; message: string }[];
}

export interface Searcher {
  search(request: SearchRequest, call: Call): Promise<SearchAnswer>;
}

export interface ProviderAvailability {
  name: string;
  available: boolean;
  reason: string | null;
}

/**
 * - `in_line`: the wait is ours, as for the rate limit, memory, a parser or the browser.
 * - `asked`: the wait is the site's.
 * - `held`: it is in line at a site that is throttling us, is stalled, or has let it time out once.
 * - `stalled`: the wait is the site's, which is throttling us or leaving its other pages unanswered too.
 * - `timed_out`: it has timed out once, and is being tried again.
 */
export type ReadProgress = 'in_line' | 'asked' | 'held' | 'stalled' | 'timed_out';

export interface PageReader {
  /** Retries a page by itself, so a rejection means: skip it. */
  read(url: string, call: Call): Promise<Page>;
  /** Of a read that is under way. Default: `asked`. */
  progressOf?(url: string): ReadProgress;
  /** Whether these pages failed because the network is down, or because a site that worked before is. */
  outageAt?(urls: string[], signal: AbortSignal): Promise<'network' | 'site' | null>;
}

export type DocumentType = 'html' | 'pdf' | 'docx' | 'pptx' | 'xlsx' | 'markdown' | 'text' | 'json';

/** Turns bytes into a document, off the event loop and within a deadline. */
export interface DocumentParser {
  parse(input: { bytes: Uint8Array; type: DocumentType; charset?: string }, signal: AbortSignal): Promise<Document>;
}

export interface ModelRequest {
  /** The same for every question, so that the server's prompt cache hits. */
  instructions: string;
  prompt: string;
  /**
   * JSON Schema of the reply. Every property is required and no others are allowed, as strict servers demand.
   * Without one, the reply is plain text, and its first token comes with probabilities where the server gives them.
   */
  schema?: Record<string, unknown>;
  maxOutputTokens: number;
}

export interface ModelReply {
  text: string;
  /** The reply stopped at `maxOutputTokens`, so its JSON is probably incomplete. */
  cutOff: boolean;
  /** The likeliest first tokens of a plain reply. */
  firstTokens?: { token: string; logprob: number }[];
  promptTokens: number;
  outputTokens: number;
}

/**
 * Failure codes that the llm stage acts on: `model_timeout` (transient) and `context_exceeded` (permanent:
 * the prompt was refused as too long, never cut in silence).
 */
export interface LanguageModel {
  /** Provider and model, such as `ollama/qwen3:8b`. */
  name: string;
  /** What a prompt and its reply may use together. */
  contextTokens: number;
  generate(request: ModelRequest, signal: AbortSignal): Promise<ModelReply>;
  /** Rejects unless the server is up and has the model. Generates nothing. */
  check(signal: AbortSignal): Promise<void>;
}

export interface Embedder {
  name: string;
  embed(texts: string[], signal: AbortSignal): Promise<number[][]>;
}

export interface Ports {
  searcher: Searcher;
  reader: PageReader;
  /** Null gives quoted answers. */
  model: LanguageModel | null;
  /** Another model for the check. Default: `model`. */
  checkModel?: LanguageModel | null;
  embedder: Embedder | null;
  /** The most time that a site gets for one page, retries included. */
  scrapeDeadlineMs: number;
}

/**
 * One step of a session. It returns a changed copy: with the next `stage`, or with status `completed` and
 * its answer. The step runner owns `step`, the timestamps and everything about retries.
 */
export type StageFunction = (session: SessionRecord, ports: Ports, call: Call) => Promise<SessionRecord>;

/** The clock of each rate-limited key, and notes on how it has been answering. All workers share it. */
export interface RateLedger {
  /**
   * Books the key's next turn, `intervalMs` after the one before, and says how long to wait for it.
   * A turn further off than `maxWaitMs` is not booked.
   */
  reserve(key: string, intervalMs: number, maxWaitMs: number): Promise<{ booked: boolean; waitMs: number }>;
  /** Gives out no turn for the next `ms`, as after a Retry-After. Never shortens an earlier hold. */
  hold(key: string, ms: number): Promise<void>;
  /** What is left of the key's hold, or 0. */
  heldFor(key: string): Promise<number>;
  /** Keeps `text` for the next `ms`, in place of the key's last note. */
  note(key: string, text: string, ms: number): Promise<void>;
  noted(key: string): Promise<string | null>;
}
