import type { Change } from '@footnote/contract';
import { valueText } from '@footnote/contract/render';
import { prose } from '../terminal/layout.ts';
import { paint } from '../terminal/output.ts';
import { oneLine } from '../terminal/plain.ts';

/** The row and field, the two values, and the quote of each. */
export function renderChange(change: Change): string {
  const { row, field, query, before, after, beforeQuote, beforeSource, afterQuote, afterSource } = change;
  const shown = (value: Change['before']) => (value === null ? '(blank)' : oneLine(valueText(value)));
  const quoted = (label: string, quote: string | null, source: string | null) =>
    quote ? paint('dim', prose(oneLine(`${label}: “${quote}” ${source}`), 4)) : [];
  return [
    paint('bold', prose(`${row}. ${oneLine(query)}`)),
    prose(`${oneLine(field)}: ${shown(before)} → ${shown(after)}`, 2),
    quoted('before', beforeQuote, beforeSource),
    quoted('after', afterQuote, afterSource),
  ]
    .flat()
    .join('\n');
}
