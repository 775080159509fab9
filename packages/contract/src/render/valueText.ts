import type { FieldValue } from '../fields.ts';
import type { ResearchOptions } from '../session.ts';

export type Value = NonNullable<FieldValue['value']>;

/** Not a comma, which an item such as "Paris, Texas" may hold. */
export const LIST_SEPARATOR = '; ';

/** A field's value as a person would write it. */
export function valueText(value: Value, unit?: string): string {
  if (Array.isArray(value)) return value.map((item) => valueText(item, unit)).join(LIST_SEPARATOR);
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return unit && typeof value === 'number' ? `${value} ${unit}` : String(value);
}

export function unitOf({ fieldSpecs }: Pick<ResearchOptions, 'fieldSpecs'>, field: string): string | undefined {
  return fieldSpecs?.find(({ name }) => name === field)?.unit;
}
