import type { Batch, FieldSpec, FieldValue, SessionBrief } from '@footnote/client';
import { stateOf } from '@footnote/contract';
import { cellOf, cellText, foldName, isQuestionHeader, placeholdersOf } from '@footnote/contract/input';
import { valueText } from '@footnote/contract/render';
import type { ComponentChildren } from 'preact';
import { fieldText, number } from '../format.ts';
import { troubleText } from '../messages/Trouble.tsx';
import { AnswerLine } from '../session/Answer.tsx';
import { causeOf } from '../session/errors.ts';
import { Badge, stateLabels } from '../ui/Badge.tsx';
import { Icon } from '../ui/Icon.tsx';
import { Marks, Value } from '../ui/Value.tsx';
import { cellIn, type Doubt, doubtOf, type View } from './view.ts';

export interface TableColumn {
  /** Names it in the address: a field's own name, or else one that starts with a dot. */
  key: string;
  title: string;
  kind: 'index' | 'input' | 'question' | 'state' | 'field' | 'answer';
  spec?: FieldSpec;
  /** What a click on its header sorts by. */
  sorting?: Pick<View, 'sort' | 'sortField'>;
  /** `opening` is how the questions of all the drawn rows begin. */
  cell: (session: SessionBrief, opening: string) => ComponentChildren;
  /** What is copied. */
  text: (session: SessionBrief) => string;
}

/** More than fits in a cell. */
const CELL_CHARS = 300;

export const markings: Record<Doubt | 'corrected', string> = {
  low: 'Low confidence',
  candidate: 'Candidate',
  conflict: 'Sources conflict',
  corrected: 'Corrected',
};

export const markingOf = (cell: FieldValue | undefined) => cell && (cell.corrected ? 'corrected' : doubtOf(cell));

export const rowNumber = ({ row }: SessionBrief) => (row?.index ?? 0) + 1;

/** With `onlyField`, the other fields are left out. */
export function tableColumns(batch: Batch, onlyField?: string): TableColumn[] {
  const specs = (batch.options.fieldSpecs ?? []).filter(({ name }) => !onlyField || name === onlyField);
  return [
    {
      key: '.row',
      title: 'Row',
      kind: 'index',
      sorting: {},
      cell: (session) => number(rowNumber(session)),
      text: (session) => String(rowNumber(session)),
    },
    ...inputColumns(batch),
    {
      key: '.outcome',
      title: 'Outcome',
      kind: 'state',
      sorting: { sort: 'outcome' },
      cell: outcomeCell,
      text: (session) => stateLabels[stateOf(session)],
    },
    ...specs.map(fieldColumn),
    {
      key: '.answer',
      title: 'Answer',
      kind: 'answer',
      cell: answerCell,
      text: ({ shortAnswer, finalAnswer }) => shortAnswer ?? finalAnswer?.replace(/ ?\[\d+\]/g, '') ?? '',
    },
  ];
}

/** A template's questions all begin alike, so the cells that go into them tell the rows apart better. */
function inputColumns({ columns, template, siteColumn }: Batch): TableColumn[] {
  const placeholders = new Set(placeholdersOf(template ?? '').map(foldName));
  const names = [...placeholders].flatMap(
    (wanted) => columns.find(({ name }) => foldName(name) === wanted)?.name ?? [],
  );
  const asksOwnQuestions = !template && columns.some(({ name }) => isQuestionHeader(name));
  if (names.length === 0 && siteColumn && !asksOwnQuestions) {
    // The first of the other columns is usually the row's name.
    names.push(
      siteColumn,
      ...columns
        .filter(({ name, linkOf }) => name !== siteColumn && !linkOf)
        .slice(0, 1)
        .map(({ name }) => name),
    );
  }
  if (names.length === 0)
    return [{ ...textColumn('question', 'Question', 0, ({ query }) => query), cell: questionCell }];
  return names.map((name, at) => textColumn('input', name, at, ({ row }) => cellText(row && cellOf(row.cells, name))));
}

function textColumn(kind: 'input' | 'question', title: string, at: number, text: TableColumn['text']): TableColumn {
  const shown = (session: SessionBrief) => text(session).replace(/^https?:\/\/(www\.)?/, '');
  return {
    key: `.input${at + 1}`,
    title,
    kind,
    sorting: at === 0 ? { sort: 'question' } : undefined,
    cell: (session) => <bdi class="lines">{shown(session).slice(0, CELL_CHARS)}</bdi>,
    text,
  };
}

/** A phone has no room for the words that every question has. */
function questionCell({ query }: SessionBrief, opening: string) {
  return (
    <bdi class="lines">
      {opening && (
        <span class="opening">
          <span>{opening.slice(0, CELL_CHARS)}</span>
        </span>
      )}
      {query.slice(opening.length, opening.length + CELL_CHARS)}
    </bdi>
  );
}

function outcomeCell(session: SessionBrief) {
  const failure = session.status === 'completed' && session.redo?.failure;
  return (
    <>
      <Badge state={stateOf(session)} />
      {failure && (
        <b class="failure redo-failed" role="img" aria-label="Its redo failed" title={troubleText(failure)}>
          !
        </b>
      )}
    </>
  );
}

function fieldColumn(spec: FieldSpec): TableColumn {
  const { name, unit } = spec;
  return {
    key: name,
    title: unit ? `${name} (${unit})` : name,
    kind: 'field',
    spec,
    sorting: { sort: 'value', sortField: name },
    cell: (session) => fieldCell(cellIn(session, name)),
    text: (session) => valueText(cellIn(session, name)?.value ?? ''),
  };
}

function fieldCell(cell: FieldValue | undefined) {
  if (!cell) return null;
  const { value, candidate, corrected, citations } = cell;
  if (corrected) {
    return (
      <>
        <Icon name="pencil" />
        {value !== null && <Value value={value} />}
      </>
    );
  }
  if (value === null)
    return <span class="blank lines">{candidate ? `${valueText(candidate.value)}?` : fieldText(cell)}</span>;
  return (
    <>
      <Value value={value} />
      <Marks numbers={citations} />
    </>
  );
}

/** Why a row has no result. It stands where the values would, so it is in sight however many fields there are. */
export function reasonOf(session: SessionBrief) {
  const { status, waitingFor, fields, finalAnswer } = session;
  const hasCells = Object.values(fields ?? {}).some((cell) => cell.value !== null || markingOf(cell));
  if (finalAnswer || hasCells) return null;
  if (waitingFor) return <span class="blank lines">Waiting: {troubleText(waitingFor)}</span>;
  const cause = status === 'failed' && causeOf(session);
  return cause ? <span class="failure lines">{troubleText(cause)}</span> : null;
}

function answerCell({ outcome, finalAnswer, answerMode, report }: SessionBrief) {
  if (!finalAnswer || outcome === 'not_found') return null;
  return (
    <>
      {answerMode === 'quotes' && <span class="blank">Quotes: </span>}
      <AnswerLine text={finalAnswer.slice(0, CELL_CHARS)} report={report} />
    </>
  );
}
