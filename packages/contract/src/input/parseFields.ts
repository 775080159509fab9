import { messageOf, Refusal } from '../failure.ts';
import type { FieldSpec } from '../fields.ts';
import { limits } from '../limits.ts';
import { fieldsOfSchema } from './fieldsOfSchema.ts';
import { checkJsonSize } from './json.ts';
import { foldName, quoted } from './names.ts';

const EXAMPLE = 'founded:integer,ceo,public:boolean';

const TYPE_NAMES = new Map<string, FieldSpec['type']>([
  ['string', 'string'],
  ['str', 'string'],
  ['text', 'string'],
  ['integer', 'integer'],
  ['int', 'integer'],
  ['number', 'number'],
  ['float', 'number'],
  ['boolean', 'boolean'],
  ['bool', 'boolean'],
  ['date', 'date'],
  ['url', 'url'],
  ['email', 'email'],
  ['phone', 'phone'],
]);

/** Reads the short form (`founded:integer,ceo`) or a flat JSON Schema, as an object or as its text. */
export function parseFields(spec: string | Record<string, unknown>): FieldSpec[] {
  const given = typeof spec === 'string' && spec.trimStart().startsWith('{') ? parseSchemaText(spec) : spec;
  checkJsonSize(given, limits.schemaChars, 'The list or schema of fields');
  const fields = typeof given === 'string' ? fieldsOfList(given) : fieldsOfSchema(given);
  checkNames(fields.map((field) => field.name));
  for (const field of fields) checkUnit(field);
  return fields;
}

function parseSchemaText(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text.trim());
  } catch (error) {
    throw new Refusal('invalid', `The schema of fields is not valid JSON: ${messageOf(error)}`);
  }
}

function fieldsOfList(list: string): FieldSpec[] {
  const entries = list.split(/[,\n]/).filter((entry) => entry.trim() !== '');
  return entries.map((entry) => {
    const [name = '', ...rest] = entry.split(':');
    return fieldOf(name.trim(), rest.join(':').trim());
  });
}

function fieldOf(name: string, typeText: string): FieldSpec {
  if (['list', 'array'].includes(typeText.toLowerCase())) return { name, type: 'string', list: true };
  const list = typeText.endsWith('[]');
  const itemText = (list ? typeText.slice(0, -2).trim() : typeText) || 'string';
  const choices = new Set(itemText.split('|').map((choice) => choice.trim()));
  choices.delete('');
  if (choices.size > 1) return { name, type: 'string', list, enum: [...choices] };

  const [, typeName = itemText, unit] = /^(\w+) ?\(([^()]+)\)$/.exec(itemText) ?? [];
  const type = TYPE_NAMES.get(typeName.toLowerCase());
  if (type) return { name, type, list, ...(unit && { unit: unit.trim() }) };
  const fix =
    'Use string, integer, number, number(kg), boolean, date, url, email, phone, a list such as string[], or choices such as yes|no|maybe.';
  throw new Refusal('invalid', `The field ${quoted(name)} has the unknown type ${quoted(typeText)}. ${fix}`);
}

function checkNames(names: string[]): void {
  if (names.length === 0) throw new Refusal('invalid', `No fields are named. List them like ${EXAMPLE}.`);
  if (names.length > limits.fields) {
    const sizes = `${names.length} fields, and the limit is ${limits.fields}`;
    throw new Refusal('too_large', `There are ${sizes}: split them over several runs.`);
  }
  const seen = new Set<string>();
  for (const name of names) {
    const folded = foldName(name);
    if (folded === '') throw new Refusal('invalid', `A field has no name. List them like ${EXAMPLE}.`);
    // Values are keyed by field name in the model's reply, and JSON validators drop this one key.
    if (name === '__proto__') throw new Refusal('invalid', 'A field cannot be named "__proto__": rename it.');
    if (seen.has(folded)) throw new Refusal('invalid', `The field ${quoted(name)} is named twice: remove one.`);
    seen.add(folded);
  }
}

function checkUnit({ name, type, unit }: FieldSpec): void {
  if (unit === undefined) return;
  if (type !== 'number' && type !== 'integer') {
    throw new Refusal('invalid', `The field ${quoted(name)} has a unit, so its type must be number or integer.`);
  }
  if (!/^\S.{0,29}$/.test(unit)) {
    throw new Refusal('invalid', `The field ${quoted(name)} needs a short unit, such as kg, cm or USD.`);
  }
}
