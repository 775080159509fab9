import { z } from 'zod';
import { FieldValue } from './fields.ts';

export const Revision = z.object({
  number: z.int().positive().describe('1 for the first result, and one more for each redo that replaced it'),
  model: z.string().nullable(),
  completedAt: z.string(),
});
export type Revision = z.infer<typeof Revision>;

export const Redo = z.object({
  kind: z.enum(['retry', 'fields', 'rerun']).describe('`fields` researches only the added columns'),
  askedAt: z.string(),
  failure: z.string().nullable().describe('Why it ended without replacing all of the result. Null while under way'),
});
export type Redo = z.infer<typeof Redo>;

const quote = z.string().nullable().describe('Its quotes, one a line');
const source = z.string().nullable().describe('The address of its first quote');

/** A cell of a rerun that differs from the previous batch's. */
export const Change = z.object({
  row: z.int().positive().describe('Counts from 1'),
  field: z.string().describe('`answer` for the answer, in a batch that began without fields'),
  before: FieldValue.shape.value,
  after: FieldValue.shape.value,
  query: z.string(),
  beforeQuote: quote,
  beforeSource: source,
  afterQuote: quote,
  afterSource: source,
});
export type Change = z.infer<typeof Change>;
