import type { BlankReason, Citation, Column, FieldSpec, FieldValue, Row, SessionBrief } from '@footnote/contract';
import { cellOf, cellText, nameGiver } from '@footnote/contract/input';
import { inlines } from '@footnote/contract/render';
import type { OutputCell, OutputColumn } from './outputCell.ts';
import { quoteCell, sourceCell, valueCell } from './valueCells.ts';

/** The table that CSV files and workbooks share. */
export interface ResultLayout {
  columns: OutputColumn[];
  cellsOf(session: SessionBrief): OutputCell[];
  /** The answer and each field or its candidate, under its header, with the citations behind it. */
  claimsOf(session: SessionBrief): Claim[];
  /** The column of a field, or else of the answer. */
  columnOf(field: string): { header: string; spec?: FieldSpec };
}

export interface Claim {
  header: string;
  citations: Citation[];
}

interface ResultColumn extends OutputColumn {
  cellOf(session: SessionBrief): OutputCell;
}

const BLANK_REASONS: Record<BlankReason, string> = {
  not_found: 'not found',
  refused: 'refused by the check',
  subject_not_named: 'no page named the subject',
  sources_conflict: 'sources conflict',
  search_blocked: 'search blocked',
  pages_unreadable: 'pages unreadable',
  no_model: 'no model',
};

/** The input's columns; the answer and each field with its evidence; then how the row ended. */
export function resultLayout(inputs: Column[], specs: FieldSpec[], valuesOnly = false): ResultLayout {
  // Where names collide, the first to ask keeps the name, and programs rely on who does. So a new kind of column asks
  // last, and those that `valuesOnly` leaves out ask too.
  const newName = nameGiver(inputs.map(({ name }) => name));
  const column = (wanted: string, width: number, cellOf: ResultColumn['cellOf']): ResultColumn => ({
    header: newName(wanted),
    width,
    cellOf,
  });
  const evidenceColumns = ({ header }: ResultColumn, citationsOf: (session: SessionBrief) => Citation[]) => [
    column(`${header}_source`, 32, (session) => sourceCell(citationsOf(session))),
    column(`${header}_quote`, 56, (session) => quoteCell(citationsOf(session))),
  ];

  const answer = column('answer', 64, valuesOnly ? unmarkedAnswer : ({ finalAnswer }) => finalAnswer);
  const answerEvidence = evidenceColumns(answer, answerCitations);
  const state = [
    column('status', 12, ({ status }) => status),
    column('outcome', 12, ({ outcome }) => outcome),
    column('reason', 40, (session) => reasonOf(session, specs)),
  ];
  const fields = specs
    .map((spec) => {
      const value = column(spec.name, 20, (session) => fieldCell(fieldOf(session, spec), spec));
      return { spec, value, evidence: evidenceColumns(value, (session) => fieldCitations(session, spec)) };
    })
    .map(({ spec, value, evidence }) => ({
      spec,
      value,
      evidence,
      unit: spec.unit ? [column(`${value.header}_unit`, 12, () => spec.unit ?? null)] : [],
      confidence: column(`${value.header}_confidence`, 20, (session) => confidenceOf(fieldOf(session, spec))),
      candidate: column(`${value.header}_candidate`, 20, (session) =>
        valueCell(candidateOf(fieldOf(session, spec))?.value ?? null, spec),
      ),
    }));
  const shortAnswer = column('short_answer', 24, ({ shortAnswer }) => shortAnswer);
  const corrected = column('corrected', 20, (session) =>
    fields.flatMap(({ spec, value }) => (fieldOf(session, spec)?.corrected ? value.header : [])).join('; '),
  );

  const unlessValuesOnly = (...some: ResultColumn[]) => (valuesOnly ? [] : some);
  const columns = [
    ...inputColumns(inputs),
    answer,
    ...unlessValuesOnly(...answerEvidence),
    shortAnswer,
    ...fields.flatMap(({ value, unit, evidence, confidence, candidate }) => [
      value,
      ...unit,
      ...unlessValuesOnly(...evidence, confidence, candidate),
    ]),
    ...(fields.length > 0 ? [corrected] : []),
    ...state,
  ];
  return {
    columns,
    cellsOf: (session) => columns.map(({ cellOf }) => cellOf(session)),
    columnOf(name) {
      const field = fields.find(({ spec }) => spec.name === name);
      return { header: (field?.value ?? answer).header, spec: field?.spec };
    },
    claimsOf: (session) => [
      { header: answer.header, citations: answerCitations(session) },
      ...fields.map(({ spec, value, candidate }) => ({
        header: (candidateOf(fieldOf(session, spec)) ? candidate : value).header,
        citations: fieldCitations(session, spec),
      })),
    ],
  };
}

