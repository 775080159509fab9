import { z } from 'zod';
import { Outcome, ResearchOptions, SessionStatus, Usage } from './session.ts';
import { Column } from './table.ts';

export const BatchStatus = z.enum(['running', 'paused', 'completed', 'cancelled']);
export type BatchStatus = z.infer<typeof BatchStatus>;

/** A batch as the API shows it. */
export const Batch = z.object({
  id: z.string(),
  name: z.string().describe("The file's name, or else the first question"),
  status: BatchStatus,
  pausedReason: z.string().nullable(),
  total: z.int(),
  counts: z.record(SessionStatus, z.int()),
  outcomes: z.record(Outcome, z.int()).describe('The completed rows'),
  waitingFor: z.string().nullable().describe('The outage that holds up its running rows'),
  columns: z.array(Column),
  template: z.string().nullable(),
  siteColumn: z.string().nullable().describe("The column that holds each row's own site"),
  options: ResearchOptions,
  source: z.string(),
  model: z.string().nullable().describe('The model that the batch was begun with'),
  previousId: z.string().nullable().describe('The batch that it is a rerun of, which may have been deleted since'),
  failedRedos: z.int().describe('Once it has ended: the completed rows that a failed redo left as they were'),
  retrying: z.boolean().describe('It is paused, but for the rows that a retry chose'),
  createdAt: z.string(),
  completedAt: z.string().nullable(),
});
export type Batch = z.infer<typeof Batch>;

export const BatchSummary = z.object({
  batch: Batch,
  fields: z.array(z.object({ name: z.string(), filled: z.int() })).describe('Rows with a value, by field'),
  failures: z.array(z.object({ code: z.string(), example: z.string(), rows: z.int() })),
  searchFallbacks: z.array(z.object({ provider: z.string(), rows: z.int() })),
  quotedRows: z.int().describe('Rows answered with quotes, without a model'),
  usage: Usage,
  seconds: z.number(),
});
export type BatchSummary = z.infer<typeof BatchSummary>;
