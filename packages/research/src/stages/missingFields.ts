import type { FieldSpec } from '../fields.ts';
import type { Draft } from './draft.ts';

export function missingFields({ fieldSpecs, work }: Draft): FieldSpec[] {
  return (fieldSpecs ?? []).filter(({ name }) => !work.claims.some(({ field }) => field === name));
}
