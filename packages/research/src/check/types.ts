import { domainToUnicode } from 'node:url';
import { type FieldSpec, fieldWords } from '@footnote/contract';
import { webAddressOf } from '@footnote/contract/input';
import { oneLine } from '@footnote/contract/render';
import {
  emailsIn,
  inUnit,
  isoDateOf,
  measuresIn,
  normalPhone,
  plainDigits,
  quantitiesIn,
  unitOf,
  withoutMarks,
  wordsOf,
} from '@footnote/text';
import type { Scalar } from '../work.ts';

const NO_VALUE = /^(?:unknown|n\/?a|none|null|not (?:found|stated|mentioned|specified|available|provided))\.?$/i;
const ISO_DATE = /^(\d{4})(?:-(0[1-9]|1[0-2])(?:-(0[1-9]|[12]\d|3[01]))?)?(?=$|T)/;
const TYPED_NUMBER = /^([-−+]?)(?:\p{Sc} ?)?(\d+(?:[.,'’ ]\d{2,3})*(?:[.,]\d+)?) ?(.*)$/u;

/** A value that a person typed, in the field's type, unit and normal form. Null if it is none. */
export function readValue(spec: FieldSpec, given: unknown): Scalar | null {
  if (spec.type === 'string' && !spec.enum && typeof given === 'string') return oneLine(given) || null;
  const isNumeric = (spec.type === 'integer' || spec.type === 'number') && !spec.enum;
  return asType(spec, isNumeric && typeof given === 'string' ? typedNumber(spec, oneLine(given)) : given);
}

/** The whole text must be the number, with at most its unit, a currency's sign or a scale such as "million". */
function typedNumber(spec: FieldSpec, text: string): number | null {
  const [, sign, numeral, rest = ''] = TYPED_NUMBER.exec(plainDigits(text)) ?? [];
  if (!numeral) return null;
  const signed = (size: number) => (sign && sign !== '+' ? -size : size);
  const squeezed = (written: string) => plainDigits(written).replace(/\s/g, '');
  const unit = unitOfField(spec);
  const [measure] = measuresIn(text);
  if (unit && measure && squeezed(measure.written) === squeezed(numeral + rest)) {
    const value = signed(measure.value);
    const exact = inUnit({ ...measure, value, rest: signed(measure.rest ?? 0) }, unit);
    return exact === null || exact === value ? exact : Math.sign(exact) * inUnitOfField(spec, Math.abs(exact));
  }
  const [plain, scaled] = [numberIn(numeral), numberIn(`${numeral} ${rest}`)];
  if (/^[%\p{Sc}]?$/u.test(rest) || squeezed(rest) === squeezed(spec.unit ?? '')) return signed(plain);
  return /^\p{L}+$/u.test(rest) && scaled > plain ? signed(scaled) : null;
}

/** Null for a day that its month does not have. */
function onCalendar(date: string | null): string | null {
  return date?.length === 10 && !new Date(date).toJSON()?.startsWith(date) ? null : date;
}

/** A value of a model's or a page's, in the field's type. Null if it is none. */
export function asType(spec: FieldSpec, given: unknown): Scalar | null {
  if (typeof given !== 'string' && typeof given !== 'number' && typeof given !== 'boolean') return null;
  const text = oneLine(withoutMarks(String(given)));
  if (spec.enum) return spec.enum.find((option) => String(option).toLowerCase() === text.toLowerCase()) ?? null;
  switch (spec.type) {
    case 'string':
      return wordsOf(text).length > 0 && !NO_VALUE.test(text) ? text : null;
    case 'date':
      return onCalendar(ISO_DATE.exec(text)?.[0] ?? isoDateOf(text));
    case 'boolean':
      return /^(?:true|yes|false|no)$/i.test(text) ? /^[ty]/i.test(text) : null;
    case 'url':
      return webAddressOf(text);
    case 'email':
      return normalEmail(text);
    case 'phone':
      return normalPhone(text);
    default: {
      const number = typeof given === 'number' ? given : numberIn(text);
      return (spec.type === 'integer' ? Number.isSafeInteger(number) : Number.isFinite(number)) ? number : null;
    }
  }
}

/** The field's own, or one that it names, as in `weight_g`, "length in metres" or "height (cm)". */
export function unitOfField(spec: FieldSpec) {
  if (spec.unit) return unitOf(spec.unit.replace(/^in$/, 'inch').replace(/^([CFK])$/, '°$1'));
  const named = /(?:\bin |\()(°?\p{L}+)/u.exec(spec.description ?? '')?.[1] ?? '';
  const [, ...afterFirst] = fieldWords({ ...spec, description: '' }).split(' ');
  // In `price_min` and `revenue_m`, the ending is no unit.
  return unitOf(named) ?? unitOf(afterFirst.at(-1)?.replace(/^(?:min|m)$/i, '') ?? '');
}

/** A converted number, with no more digits than its source could have. */
export function inUnitOfField({ type }: FieldSpec, exact: number): number {
  const rounded = Number(exact.toFixed(1));
  // Between metric units nothing is lost.
  if (type === 'number' && Math.abs(rounded - exact) < 1e-9 && rounded !== 0) return rounded;
  return type === 'integer' || exact >= 100 ? Math.round(exact) : Number(exact.toPrecision(4));
}

function normalEmail(text: string): string | null {
  const [only, ...more] = emailsIn(text);
  const [name, domain = ''] = only?.split('@') ?? [];
  return name && more.length === 0 ? `${name.toLowerCase()}@${domainToUnicode(domain)}` : null;
}

function numberIn(text: string): number {
  const [only, ...more] = quantitiesIn(text);
  const size = more.length === 0 ? (only?.[0]?.value ?? Number.NaN) : Number.NaN;
  return /^[-−]/.test(text) ? -size : size;
}
