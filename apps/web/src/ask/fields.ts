import type { FieldSpec } from '@footnote/client';
import { limits } from '@footnote/contract';

export interface FieldDraft extends Pick<FieldSpec, 'name' | 'type' | 'list' | 'enum'> {
  /** Keeps a row of the editor in place while others are removed. */
  key: number;
  description: string;
  unit: string;
}

export const blankField: FieldSpec = { name: '', type: 'string', list: false };

const FORMATS: Partial<Record<FieldSpec['type'], string>> = {
  date: 'date',
  url: 'uri',
  email: 'email',
  phone: 'phone',
};

export const hasUnit = ({ type }: FieldDraft) => type === 'number' || type === 'integer';

const nameOf = ({ name }: { name: string }) => name.trim().toLowerCase();

/** Adds those of `specs` whose names are not taken. */
export function withFields(drafts: FieldDraft[], specs: FieldSpec[]): FieldDraft[] {
  const taken = new Set(drafts.map(nameOf).filter(Boolean));
  const firstKey = (drafts.at(-1)?.key ?? 0) + 1;
  const added = specs
    .filter((spec) => !taken.has(nameOf(spec)))
    .map((spec, index) => ({ description: '', unit: '', ...spec, key: firstKey + index }));
  return [...drafts, ...added].slice(0, limits.fields);
}

/** The fields as a JSON Schema, or undefined if there are none. Throws what the user must mend. */
export function fieldsSchema(drafts: FieldDraft[]) {
  const properties = new Map<string, object>();
  for (const draft of drafts) {
    const name = draft.name.trim();
    const description = draft.description.trim() || undefined;
    if (!name && description) throw new Error(`The field described as “${description}” needs a name.`);
    if (!name) continue;
    if (properties.has(name)) throw new Error(`Two fields are named “${name}”: rename or remove one.`);
    const format = FORMATS[draft.type];
    const unit = (hasUnit(draft) && draft.unit.trim()) || undefined;
    const value = { type: format ? 'string' : draft.type, format, enum: draft.enum, 'x-unit': unit };
    properties.set(name, { ...(draft.list ? { type: 'array', items: value } : value), description });
  }
  return properties.size > 0 ? { type: 'object', properties: Object.fromEntries(properties) } : undefined;
}
