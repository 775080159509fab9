import { z } from 'zod';
import { Batch } from './batch.ts';
import { Change } from './revisions.ts';
import { SearchResult, SessionBrief, Stage } from './session.ts';
import { Column, Row } from './table.ts';

export const ListedSession = SessionBrief.extend({ batchName: z.string().nullable() });
export type ListedSession = z.infer<typeof ListedSession>;

export const SessionList = z.object({ items: z.array(ListedSession), nextCursor: z.string().nullable() });
export type SessionList = z.infer<typeof SessionList>;

export const BatchList = z.object({ items: z.array(Batch), nextCursor: z.string().nullable() });
export type BatchList = z.infer<typeof BatchList>;

export const BatchRows = z.object({
  items: z.array(SessionBrief),
  total: z.int().describe('All the rows that match'),
  retryable: z.int().describe('The rows that `retry` would run, given the same choice'),
});
export type BatchRows = z.infer<typeof BatchRows>;

export const BatchChanges = z.object({
  items: z.array(Change).describe('In the order of rows, then of fields'),
  changedRows: z.int().describe('In the whole batch, so far'),
  nextOffset: z.int().nullable(),
});
export type BatchChanges = z.infer<typeof BatchChanges>;

const encoding = z.string().optional().describe('What a text file was read as, unless that is UTF-8');

export const StartedBatch = Batch.extend({ encoding });
export type StartedBatch = z.infer<typeof StartedBatch>;

/** What a batch request would do. Nothing is stored. */
export const BatchPreview = z.object({
  columns: z.array(Column),
  total: z.int(),
  encoding,
  sheet: z.string().optional().describe("The workbook's sheet that was read"),
  sheets: z.array(z.string()).optional().describe('Its sheets, without the hidden ones'),
  rows: z.array(Row).describe('The first rows'),
  questions: z
    .array(z.object({ query: z.string(), flag: z.string().nullable() }))
    .describe('Their questions; empty when there is a `problem`'),
  flagged: z.int().describe('Rows of the whole table that cannot be asked'),
  flaggedBy: z.record(z.string(), z.int()).optional().describe('The same by cause, such as `empty_cell` or `no_site`'),
  problem: z.string().nullable().describe('Why no questions can be made yet, such as an unknown placeholder'),
});
export type BatchPreview = z.infer<typeof BatchPreview>;

export const SearchOnlyResponse = z.object({
  results: z.array(SearchResult),
  provider: z.string(),
  passedOver: z.array(z.object({ provider: z.string(), code: z.string(), message: z.string() })),
});
export type SearchOnlyResponse = z.infer<typeof SearchOnlyResponse>;

export const ReadResponse = z.union([
  z.object({
    url: z.string(),
    title: z.string(),
    text: z.string().describe('The main text'),
    facts: z
      .array(z.object({ where: z.string(), text: z.string() }))
      .describe('What stands beside the main text, such as page data, a price box, a byline or contact details'),
    publishedAt: z.string().nullable().describe('ISO 8601: 2024-03-01, 2024-03 or 2024'),
  }),
  z.object({ url: z.string(), error: z.string(), code: z.string() }),
]);
export type ReadResponse = z.infer<typeof ReadResponse>;

export const PoolStatus = z.object({
  stage: Stage,
  workers: z.int().describe('Without the frozen ones'),
  frozen: z.int().describe('Workers that are connected, but have been silent for 10 s'),
  active: z.int(),
  pending: z.int().describe('Jobs that are waiting, prioritised or delayed'),
  oldestSeconds: z.number().describe('Age of the oldest job that is waiting or delayed'),
});
export type PoolStatus = z.infer<typeof PoolStatus>;

export const ProviderStatus = z.object({
  name: z.string(),
  available: z.boolean().nullable().describe('How its last search went. Null if there was none lately'),
  reason: z.string().nullable(),
  searchesPerHour: z.number().nullable().describe('Its rate limit. Null for a folder'),
});
export type ProviderStatus = z.infer<typeof ProviderStatus>;

export const ServiceStatus = z.object({
  version: z.string(),
  mode: z.enum(['embedded', 'cluster']),
  source: z.string(),
  keysRequired: z.boolean(),
  model: z.string().nullable().describe('Null when answers are quotes'),
  providers: z.array(ProviderStatus).describe('In order of preference'),
  pools: z.array(PoolStatus).nullable().describe('Null while the queues cannot be reached'),
  waiting: z.array(z.object({ waitingFor: z.string(), sessions: z.int() })),
  pausedBatches: z.array(Batch.pick({ id: true, name: true, pausedReason: true })).describe('The newest 20'),
  queuesUrl: z.string().nullable().describe('Bull Board, on a cluster'),
});
export type ServiceStatus = z.infer<typeof ServiceStatus>;

export const Check = z.object({
  name: z.string(),
  status: z.enum(['ok', 'warning', 'failed']),
  detail: z.string(),
  fix: z.string().nullable(),
});
export type Check = z.infer<typeof Check>;

export const Diagnosis = z.object({ checks: z.array(Check) });
export type Diagnosis = z.infer<typeof Diagnosis>;

export const Pruned = z.object({ sessions: z.int().describe('Single questions'), batches: z.int() });
export type Pruned = z.infer<typeof Pruned>;

export const CacheCleared = z.object({ entries: z.int() });
export type CacheCleared = z.infer<typeof CacheCleared>;

export const WebhookSecret = z.object({ secret: z.string() });
export type WebhookSecret = z.infer<typeof WebhookSecret>;

/** RFC 9457. */
export const Problem = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.string().optional().describe('Names the cause, where a program may want to tell it from others'),
  choices: z.array(z.string()).optional().describe("What may be chosen instead, such as a workbook's sheets"),
  errors: z
    .array(z.object({ property: z.string(), detail: z.string() }))
    .optional()
    .describe('Each property of the request that is at fault, and what is wrong with it'),
});
export type Problem = z.infer<typeof Problem>;
