import type { Batch, CellKind, FieldValue, RowChoice, RowsQuery, SessionBrief } from '@footnote/client';
import type { Confidence, State } from '@footnote/contract';
import { type Params, setParams } from '../state/address.ts';
import { shownStates } from './counts.ts';

export const cellKinds: Record<CellKind, string> = {
  doubtful: 'Doubtful',
  candidate: 'With a candidate',
  blank: 'Blank',
  corrected: 'Corrected',
};
export const confidences: Record<Confidence, string> = { low: 'Low', medium: 'Medium', high: 'High' };
export const sorts = { question: 'Question', outcome: 'Outcome', confidence: 'Confidence' };

/** Which rows the table shows, and in what order. It is kept in the address, under these names. */
export interface View extends Pick<RowsQuery, 'field' | 'cell' | 'changed' | 'q' | 'sort' | 'sortField' | 'order'> {
  state?: State;
  confidence?: Confidence;
}

export const fieldNames = ({ options }: Batch) => (options.fieldSpecs ?? []).map(({ name }) => name);

function oneOf<T extends string>(known: T[] | Record<T, string>, given: string | undefined): T | undefined {
  return (Array.isArray(known) ? known : (Object.keys(known) as T[])).find((name) => name === given);
}

/** An address can be typed, so what makes no sense for this batch is passed over. */
export function viewOf(params: Params, batch: Batch): View {
  const sortField = oneOf(fieldNames(batch), params.sortField);
  return {
    state: oneOf(shownStates, params.state),
    field: oneOf(fieldNames(batch), params.field),
    cell: oneOf(cellKinds, params.cell),
    confidence: oneOf(confidences, params.confidence),
    changed: (batch.previousId !== null && params.changed === 'true') || undefined,
    q: params.q?.trim().slice(0, 200) || undefined,
    sort: sortField ? 'value' : oneOf(sorts, params.sort),
    sortField,
    order: oneOf(['desc'], params.order),
  };
}

/** Another view starts at its top, with no cell open. */
export function changeView(change: Params, { push = true } = {}): void {
  setParams({ at: undefined, row: undefined, ...change }, { push });
}

/** It chooses cells, and not only rows. */
export const choosesCells = ({ cell, confidence }: View) => cell !== undefined || confidence !== undefined;

/** The view's rows as a retry names them. A field alone hides columns, but no rows. */
export function choiceOf(view: View): RowChoice {
  const { state, field, cell, confidence, changed, q } = view;
  return { state, cell, confidence, changed, q, field: choosesCells(view) ? field : undefined };
}

export const isFiltered = (view: View) => Object.values(choiceOf(view)).some(Boolean);

export function queryOf(view: View): RowsQuery {
  const { sort, sortField, field, order } = view;
  return { ...choiceOf(view), sort, sortField: sortField ?? (sort === 'confidence' ? field : undefined), order };
}

export type Doubt = 'low' | 'candidate' | 'conflict';

export function doubtOf({ corrected, confidence, candidate, reason }: FieldValue): Doubt | undefined {
  if (corrected) return undefined;
  if (candidate) return 'candidate';
  if (reason === 'sources_conflict') return 'conflict';
  return confidence === 'low' ? 'low' : undefined;
}

const isOfKind: Record<CellKind, (cell: FieldValue) => unknown> = {
  doubtful: doubtOf,
  candidate: (cell) => doubtOf(cell) === 'candidate',
  blank: ({ value }) => value === null,
  corrected: ({ corrected }) => corrected,
};

export function cellIn({ fields }: SessionBrief, name: string): FieldValue | undefined {
  return fields && Object.hasOwn(fields, name) ? fields[name] : undefined;
}

/** Whether this is one of the cells that put its row in the view. */
export function isChosen({ cell: kind, confidence }: View, cell: FieldValue | undefined): boolean {
  if (!cell) return false;
  return (!kind || Boolean(isOfKind[kind](cell))) && (!confidence || cell.confidence === confidence);
}
