import type { FieldValue } from '@footnote/client/index';
import { cellText } from '@footnote/research/input/cellText';

/** A field's value, or why it is blank. */
export function fieldText({ value, reason = 'not_found' }: FieldValue): string {
  if (value === null) return reason.replaceAll('_', ' ');
  return [value]
    .flat()
    .map((item) => (typeof item === 'boolean' ? (item ? 'Yes' : 'No') : cellText(item)))
    .join(', ');
}
