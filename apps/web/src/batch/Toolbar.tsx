import type { Batch } from '@footnote/client';
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { client } from '../api.ts';
import { count, number } from '../format.ts';
import { useAction } from '../hooks/useAction.ts';
import { type Task, useTask } from '../hooks/useTask.ts';
import { once } from '../state/once.ts';
import { ConfirmButton } from '../ui/ConfirmButton.tsx';
import { Icon } from '../ui/Icon.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { StateFilter } from './StateFilter.tsx';
import { AT_CURSOR } from './usePlace.ts';
import type { RowWindow } from './useRowWindow.ts';
import { cellKinds, changeView, choiceOf, confidences, fieldNames, isFiltered, sorts, type View } from './view.ts';

const TYPING_MS = 250;
const RECOUNT_MS = 10_000;
/** Tells a field from the other things that rows are sorted by. */
const BY_FIELD = 'field:';

const NO_FILTERS = Object.fromEntries(
  ['state', 'field', 'cell', 'confidence', 'changed', 'q'].map((name) => [name, undefined]),
);

interface ToolbarProps {
  batch: Batch;
  view: View;
  rows: RowWindow;
}

/** Chooses and orders the rows, and acts on those that are chosen. */
export function Toolbar({ batch, view, rows }: ToolbarProps) {
  const { run, error } = useAction();
  const fields = fieldNames(batch);
  const choice = choiceOf(view);
  const retry = () =>
    run(() => once(`retry:${batch.id}`, choice, (call) => client.batches.retry(batch.id, choice, call)));
  const choose = (name: string) => (value: string) => changeView({ [name]: value });

  return (
    <>
      <div class="spread">
        <StateFilter batch={batch} state={view.state} onChange={(state) => changeView({ state })} />
        <div class="actions">
          <Retry view={view} rows={rows.retryable ?? 0} onRetry={retry} />
          {fields.length > 0 && rows.total !== undefined && <Review batch={batch} view={view} />}
        </div>
      </div>
      <ErrorNotice error={error} />
      <search class="filters" aria-label="Filter and sort the rows">
        <TextFilter words={view.q ?? ''} />
        {fields.length > 0 && (
          <>
            <Choice
              label="Field"
              none="All"
              choices={fields.map((name) => [name, name])}
              value={view.field}
              onChange={choose('field')}
            />
            <Choice label="Cells" choices={Object.entries(cellKinds)} value={view.cell} onChange={choose('cell')} />
            <Choice
              label="Confidence"
              choices={Object.entries(confidences)}
              value={view.confidence}
              onChange={choose('confidence')}
            />
          </>
        )}
        <Sorting view={view} fields={fields} />
        {batch.previousId && (
          <label class="check">
            <input
              type="checkbox"
              checked={view.changed === true}
              onChange={() => changeView({ changed: view.changed ? undefined : 'true' })}
            />
            Changed
          </label>
        )}
        <p class="hint matches">
          <span role="status">
            {isFiltered(view) && rows.total !== undefined && `${number(rows.total)} of ${count(batch.total, 'row')}`}
          </span>
          {(isFiltered(view) || view.field) && (
            <button type="button" class="link" onClick={() => changeView(NO_FILTERS)}>
              Clear filters
            </button>
          )}
        </p>
      </search>
    </>
  );
}

/** Rows that have a result are researched again only after a question. */
function Retry({ view, rows, onRetry }: { view: View; rows: number; onRetry: () => void }) {
  if (rows === 0) return null;
  const label = `Retry ${count(rows, 'row')}`;
  if (isFiltered(view) && view.state !== 'failed' && view.state !== 'cancelled') {
    return (
      <ConfirmButton
        label={label}
        question={`Research ${count(rows, 'row')} again?`}
        consequence="The rows in view start over on fresh pages. Each keeps its result until it has a new one, and your corrections stay."
        isHarmless
        onConfirm={onRetry}
      />
    );
  }
  return (
    <>
      {!isFiltered(view) && <span class="hint">Failed or cancelled:</span>}
      <button type="button" class="button" onClick={onRetry}>
        {label}
      </button>
    </>
  );
}

/** Opens the first doubtful cell of the rows in view. */
function Review({ batch, view }: { batch: Batch; view: View }) {
  const { id, completedAt, status } = batch;
  const { state, field, changed, q } = view;
  const { value: doubtful } = useTask(
    useCallback<Task<number>>(
      async (publish, signal) => {
        const query = { state, field, changed, q, cell: 'doubtful', limit: 1 } as const;
        publish((await client.batches.rows(id, query, { signal })).total);
      },
      [id, completedAt, state, field, changed, q],
    ),
    { everyMs: status === 'running' ? RECOUNT_MS : undefined },
  );
  if (!doubtful) return null;
  const start = () => changeView({ cell: 'doubtful', confidence: undefined, row: AT_CURSOR, column: undefined });
  return (
    <button type="button" class="button primary" onClick={start}>
      Review {count(doubtful, 'doubtful row')}
      <Icon name="arrow" />
    </button>
  );
}

function TextFilter({ words }: { words: string }) {
  const [typed, setTyped] = useState(words);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  // Back, or Clear filters, changes the words from outside.
  useLayoutEffect(() => setTyped((last) => (last.trim() === words ? last : words)), [words]);
  useEffect(() => () => clearTimeout(timer.current), []);

  function type(text: string) {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => changeView({ q: text.trim() }, { push: !words }), TYPING_MS);
  }

  return (
    <div class="search">
      <Icon name="search" />
      <input
        type="search"
        dir="auto"
        aria-label="Find in the rows"
        aria-keyshortcuts="/"
        placeholder="Find in the rows"
        maxLength={200}
        value={typed}
        onInput={(event) => type(event.currentTarget.value)}
      />
    </div>
  );
}

function Sorting({ view, fields }: { view: View; fields: string[] }) {
  const choices = [
    ...Object.entries(sorts).filter(([sort]) => sort !== 'confidence' || fields.length > 0),
    ...fields.map((name) => [BY_FIELD + name, name]),
  ];
  function sortBy(value: string) {
    const sortField = value.startsWith(BY_FIELD) ? value.slice(BY_FIELD.length) : undefined;
    changeView({ sort: sortField ? 'value' : value, sortField });
  }
  return (
    <div class="sorting">
      <Choice
        label="Sort by"
        none="Row"
        choices={choices}
        value={view.sortField ? BY_FIELD + view.sortField : view.sort}
        onChange={sortBy}
      />
      <button
        type="button"
        class="button square"
        aria-label="Descending"
        aria-pressed={view.order === 'desc'}
        onClick={() => changeView({ order: view.order ? undefined : 'desc' })}
      >
        <Icon name="up" />
      </button>
    </div>
  );
}

interface ChoiceProps {
  label: string;
  /** What it is called when nothing is chosen. */
  none?: string;
  choices: string[][];
  value: string | undefined;
  onChange: (value: string) => void;
}

function Choice({ label, none = 'Any', choices, value = '', onChange }: ChoiceProps) {
  return (
    <label class={`choice ${value ? 'chosen' : ''}`}>
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {[['', none], ...choices].map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
