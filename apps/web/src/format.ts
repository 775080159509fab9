import { counted } from '@footnote/research/input/names';

const days = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const moments = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const number = counted;
export const day = (iso: string) => days.format(new Date(iso));
export const moment = (iso: string) => moments.format(new Date(iso));

export function count(amount: number, one: string, many = `${one}s`): string {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}
