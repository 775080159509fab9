import { z } from 'zod';
import { FieldSpec, FieldValue } from './fields.ts';
import { List } from './list.ts';
import { Redo, Revision } from './revisions.ts';
import { Row } from './table.ts';

export const stages = ['search', 'scrape', 'llm'] as const;
export const Stage = z.enum(stages);
export type Stage = z.infer<typeof Stage>;

export const SessionStatus = z.enum(['queued', 'running', 'completed', 'failed', 'cancelled']);
export type SessionStatus = z.infer<typeof SessionStatus>;

export const Outcome = z.enum(['answered', 'partial', 'not_found']);
export type Outcome = z.infer<typeof Outcome>;

/** The status, with `completed` told apart by outcome. Rows are counted and filtered by it. */
export const states = ['queued', 'running', 'answered', 'partial', 'not_found', 'failed', 'cancelled'] as const;
export const State = z.enum(states);
export type State = z.infer<typeof State>;

export const SafeSearch = z.enum(['off', 'moderate', 'strict']);
export type SafeSearch = z.infer<typeof SafeSearch>;

export const Effort = z.enum(['low', 'normal', 'high']);
export type Effort = z.infer<typeof Effort>;

export const SearchResult = z.object({
  title: z.string(),
  url: z.string(),
  snippet: z.string(),
  source: z.string().describe('The provider that returned it'),
  date: z.string().nullable(),
  retrievedAt: z.string(),
});
export type SearchResult = z.infer<typeof SearchResult>;

export const Citation = z.object({
  index: z.int().positive(),
  sourceUrl: z.string(),
  sourceTitle: z.string(),
  excerpt: z.string().describe('Copied from the page by code, never written by the model'),
  section: z
    .string()
    .nullish()
    .describe('The heading or table header above it, or where on the page it stood, such as `footer`'),
  pageNumber: z.int().positive().nullable(),
  line: z.int().positive().nullish().describe('Its first line, in a file that has lines'),
  publishedAt: z.string().nullish().describe("The page's own date, where it gives one"),
  retrievedAt: z.string(),
});
export type Citation = z.infer<typeof Citation>;

/** A person's value for a field. It lies over the researched one, whichever revision that is of. */
export const Correction = z.object({
  field: z.string(),
  value: FieldValue.shape.value,
  researched: FieldValue.shape.value.describe('What removing the correction brings back'),
  citations: z.array(Citation).describe('Those of the candidate or researched value that it accepts'),
  correctedAt: z.string(),
});
export type Correction = z.infer<typeof Correction>;

export const ShownPassage = z.object({ number: z.int(), url: z.string(), title: z.string(), text: z.string() });
export type ShownPassage = z.infer<typeof ShownPassage>;

export const Iteration = z.object({
  iterationNumber: z.int().positive(),
  queries: z.array(z.string()),
  searchResults: z.array(SearchResult),
  pagesRead: z.array(z.object({ url: z.string(), title: z.string() })),
  passages: z.array(ShownPassage).describe('What the model was given'),
  llmAnalysis: z.string().nullable(),
  citationsUsed: z.array(z.int()),
  refinedQuery: z.string().nullable(),
});
export type Iteration = z.infer<typeof Iteration>;

export const SessionError = z.object({
  stage: z.enum([...stages, 'input', 'webhook']),
  code: z.string(),
  message: z.string(),
  url: z.string().optional(),
});
export type SessionError = z.infer<typeof SessionError>;

export const Usage = z.object({
  modelCalls: z.int(),
  promptTokens: z.int(),
  outputTokens: z.int(),
  searches: z.int(),
  pages: z.int(),
});
export type Usage = z.infer<typeof Usage>;

/** How to research, with every default filled in. A batch's rows all share the batch's. */
export const ResearchOptions = z.object({
  maxIterations: z.int(),
  language: z.string().nullable(),
  safeSearch: SafeSearch,
  topK: z.int(),
  includeDomains: z.array(z.string()),
  excludeDomains: z.array(z.string()),
  urls: z.array(z.string()).describe("The pages that research starts from. A row's own site is the first"),
  search: z.boolean(),
  since: z.string().nullable(),
  effort: Effort,
  report: z.boolean(),
  fieldSpecs: z.array(FieldSpec).nullable(),
  fresh: z.boolean(),
  metadata: z.record(z.string(), z.unknown()),
});
export type ResearchOptions = z.infer<typeof ResearchOptions>;

/** A session as the API shows it. */
export const Session = z.object({
  id: z.string(),
  query: z.string(),
  ...ResearchOptions.shape,
  source: z.string().describe('`web`, or the file: URL of the folder that is researched'),
  model: z.string().nullable().describe('The model that the work was begun with'),
  parentId: z.string().nullable(),
  batchId: z.string().nullable(),
  row: Row.nullable(),
  subject: z.string().nullable().describe('What a templated row is about; a page must name it to count'),
  status: SessionStatus,
  stage: Stage.describe('The stage that runs next, or the last one that ran'),
  step: z.int().describe('Rises with every stored change'),
  waitingFor: z.string().nullable().describe('The outage that holds it up'),
  outcome: Outcome.nullable(),
  answerMode: z
    .enum(['model', 'quotes', 'declared'])
    .nullable()
    .describe('`declared`: every field was filled from what pages declare, with no model call'),
  shortAnswer: z.string().nullable().describe('The answer alone, where it is short'),
  finalAnswer: z.string().nullable(),
  fields: z.record(z.string(), FieldValue).nullable(),
  list: List.nullable().describe('What a session that finds a list has found'),
  citations: z.array(Citation),
  revision: Revision.nullable().describe('Where the result comes from. Null until there is one'),
  redo: Redo.nullable().describe('A redo that is under way, or that failed. Either way the earlier result is shown'),
  corrections: z.array(Correction).describe('They are already applied to the fields and the answer'),
  iterations: z.array(Iteration),
  totalSources: z.int(),
  searchFallbacks: z.array(z.string()).describe('Providers that answered because a preferred one could not'),
  errors: z.array(SessionError).describe('Oldest first. The last one is why a failed session failed'),
  usage: Usage,
  createdAt: z.string(),
  updatedAt: z.string(),
  completedAt: z.string().nullable(),
});
export type Session = z.infer<typeof Session>;

/** A session without its iterations, as lists and tables show it. */
export const SessionBrief = Session.omit({ iterations: true });
export type SessionBrief = z.infer<typeof SessionBrief>;
