import { z } from 'zod';
import { BatchStatus } from './batch.ts';
import { Confidence, FieldValue } from './fields.ts';
import { sinceDate } from './input/duration.ts';
import { webAddressOf } from './input/webAddress.ts';
import { limits } from './limits.ts';
import { Effort, SafeSearch, SessionStatus, State } from './session.ts';
import { AnyObject, Cells } from './table.ts';

function wholeNumber(min: number, max: number) {
  return z.int(`must be a whole number from ${min} to ${max}`).min(min).max(max);
}

const Question = z
  .string('must be a question, as text')
  .max(limits.questionChars, `is longer than ${limits.questionChars} characters: shorten it`)
  .regex(/\S/, 'is empty: type a question')
  .trim();

const Domains = z
  .array(
    z
      .string()
      .max(253)
      .regex(/^[^\s/:@?#]+$/, 'must be a host name, such as example.com'),
  )
  .max(limits.domains);

const searchOptions = {
  language: z
    .string()
    .regex(/^[a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8}){0,2}$/, 'must be a language code, such as en or pt-BR')
    .nullish()
    .describe("Language of the answer and the search. By default, the question's own"),
  safeSearch: z
    .union([SafeSearch, z.boolean()], 'must be off, moderate, strict, true or false')
    .optional()
    .describe('Default: moderate'),
  topK: wholeNumber(1, limits.topK).optional().describe('Results to take from each search'),
  includeDomains: Domains.optional().describe('Use only these sites and their subdomains'),
  excludeDomains: Domains.optional().describe('Never use these sites or their subdomains'),
  fresh: z.boolean().optional().describe('Skip the caches'),
};

export const OptionsRequest = z.strictObject({
  ...searchOptions,
  maxIterations: wholeNumber(1, limits.iterations).optional().describe('Default: 3'),
  urls: z
    .array(
      z
        .string()
        .max(8_000)
        .refine((text) => webAddressOf(text) !== null, 'must be a web address, such as https://example.com/about'),
    )
    .max(limits.urls, `may name ${limits.urls} pages at most`)
    .optional()
    .describe('Start from these pages, and the pages on their sites that they link to'),
  search: z.boolean().optional().describe('False uses only the given pages and their sites. Default: true'),
  since: z
    .string()
    .max(30)
    .refine((text) => sinceDate(text, new Date()) !== null, 'must be an age such as 30d, or a date such as 2024-03-01')
    .nullish()
    .describe('Leave out pages that are known to be older: an age such as 30d, or a date such as 2024-03-01'),
  effort: z
    .enum(Effort.options, 'must be low, normal or high')
    .optional()
    .describe('How much the model is given to read. `low` is one call. Default: normal'),
  report: z.boolean().optional().describe('Plan sub-questions and write a Markdown report'),
  fields: z
    .union([z.string().min(1), AnyObject], 'must be a list like founded:integer,ceo or a JSON Schema')
    .nullish()
    .describe('Typed values to find: `founded:integer,ceo,public:boolean`, or a flat JSON Schema'),
  metadata: AnyObject.nullish().describe('Your own data, returned as it was sent'),
  webhookUrl: z
    .url({ protocol: /^https?$/, error: 'must be an http or https URL' })
    .max(2_000)
    .nullish()
    .describe('Receives a signed POST when the work ends'),
});
export type OptionsRequest = z.input<typeof OptionsRequest>;

export const SessionRequest = OptionsRequest.extend({
  query: Question,
  parentId: z.string().max(100).nullish().describe('A completed session to follow up on'),
});
export type SessionRequest = z.input<typeof SessionRequest>;

export const ListRequest = OptionsRequest.omit({ urls: true, search: true, report: true }).extend({
  description: Question.describe('What the things are, such as `coworking spaces in Milwaukee`'),
  limit: wholeNumber(1, limits.listItems).optional().describe('How many to find. Default: 25'),
  maxIterations: wholeNumber(1, limits.iterations).optional().describe('Most searches for the list. Default: 5'),
});
export type ListRequest = z.input<typeof ListRequest>;

export const BatchOptionsRequest = OptionsRequest.extend({
  name: z.string().max(255).optional(),
  template: z.string().max(limits.questionChars).optional().describe('Such as `Who founded {company}?`'),
  subject: z.string().optional().describe("The column that names a row's subject. Default: the first placeholder"),
  siteColumn: z.string().optional().describe("The column that holds each row's own site, as a URL or a bare domain"),
  limit: wholeNumber(1, limits.rows).optional().describe('Research only the first rows'),
  resume: z
    .boolean()
    .optional()
    .describe('If an unfinished batch has the same rows and options, carry on with that one'),
});
export type BatchOptionsRequest = z.input<typeof BatchOptionsRequest>;

const tooManyRows = `has more than ${limits.rows} rows: split it into several batches`;

export const BatchRequest = BatchOptionsRequest.extend({
  queries: z.array(Question).min(1, 'is empty').max(limits.rows, tooManyRows).optional(),
  rows: z.array(Cells).min(1, 'is empty').max(limits.rows, tooManyRows).optional(),
});
export type BatchRequest = z.input<typeof BatchRequest>;

/** What goes with an uploaded file, as form fields or in the query string. */
export const UploadRequest = BatchOptionsRequest.extend({
  filename: z.string().max(255).optional().describe("Its ending gives the format. Default: the upload's own name"),
  sheet: z.string().optional().describe('The sheet of a workbook, by name or number'),
  encoding: z.string().optional().describe('The encoding of a text file, such as windows-1252'),
});
export type UploadRequest = z.input<typeof UploadRequest>;

export const ResumeBatchRequest = z.strictObject({
  changeModel: z
    .boolean()
    .optional()
    .describe('Go on with the model that is in use now, or in quotes if there is none'),
});
export type ResumeBatchRequest = z.input<typeof ResumeBatchRequest>;

function oneOrMore<Option extends z.ZodEnum>(option: Option) {
  const message = `must be one or more of ${option.options.join(', ')}`;
  return z.union([option, z.array(option).min(1, message).max(20)], message);
}

export const CellKind = z.enum(
  ['blank', 'candidate', 'corrected', 'doubtful'],
  'must be blank, candidate, corrected or doubtful',
);
export type CellKind = z.infer<typeof CellKind>;

/** Some of a batch's rows: those that meet every condition. */
export const RowChoice = z.strictObject({
  state: oneOrMore(State).optional().describe('The status, or for a completed row its outcome'),
  field: z.string().max(limits.schemaChars).optional().describe('The field that is looked at. Default: any'),
  confidence: oneOrMore(Confidence).optional().describe('A value has this confidence'),
  cell: CellKind.optional().describe(
    'A cell is like this. `doubtful` is low confidence, a candidate or conflicting sources, and not corrected',
  ),
  changed: z.literal(true, 'must be true, or left out').optional().describe('It differs from the previous batch'),
  q: z.string().max(200).optional().describe('Words of its question, cells, values or answer, in any order'),
});
export type RowChoice = z.input<typeof RowChoice>;

export const RowNumber = wholeNumber(1, limits.rows);

/** Without a choice, the rows that failed or were cancelled, or whose redo was. */
export const RetryBatchRequest = RowChoice.extend({
  rows: z.array(RowNumber).min(1, 'is empty').max(limits.rows).optional().describe('Row numbers, counting from 1'),
  include: z
    .array(z.enum(['partial', 'not_found']))
    .optional()
    .describe('Also research these rows again, from the start and without the caches'),
});
export type RetryBatchRequest = z.input<typeof RetryBatchRequest>;

export const AddFieldsRequest = z.strictObject({
  fields: OptionsRequest.shape.fields
    .unwrap()
    .unwrap()
    .describe('As for a new batch: `employees:integer,ceo`, or a flat JSON Schema'),
  resume: z.boolean().optional().describe('If these very fields are still being added, carry on with them'),
});
export type AddFieldsRequest = z.input<typeof AddFieldsRequest>;

export const CorrectionRequest = z.strictObject({
  value: z
    .union(FieldValue.shape.value.unwrap().options, 'must be text, a number, true, false, a list of these, or null')
    .nullish()
    .describe("Text is read as the field's type, and a list's items are parted by semicolons. Null blanks the cell"),
  acceptCandidate: z.boolean().optional().describe("In place of a value: the cell's candidate, with its citations"),
});
export type CorrectionRequest = z.input<typeof CorrectionRequest>;

export const RerunRequest = z.strictObject({
  name: BatchOptionsRequest.shape.name.describe("Default: the previous batch's"),
  webhookUrl: OptionsRequest.shape.webhookUrl.describe("Default: the previous batch's. Null sends none"),
  resume: z.boolean().optional().describe('If a rerun of this batch is unfinished, carry on with that one'),
});
export type RerunRequest = z.input<typeof RerunRequest>;

export const ChangesQuery = z.strictObject({
  offset: wholeNumber(0, limits.rows).optional().describe('Changed rows to skip'),
  limit: wholeNumber(1, 500).optional().describe('Changed rows to give. Default: 100'),
});
export type ChangesQuery = z.input<typeof ChangesQuery>;

export const DiffQuery = z.strictObject({ format: z.literal('jsonl', 'must be jsonl').optional() });

const paging = {
  cursor: z.string().max(100).optional().describe('The `nextCursor` of the page before'),
  limit: wholeNumber(1, 200).optional().describe('Default: 50'),
  q: z
    .string()
    .max(200)
    .optional()
    .describe("Words of the question, a row's cells or the name, in any order, case or accents"),
};

export const ListSessionsQuery = z.strictObject({
  ...paging,
  status: SessionStatus.optional(),
  batchId: z.string().max(100).optional().describe('A batch, or `none` for single questions'),
  parentId: z.string().max(100).optional().describe('The follow-ups of this session'),
});
export type ListSessionsQuery = z.input<typeof ListSessionsQuery>;

export const ListBatchesQuery = z.strictObject({ ...paging, status: BatchStatus.optional() });
export type ListBatchesQuery = z.input<typeof ListBatchesQuery>;

export const SessionQuery = z.strictObject({
  wait: z
    .number('must be a number of seconds')
    .min(0)
    .optional()
    .describe('Hold until the session ends, for 300 at most'),
});

export const RowsQuery = RowChoice.extend({
  offset: wholeNumber(0, limits.rows).optional(),
  limit: wholeNumber(1, 500).optional().describe('Default: 100'),
  sort: z
    .enum(['row', 'question', 'outcome', 'confidence', 'value'], 'must be row, question, outcome, confidence or value')
    .optional()
    .describe("Default: row. `confidence` is the field's, or else the row's lowest. Blanks come last in either order"),
  sortField: z.string().max(limits.schemaChars).optional().describe('The field to sort by. Default: `field`'),
  order: z.enum(['asc', 'desc'], 'must be asc or desc').optional().describe('Default: asc'),
});
export type RowsQuery = z.input<typeof RowsQuery>;

export const ExportFormat = z.enum(['jsonl', 'csv', 'xlsx']);
export type ExportFormat = z.infer<typeof ExportFormat>;

export const ResultsQuery = z.strictObject({
  format: ExportFormat.optional().describe('Default: jsonl'),
  valuesOnly: z.boolean().optional().describe('Leave the evidence columns out of a CSV file or a workbook'),
});

export const SignInRequest = z.strictObject({ key: z.string().max(1_000) });

export const SearchOnlyRequest = z.strictObject({ query: Question, ...searchOptions });
export type SearchOnlyRequest = z.input<typeof SearchOnlyRequest>;

export const ReadRequest = z.strictObject({ url: z.string().max(8_000), fresh: searchOptions.fresh });
export type ReadRequest = z.input<typeof ReadRequest>;

export const PruneRequest = z.strictObject({
  olderThan: z
    .string()
    .regex(
      /^\d{1,9}(\.\d{1,3})? ?(ms|[smhdwy]|(second|minute|hour|day|week|year)s?)$/,
      'must be a number with its unit, such as 30d or 12h',
    )
    .describe('An age such as 30d or 12h. Only ended work is deleted'),
});
export type PruneRequest = z.input<typeof PruneRequest>;
