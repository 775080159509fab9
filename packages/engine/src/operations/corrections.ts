import { isDeepStrictEqual } from 'node:util';
import type { Correction, CorrectionRequest, FieldSpec, FieldValue, SessionBrief } from '@footnote/contract';
import { hasEnded, limits, Refusal } from '@footnote/contract';
import { counted, listed, quoted } from '@footnote/contract/input';
import { citationsNumbered, fieldOf, readValue } from '@footnote/research';
import type { SessionHead } from '@footnote/research/records';
import { changeBatch } from '../lifecycle/batchChanges.ts';
import { changeRows } from '../lifecycle/redos.ts';
import { briefView } from '../lifecycle/views.ts';
import type { Store } from '../store.ts';
import { findBatch, findSession } from './lookUp.ts';
import { findField, findRowId } from './rows.ts';

export interface CellAddress {
  batchId: string;
  /** Counts from 1. */
  row: number;
  field: string;
}

const EXPECTED: Record<FieldSpec['type'], string> = {
  string: 'text',
  integer: 'an integer (a whole number)',
  number: 'a number',
  boolean: 'a boolean (yes or no)',
  date: 'a date, such as 2024-03-01',
  url: 'a URL (a web address)',
  email: 'an email address',
  phone: 'a phone number',
};

function typedValue(spec: FieldSpec, given: NonNullable<FieldValue['value']>): FieldValue['value'] {
  if (JSON.stringify(given).length > limits.correctionChars)
    throw new Refusal(
      'too_large',
      `The value is longer than ${counted(limits.correctionChars)} characters. Shorten it.`,
    );
  const wrong = (text: string) => {
    const expected = spec.enum ? `one of ${listed(spec.enum.map(String))}` : EXPECTED[spec.type];
    const unit = spec.unit ? ` in ${spec.unit}` : '';
    return new Refusal('invalid', `The field ${quoted(spec.name)} takes ${expected}${unit}, and ${text}.`);
  };
  const read = (item: string | number | boolean) => {
    const value = readValue(spec, item);
    if (value === null) throw wrong(item === '' ? 'the value is empty' : `${quoted(String(item))} is not that`);
    return value;
  };
  if (!spec.list) {
    if (Array.isArray(given)) throw wrong('not a list');
    return read(given);
  }
  const items = typeof given === 'string' ? given.split(/[;\n]/).filter((item) => item.trim()) : [given].flat();
  if (items.length === 0) throw wrong('the list is empty');
  return [...new Set(items.map(read))];
}

/** Writes the cell's correction, or with null removes it, and gives the row. */
async function changeCell(
  store: Store,
  { batchId, row, field }: CellAddress,
  correctionOf: (spec: FieldSpec, row: SessionHead) => Correction | null,
): Promise<SessionBrief> {
  const batch = await findBatch(store, batchId);
  const [id, spec] = [findRowId(batch, row), findField(batch, field)];
  await changeRows(store, [id], (head) => {
    // A running step would write over it.
    if (!hasEnded(head) || batch.added?.isPending) {
      const cause = `Row ${row} is not finished: batch ${batchId} is still ${batch.status}.`;
      throw new Refusal('conflict', `${cause} Correct the row once it has ended.`);
    }
    const correction = correctionOf(spec, head);
    const others = head.corrections.filter((each) => each.field !== spec.name);
    if (!correction && others.length === head.corrections.length) return null;
    return { corrections: correction ? [...others, correction] : others };
  });
  await changeBatch(store, batchId, () => ({ correctedAt: new Date().toISOString() }));
  return briefView(await findSession(store, id));
}

export function correct(store: Store, cell: CellAddress, { value, acceptCandidate = false }: CorrectionRequest) {
  if (acceptCandidate === (value !== undefined))
    throw new Refusal('invalid', 'Give either a value, or acceptCandidate: true. A value of null blanks the cell.');
  return changeCell(store, cell, (spec, row) => {
    const researched = fieldOf(row, spec.name);
    const candidate = researched?.candidate;
    if (acceptCandidate && !candidate)
      throw new Refusal('conflict', `Row ${cell.row} has no candidate for ${quoted(spec.name)}. Give a value instead.`);
    const typed = value === undefined ? (candidate?.value ?? null) : value === null ? null : typedValue(spec, value);
    const accepted = [candidate, researched].find((found) => typed !== null && isDeepStrictEqual(found?.value, typed));
    return {
      field: spec.name,
      value: typed,
      researched: researched?.value ?? null,
      citations: citationsNumbered(row, accepted?.citations ?? []),
      correctedAt: new Date().toISOString(),
    };
  });
}

export function removeCorrection(store: Store, cell: CellAddress): Promise<SessionBrief> {
  return changeCell(store, cell, () => null);
}