/** A blank header stays blank, once. Repeated ones go by their distinct names. */
function inputColumns(inputs: Column[]): ResultColumn[] {
  const firstBlank = inputs.find(({ header }) => header === '');
  return inputs.map((input) => ({
    header: input === firstBlank ? '' : input.name,
    width: inputs.length === 1 ? 48 : 22,
    isInput: true,
    cellOf: ({ row }) => inputCell(row, input.name),
  }));
}

function inputCell(row: Row | null, name: string): OutputCell {
  const cell = row && cellOf(row.cells, name);
  if (typeof cell === 'number' || typeof cell === 'boolean') return cell;
  return row?.dates?.includes(name) ? { date: cellText(cell) } : cellText(cell);
}

function answerCitations({ finalAnswer, citations }: SessionBrief): Citation[] {
  const marks = new Set(inlines(finalAnswer ?? ''));
  return citations.filter(({ index }) => marks.has(index));
}

/** Without the quotes, a mark such as [1] would point at nothing. */
function unmarkedAnswer({ finalAnswer }: SessionBrief): string {
  const parts = inlines(finalAnswer ?? '');
  return parts
    .map((part, at) => (typeof part !== 'string' ? '' : typeof parts[at + 1] === 'number' ? part.trimEnd() : part))
    .join('');
}

function fieldOf(session: SessionBrief, { name }: FieldSpec): FieldValue | undefined {
  return session.fields && Object.hasOwn(session.fields, name) ? session.fields[name] : undefined;
}

function fieldCell(field: FieldValue | undefined, spec: FieldSpec): OutputCell {
  const content = valueCell(field?.value ?? null, spec);
  if (field?.corrected) return { content, tint: 'corrected' };
  return confidenceOf(field) === 'low' ? { content, tint: 'lowConfidence' } : content;
}

function confidenceOf(field: FieldValue | undefined): string | null {
  if (field?.corrected) return 'corrected';
  return field?.value === null ? null : (field?.confidence ?? null);
}

function candidateOf(field: FieldValue | undefined): FieldValue['candidate'] {
  return field?.value === null && !field.corrected ? field.candidate : null;
}

/** A person's value has citations only where it accepts what was found. */
function fieldCitations(session: SessionBrief, spec: FieldSpec): Citation[] {
  const field = fieldOf(session, spec);
  if (!field) return [];
  const cited = [...field.citations, ...(candidateOf(field)?.citations ?? [])];
  return session.citations.filter(({ index }) => cited.includes(index));
}

/** Why the row failed or waits, and why values are blank. A row that is done again still holds its earlier result. */
function reasonOf(session: SessionBrief, specs: FieldSpec[]): string {
  const { status, errors, waitingFor, redo } = session;
  const cause = status === 'failed' ? errors.at(-1)?.message : waitingFor && `waiting for: ${waitingFor}`;
  if (!redo) return status === 'completed' ? blankReasons(session, specs) : (cause ?? '');
  // A column that has just been added has neither a value nor a reason yet.
  const blanks = specs.filter((spec) => fieldOf(session, spec)?.reason);
  const reasons = blanks.length > 0 && blankReasons(session, blanks);
  return [redo.failure ?? cause, 'the earlier result is shown', reasons].filter(Boolean).join('; ');
}

function blankReasons(session: SessionBrief, specs: FieldSpec[]): string {
  const isBlank = (field?: FieldValue) => (field?.value ?? null) === null && !field?.corrected;
  const blanks = specs.filter((spec) => isBlank(fieldOf(session, spec)));
  const isQuoted = session.answerMode === 'quotes' && session.outcome !== 'not_found';
  if (isQuoted && Object.values(session.fields ?? {}).every(isBlank)) {
    return `quotes only: no model wrote this answer${specs.length > 0 ? ' or filled its fields' : ''}`;
  }
  if (specs.length === 0 && session.outcome === 'not_found') return BLANK_REASONS.not_found;
  const usual = isQuoted ? 'no_model' : 'not_found';
  return blanks.map((spec) => `${spec.name}: ${BLANK_REASONS[fieldOf(session, spec)?.reason ?? usual]}`).join('; ');
}
