// How a researched value and its evidence are written, on whichever sheet.
import type { Citation, FieldSpec, FieldValue } from '@footnote/contract';
import { type CellContent, clipToCell } from './outputCell.ts';

export function valueCell(value: FieldValue['value'], { type, unit }: Pick<FieldSpec, 'type' | 'unit'>): CellContent {
  if (Array.isArray(value)) return value.length === 1 ? valueCell(value[0] ?? null, { type, unit }) : value.join('; ');
  if (typeof value === 'number' && unit) return { amount: value, unit };
  if (typeof value !== 'string') return value;
  if (type === 'date') return { date: value };
  if (type === 'url' && /^https?:/i.test(value)) return { text: value, link: value };
  // Encoded, an address cannot add a subject or another recipient to the mail.
  if (type === 'email') return { text: value, link: `mailto:${value.replace(/[?#&%,;]/g, encodeURIComponent)}` };
  return value;
}

/** One URL alone, or several with the numbers of their quotes. A cell can open only one: the first. */
export function sourceCell(citations: Citation[]): CellContent {
  const markers = new Map<string, string>();
  for (const { sourceUrl, index } of citations) markers.set(sourceUrl, `${markers.get(sourceUrl) ?? ''}[${index}]`);
  const [link] = markers.keys();
  if (link === undefined) return null;
  return { link, text: markers.size === 1 ? link : [...markers].map(([url, marks]) => `${marks} ${url}`).join('\n') };
}

export function quoteCell(citations: Citation[]): CellContent {
  const numbered = citations.length > 1;
  return clipToCell(citations.map(({ index, excerpt }) => (numbered ? `[${index}] ${excerpt}` : excerpt)).join('\n'));
}
