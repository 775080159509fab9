import { z } from 'zod';

/** One typed value that the user asks for in each answer. */
export const FieldSpec = z.object({
  name: z.string(),
  /** A `date` is ISO 8601 text: 1998, 1998-09 or 1998-09-04. */
  type: z.enum(['string', 'integer', 'number', 'boolean', 'date', 'url', 'email', 'phone']),
  /** What a number is converted to, such as `kg`. */
  unit: z.string().optional(),
  /** The value is a list of `type`. */
  list: z.boolean(),
  description: z.string().optional(),
  enum: z.array(z.union([z.string(), z.number()])).optional(),
});
export type FieldSpec = z.infer<typeof FieldSpec>;

export const BlankReason = z.enum([
  'not_found',
  'refused',
  'subject_not_named',
  'sources_conflict',
  'search_blocked',
  'pages_unreadable',
  'no_model',
]);
export type BlankReason = z.infer<typeof BlankReason>;

const Scalar = z.union([z.string(), z.number(), z.boolean()]);

const Value = z.union([Scalar, z.array(Scalar)]);

export const Confidence = z.enum(['high', 'medium', 'low']);
export type Confidence = z.infer<typeof Confidence>;

export const FieldValue = z.object({
  value: Value.nullable(),
  citations: z.array(z.int()),
  confidence: Confidence.nullish().describe('From how the value is stated, its check, and the sites that agree'),
  candidate: z
    .object({ value: Value, citations: z.array(z.int()) })
    .nullish()
    .describe('Beside a blank: a value that the check refused'),
  rivals: z.array(Scalar).optional().describe('Where sources conflict: the values that they give'),
  corrected: z.boolean().optional().describe("The value is a person's, in place of the researched one"),
  reason: BlankReason.optional().describe('Why the value is null'),
});
export type FieldValue = z.infer<typeof FieldValue>;

/** What a field is called and means, as words to search with. */
export function fieldWords({ name, description }: FieldSpec): string {
  return `${name.replace(/(?<=\p{Ll})(?=\p{Lu})|[_-]/gu, ' ')} ${description ?? ''}`.trim();
}
