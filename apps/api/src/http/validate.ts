import { Refusal } from '@footnote/contract';
import { parseJson } from '@footnote/contract/input';
import { z } from 'zod';

const MOST_PROBLEMS = 5;

function describe(issue: z.core.$ZodIssue, schema: z.ZodObject): string {
  if (issue.code === 'unrecognized_keys') {
    const unknown = issue.keys.slice(0, MOST_PROBLEMS).map((key) => JSON.stringify(key.slice(0, 50)));
    return `Unknown option ${unknown.join(', ')}. The options are: ${Object.keys(schema.shape).join(', ') || 'none'}.`;
  }
  if (issue.path.length === 0) return 'The body must be a JSON object.';
  // Our own messages continue the sentence; zod's are sentences of their own.
  return `${z.core.toDotPath(issue.path)}${/^[a-z]/.test(issue.message) ? '' : ':'} ${issue.message}.`;
}

export function validate<Schema extends z.ZodObject>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const issues = result.error.issues.slice(0, MOST_PROBLEMS);
  const problems = new Set(issues.map((issue) => describe(issue, schema)));
  const errors = issues.flatMap(({ path: [property], message }) =>
    property === undefined ? [] : { property: String(property), detail: message },
  );
  throw new Refusal('invalid', [...problems].join(' '), errors.length > 0 ? { errors } : {});
}

function parsedJson(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** A query string or a form holds only text. A value is read as that text, else as JSON, else as a list of words. */
export function typedValues(schema: z.ZodObject, texts: object): Record<string, unknown> {
  const entries = Object.entries(texts).map(([name, text]: [string, unknown]) => {
    const kind: z.ZodType | undefined = Object.hasOwn(schema.shape, name) ? schema.shape[name] : undefined;
    if (typeof text !== 'string' || !kind) return [name, text];
    const readings = [text, parsedJson(text) ?? text, text.split(',').map((word) => word.trim())];
    return [name, readings.find((reading) => kind.safeParse(reading).success) ?? text];
  });
  return Object.fromEntries(entries);
}
