import type { FieldValue } from '@footnote/client';
import { counted } from '@footnote/contract/input';
import { valueText } from '@footnote/contract/render';

const days = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const times = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

export const number = counted;
export const day = (iso: string) => days.format(new Date(iso));
export const moment = (iso: string) => moments.format(new Date(iso));

/** A page's own date, which may be only a year or a month. It has no time zone, so none shifts it. */
export function pageDate(iso: string): string {
  const [, month, dayOfMonth] = iso.slice(0, 10).split('-');
  const date = new Date(iso.slice(0, 10));
  if (Number.isNaN(date.getTime())) return iso;
  const parts = {
    year: 'numeric',
    month: month ? 'short' : undefined,
    day: dayOfMonth ? 'numeric' : undefined,
  } as const;
  return date.toLocaleDateString(undefined, { ...parts, timeZone: 'UTC' });
}

/** The time of day, with the date unless it is today. */
export function clock(ms: number): string {
  return (days.format(ms) === days.format() ? times : moments).format(ms);
}

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}

/** A field's value, or why it is blank. */
export function fieldText({ value, reason = 'not_found' }: FieldValue): string {
  return value === null ? reason.replaceAll('_', ' ') : valueText(value);
}

/** A long text without its middle, since similar questions often differ only at their end. */
export function shortened(text: string, most: number): string {
  const chars = [...text];
  return chars.length <= most ? text : `${chars.slice(0, most / 2).join('')} … ${chars.slice(-most / 2).join('')}`;
}
