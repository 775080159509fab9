import type { Change, Citation, FieldSpec } from '@footnote/contract';
import { addressOfQuote } from '@footnote/contract/render';
import { readValue } from '../check/types.ts';
import type { QuotedCell, SessionHead } from '../records.ts';
import type { Scalar } from '../work.ts';
import { asShown } from './asShown.ts';
import { statementsOf } from './fieldLines.ts';
import { citationsNumbered, fieldOf } from './result.ts';
import { isSameAnswer, isSameValue, lettersOf, sideOf } from './rewording.ts';

function quoted(citations: Citation[]) {
  const [first] = citations;
  return {
    quote: citations.map(({ excerpt }) => excerpt).join('\n') || null,
    source: first ? addressOfQuote(first) : null,
  };
}

function answerCell(stored: SessionHead): QuotedCell {
  const { text, citations } = statementsOf(stored);
  const [value, shortAnswer] = text ? [text, stored.shortAnswer] : [null, null];
  return { field: 'answer', value, shortAnswer, ...quoted(citationsNumbered(stored, citations)) };
}

function fieldCell(shown: SessionHead, name: string): QuotedCell {
  const { value = null, citations = [] } = fieldOf(shown, name) ?? {};
  return { field: name, value, ...quoted(citationsNumbered(shown, citations)) };
}

/** What a rerun is compared by: each field as it is shown, and the answer of a batch that began without fields. */
export function quotedCells(row: SessionHead): QuotedCell[] {
  const shown = asShown(row);
  const fields = (row.fieldSpecs ?? []).map(({ name }) => fieldCell(shown, name));
  return row.fieldSpecs && !row.beganWithoutFields ? fields : [answerCell(row), ...fields];
}

/** The cells of a rerun's row that say something else than the previous batch's did. */
export function changesIn(row: SessionHead): Change[] {
  if (!row.previous || !row.row) return [];
  const { query, fieldSpecs, row: place } = row;
  const shown = asShown(row);
  return row.previous.cells.flatMap((before): Change | [] => {
    const spec = 'shortAnswer' in before ? undefined : fieldSpecs?.find(({ name }) => name === before.field);
    const after = spec ? fieldCell(shown, spec.name) : answerCell(row);
    const isShort = Boolean(before.shortAnswer && after.shortAnswer);
    const [was, is] = [before, after].map((cell) => (isShort ? { ...cell, value: cell.shortAnswer ?? null } : cell));
    const isCorrected = row.corrections.some(({ field }) => field === spec?.name);
    if (!was || !is || saysTheSame(was, is, spec, query, isCorrected)) return [];
    return {
      row: place.index + 1,
      field: before.field,
      before: was.value,
      after: is.value,
      query,
      beforeQuote: was.quote,
      beforeSource: was.source,
      afterQuote: is.quote,
      afterSource: is.source,
    };
  });
}

function saysTheSame(a: QuotedCell, b: QuotedCell, spec: FieldSpec | undefined, query: string, isCorrected: boolean) {
  if (a.value === b.value || a.value === null || b.value === null) return a.value === b.value;
  const [was, is] = [[a.value].flat(), [b.value].flat()];
  const isText = !spec || (spec.type === 'string' && !spec.enum);
  const normal = (value: Scalar) =>
    spec && !isText ? String(readValue(spec, value) ?? value) : lettersOf(String(value));
  const keyOf = (values: Scalar[]) => [...new Set(values.map(normal))].sort().join('\n');
  if (keyOf(was) === keyOf(is)) return true;
  if (!isText || isCorrected || was.length !== is.length) return false;
  const sides = [sideOf(a), sideOf(b)] as const;
  return (spec || a.value === a.shortAnswer ? isSameValue : isSameAnswer)(...sides, query);
}
