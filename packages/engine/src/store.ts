import { setImmediate } from 'node:timers/promises';
import type { BatchStatus, SessionStatus, State } from '@footnote/contract';
import { states as everyState } from '@footnote/contract';
import type { BatchRecord, SessionHead, SessionRecord, StateCounts } from '@footnote/research/records';

/** Ids sort by age, and a batch's rows by their place in it, so every list is ordered by id. */
export interface Paging {
  limit: number;
  /** Start behind this id. */
  after?: string | undefined;
  offset?: number | undefined;
  newestFirst?: boolean;
}

interface CommonFilter {
  source?: string | undefined;
  /** Each of its `searchWords` is in the question, a cell or the name. */
  text?: string | undefined;
  endedBefore?: string;
  webhookDueBy?: string;
}

export interface SessionFilter extends CommonFilter {
  ids?: string[];
  /** Selects the follow-ups of these. */
  parentIds?: string[];
  /** Null selects single questions. */
  batchId?: string | null | undefined;
  states?: State[] | undefined;
  step?: number;
}

export interface BatchFilter extends CommonFilter {
  phases: BatchRecord['phase'][];
  status?: BatchStatus | undefined;
  fingerprint?: string;
}

export const markFields = [
  'id',
  'batchId',
  'status',
  'stage',
  'step',
  'recoveries',
  'waitingFor',
  'waitsAlone',
  'updatedAt',
] as const;

/** The little that scheduling needs to know of a session. */
export type SessionMark = Pick<SessionRecord, (typeof markFields)[number]>;

/** What a session's facets are made of, which a patch leaves as they are. */
type Faceted = 'query' | 'row' | 'fields' | 'fieldSpecs' | 'outcome' | 'corrections' | 'redo' | 'previous' | 'choice';

/** Only a stage completes a session, and it writes the whole record. */
export type SessionPatch = Partial<Omit<SessionRecord, 'id' | 'step' | 'status' | 'metadata' | Faceted>> & {
  status?: Exclude<SessionStatus, 'completed'>;
};

export interface SessionStore {
  /** False when an id is taken. */
  insert(sessions: SessionRecord[]): Promise<boolean>;
  get(id: string): Promise<SessionRecord | null>;
  /** Writes only if the stored session is still at `step`. */
  replace(session: SessionRecord, step: number): Promise<boolean>;
  /** Writes each head whose stored session is one step behind it, leaves the trails alone, and counts the writes. */
  replaceHeads(heads: SessionHead[]): Promise<number>;
  /** Changes each session that matches at the moment of its write, raises its step, and counts them. */
  patch(filter: SessionFilter & { ids: string[] }, patch: SessionPatch): Promise<number>;
  records(filter: SessionFilter, paging: Paging): Promise<SessionRecord[]>;
  heads(filter: SessionFilter, paging: Paging): Promise<SessionHead[]>;
  marks(filter: SessionFilter, paging: Paging): Promise<SessionMark[]>;
  /** The counts add up to the batch's total, even while rows are changing. */
  count(batch: BatchSize): Promise<StateCounts>;
  delete(ids: string[]): Promise<void>;
}

/** Some of a batch's rows, by their facets. */
export interface RowFilter {
  states?: State[] | undefined;
  /** A row has one tag of each list. */
  tags?: string[][];
  /** Each of its `searchWords` is in what the row asked or found. */
  text?: string | undefined;
}

export interface RowPaging {
  offset: number;
  limit: number;
  /** Rows without the key come last, and equal ones in input order. A key of null is the row's place. */
  sort?: { key: string | null; descending: boolean } | undefined;
}

export type BatchSize = Pick<BatchRecord, 'id' | 'total'>;

export interface RowIndex {
  /** The rows' ids. */
  choose(batch: BatchSize, filter: RowFilter, paging: RowPaging): Promise<string[]>;
  count(batch: BatchSize, filter: RowFilter): Promise<StateCounts>;
}

export interface BatchStore {
  /** False when the id is taken. */
  insert(batch: BatchRecord): Promise<boolean>;
  get(id: string): Promise<BatchRecord | null>;
  /** Writes only if the stored batch is still at `version`. */
  replace(batch: BatchRecord, version: number): Promise<boolean>;
  list(filter: BatchFilter, paging: Paging): Promise<BatchRecord[]>;
  delete(id: string): Promise<void>;
}

export interface CacheEntry {
  key: string;
  value: string;
  /** The batch or single session that fetched it. Deleting that work deletes the entry. */
  owner: string | null;
  storedAt: number;
  expiresAt: number;
}

export interface CacheStore {
  /** Those of the keys that are stored and have not expired. */
  get(keys: string[]): Promise<CacheEntry[]>;
  set(entries: CacheEntry[]): Promise<void>;
  deleteOwnedBy(owners: string[]): Promise<void>;
  clear(): Promise<number>;
}

/** Keys that the first comer holds for a time: leases, idempotency keys, the webhook secret. */
export interface ClaimStore {
  /** Takes the key if it is free, or renews it for its holder. Gives whoever holds it afterwards. */
  claim(key: string, holder: string, ms: number): Promise<string>;
  holder(key: string): Promise<string | null>;
  release(key: string, holder: string): Promise<void>;
}

/** A store that cannot be reached rejects with a `Failure` of code `store_unavailable`. */
export interface Store {
  sessions: SessionStore;
  rows: RowIndex;
  batches: BatchStore;
  cache: CacheStore;
  claims: ClaimStore;
  /** Runs deletions, again if a full disk stops them and room can be made, and gives their space back where it can. */
  freeing(deleteSome: () => Promise<unknown>): Promise<void>;
  /** Rejects unless the store answers and has a format that this program knows. */
  ping(): Promise<void>;
  close(): Promise<void>;
}

/** Walks a whole list a page at a time. It lets other work in between pages, since SQLite never does. */
export async function* pages<T extends { id: string }>(
  limit: number,
  list: (paging: Paging) => Promise<T[]>,
): AsyncGenerator<T[]> {
  for (let after: string | undefined; ; await setImmediate()) {
    const page = await list({ limit, after });
    if (page.length > 0) yield page;
    if (page.length < limit) return;
    after = page.at(-1)?.id;
  }
}

export function zeroCounts(): StateCounts {
  return { queued: 0, running: 0, answered: 0, partial: 0, not_found: 0, failed: 0, cancelled: 0 };
}

export function sumOf(counts: StateCounts, states: readonly State[] = everyState): number {
  return states.reduce((sum, state) => sum + counts[state], 0);
}
