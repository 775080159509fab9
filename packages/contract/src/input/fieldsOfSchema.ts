import { Refusal } from '../failure.ts';
import { FieldSpec } from '../fields.ts';
import { quoted } from './names.ts';

type Schema = Record<string, unknown>;

/** Far more than a flat field needs, so only references that loop or multiply reach it. */
const MAX_STEPS = 2_000;

const FORMATS = new Map<unknown, FieldSpec['type']>([
  ['date', 'date'],
  ['date-time', 'date'],
  ['uri', 'url'],
  ['url', 'url'],
  ['email', 'email'],
  ['phone', 'phone'],
]);

/** The fields of a flat JSON Schema, written by hand or by a library such as pydantic or zod. */
export function fieldsOfSchema(root: Schema): FieldSpec[] {
  const [top] = alternativesOf(root, root, 'The schema');
  if (!isSchema(top?.properties)) {
    const example = '{"type": "object", "properties": {"founded": {"type": "integer"}}}';
    throw new Refusal('invalid', `The schema of fields has no "properties". Write it like ${example}.`);
  }
  return Object.entries(top.properties).map(([name, schema]) => fieldOf(name, schema, root));
}

function fieldOf(name: string, schema: unknown, root: Schema): FieldSpec {
  const what = `The field ${quoted(name)}`;
  const outer = alternativesOf(schema, root, what);
  const list = outer.some(({ type }) => type === 'array');
  const values = outer.flatMap((one) => (one.type === 'array' ? alternativesOf(one.items ?? {}, root, what) : [one]));
  const description = [...outer, ...values].map((one) => one.description).find((text) => typeof text === 'string');
  const unit = [...outer, ...values].map((one) => one['x-unit']).find((text) => typeof text === 'string');
  const choices = choicesOf(values);
  return {
    name,
    type: commonType(values.flatMap((value) => typesOf(value, what))),
    list,
    ...(unit && { unit }),
    ...(description && { description }),
    ...(choices.length > 0 && { enum: choices }),
  };
}

/** Unfolds references and unions into the plain schemas that a value may fit. Null is left out: any field may be blank. */
function alternativesOf(start: unknown, root: Schema, what: string): Schema[] {
  const plain: Schema[] = [];
  const pending = [start];
  // The loop also visits what it appends.
  for (const schema of pending) {
    if (!isSchema(schema)) throw new Refusal('invalid', `${what} needs a schema, such as {"type": "string"}.`);
    if (pending.length > MAX_STEPS) throw new Refusal('invalid', `${what} refers to itself: give it a plain type.`);
    const { $ref, allOf, anyOf, oneOf, ...own } = schema;
    const union = anyOf ?? oneOf ?? allOf;
    const merged = (inner: unknown) => (isSchema(inner) ? { ...inner, ...own } : inner);
    if (typeof $ref === 'string') pending.push(merged(referredTo($ref, root, what)));
    else if (Array.isArray(union)) pending.push(...union.map(merged));
    else if (Array.isArray(own.type)) pending.push(...own.type.map((type) => ({ ...own, type })));
    else if (own.type !== 'null' && own.const !== null) plain.push(own);
  }
  return plain;
}

function referredTo(ref: string, root: Schema, what: string): Schema {
  const [start, ...path] = ref.split('/').map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  let target: unknown = start === '#' ? root : undefined;
  for (const key of path) target = isSchema(target) && Object.hasOwn(target, key) ? target[key] : undefined;
  if (isSchema(target)) return target;
  throw new Refusal('invalid', `${what} refers to ${quoted(ref)}, which is not in the schema: put it under "$defs".`);
}

function typesOf(schema: Schema, what: string): FieldSpec['type'][] {
  if (schema.type === 'object' || schema.type === 'array' || schema.properties) {
    const fix = 'A field is one value or a list of values: give each part a field of its own.';
    throw new Refusal('invalid', `${what} is nested. ${fix}`);
  }
  const formatted = FORMATS.get(schema.format);
  if (formatted) return [formatted];
  if (schema.type === undefined) return allowedValues(schema).map(typeOfValue);
  const known = FieldSpec.shape.type.safeParse(schema.type);
  if (known.success) return [known.data];
  const fix = 'Use string, integer, number, boolean or array.';
  throw new Refusal('invalid', `${what} has the unknown type ${JSON.stringify(schema.type)}. ${fix}`);
}

function typeOfValue(value: unknown): FieldSpec['type'] {
  if (typeof value === 'number') return Number.isInteger(value) ? 'integer' : 'number';
  return typeof value === 'boolean' ? 'boolean' : 'string';
}

function commonType(types: FieldSpec['type'][]): FieldSpec['type'] {
  const [first = 'string'] = types;
  if (types.every((type) => type === first)) return first;
  return types.every((type) => type === 'integer' || type === 'number') ? 'number' : 'string';
}

/** Empty when any alternative leaves the value free. */
function choicesOf(alternatives: Schema[]): (string | number)[] {
  const allowed = alternatives.map(allowedValues);
  if (allowed.some((values) => values.length === 0)) return [];
  return [...new Set(allowed.flat().filter((value) => typeof value === 'string' || typeof value === 'number'))];
}

function allowedValues(schema: Schema): unknown[] {
  const values: unknown[] = Array.isArray(schema.enum) ? schema.enum : [schema.const];
  return values.filter((value) => value !== null && value !== undefined);
}

function isSchema(value: unknown): value is Schema {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
