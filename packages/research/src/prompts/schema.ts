import type { FieldSpec } from '@footnote/contract';
import { shapes } from '../work.ts';

type Schema = Record<string, unknown>;

const LIST_VALUES = 20;
const NOTHING_REPLACED = 'none';

export function object(properties: Record<string, Schema>): Schema {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

// Without bounds, a small model may go on until its output is cut off.
const text = (maxLength: number): Schema => ({ type: 'string', maxLength });
const list = (items: Schema, maxItems: number): Schema => ({ type: 'array', items, maxItems });

/** Left free, a small model cites passage -1. */
function passageNumbers(shown: number[], most: number): Schema {
  const range = shown.length > 0 && { minimum: Math.min(...shown), maximum: Math.max(...shown) };
  return list({ type: 'integer', ...range }, most);
}

/** The answer comes first: a model that starts with a statement copies the nearest sentence. */
export const answerProperties = { answer: text(160), shape: { type: 'string', enum: shapes } };

export function findingsProperty(shown: number[], most: number, replaceable: string[] = []): Record<string, Schema> {
  return {
    findings: list(object({ statement: text(1_000), passages: { ...passageNumbers(shown, 4), minItems: 1 } }), most),
    ...(replaceable.length > 0 && { replaces: { type: 'string', enum: [NOTHING_REPLACED, ...replaceable] } }),
  };
}

/**
 * A value that is not there is null: offered an empty list, a small model leaves every field empty. A field that is no
 * list may have two values, for sources that conflict.
 */
export function fieldsProperty(shown: number[], specs: FieldSpec[], listValues = LIST_VALUES): Record<string, Schema> {
  const valuesOf = (spec: FieldSpec) => {
    const known = {
      type: /^(?:integer|number|boolean)$/.test(spec.type) ? spec.type : 'string',
      ...(spec.enum && { enum: spec.enum }),
    };
    const item = object({ value: { anyOf: [known, { type: 'null' }] }, passages: passageNumbers(shown, 2) });
    return { ...list(item, spec.list ? listValues : 2), minItems: 1 };
  };
  return { fields: object(Object.fromEntries(specs.map((spec) => [spec.name, valuesOf(spec)]))) };
}

export function nextStepProperties(queries: number): Record<string, Schema> {
  return { complete: { type: 'boolean' }, nextQueries: list(text(200), queries) };
}
