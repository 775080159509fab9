import type { FieldValue, Redo } from '@footnote/contract';
import { hasEnded } from '@footnote/contract';
import { valueText } from '@footnote/contract/render';
import type { SessionHead } from '../records.ts';
import { withFieldLines } from './fieldLines.ts';
import { cite, fieldOf } from './result.ts';

const BLANK: FieldValue = { value: null, citations: [], confidence: null, candidate: null };

/** A stored session as people see it: with its corrections in place, and completed again if a redo of it failed. */
export function asShown<Row extends SessionHead>(row: Row): Row {
  const stands = hasEnded(row) && row.outcome !== null;
  return {
    ...row,
    status: stands ? 'completed' : row.status,
    outcome: stands ? row.outcome : null,
    redo: row.redo && { ...row.redo, failure: failureOf(row, row.redo) },
    ...cellsOf(row),
  };
}

function failureOf({ status, errors }: SessionHead, { failure }: Redo): string | null {
  if (status === 'failed') return errors.at(-1)?.message ?? 'No reason was recorded.';
  return status === 'cancelled' ? 'It was cancelled.' : failure;
}

function cellsOf(row: SessionHead): Partial<SessionHead> {
  if (!row.fieldSpecs || (row.finalAnswer === null && !row.fields && row.corrections.length === 0)) return {};
  const researched = (name: string) => fieldOf(row, name) ?? BLANK;
  const cells = new Map(row.fieldSpecs.map(({ name }) => [name, { ...researched(name), corrected: false }]));
  if (row.corrections.length === 0) return { fields: Object.fromEntries(cells) };

  const citations = [...row.citations];
  const corrections = row.corrections.map((each) => ({ ...each, researched: researched(each.field).value }));
  for (const { field, value, citations: quotes } of corrections) {
    cells.set(field, { ...BLANK, value, citations: cite(citations, quotes), corrected: true });
  }
  const textOf = (value: FieldValue['value']) => (value === null ? null : valueText(value));
  const ofShortAnswer = corrections.find((each) => row.shortAnswer && textOf(each.researched) === row.shortAnswer);
  return {
    fields: Object.fromEntries(cells),
    citations,
    corrections,
    shortAnswer: ofShortAnswer ? textOf(ofShortAnswer.value) : row.shortAnswer,
    finalAnswer: withFieldLines(
      row,
      [...cells].filter(([, { corrected }]) => corrected),
    ),
  };
}
