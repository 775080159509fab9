import type { Batch, SessionBrief } from '@footnote/client';
import { hasEnded, stateOf } from '@footnote/contract';
import { cellText } from '@footnote/contract/input';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { client } from '../api.ts';
import { number } from '../format.ts';
import { useAction } from '../hooks/useAction.ts';
import { links } from '../links.ts';
import { Trouble } from '../messages/Trouble.tsx';
import { canRetry } from '../session/errors.ts';
import { Result } from '../session/Result.tsx';
import { once } from '../state/once.ts';
import { Badge } from '../ui/Badge.tsx';
import { Facts } from '../ui/Facts.tsx';
import { Icon } from '../ui/Icon.tsx';
import { ErrorNotice, Notice, Pending } from '../ui/Notice.tsx';
import { CorrectionForm } from './CorrectionForm.tsx';
import { rowNumber, type TableColumn } from './columns.tsx';
import { FieldEvidence } from './FieldEvidence.tsx';
import { Shortcut, useShortcuts } from './shortcuts.tsx';
import { useCorrections } from './useCorrections.ts';
import type { Place } from './usePlace.ts';
import type { RowWindow } from './useRowWindow.ts';
import { cellIn, choosesCells, type View } from './view.ts';

interface CellPanelProps {
  batch: Batch;
  columns: TableColumn[];
  view: View;
  rows: RowWindow;
  place: Place;
  total: number;
  focusTable: () => void;
  isReadOnly: boolean;
}

/** The open cell beside its evidence. It is no dialog: the table keeps the focus, and its keys go on working. */
export function CellPanel({ batch, columns, view, rows, place, total, focusTable, isReadOnly }: CellPanelProps) {
  const panel = useRef<HTMLElement>(null);
  const corrections = useCorrections(batch.id, rows, place, choosesCells(view));
  const { session } = place;
  const spec = columns[place.cursor.column]?.spec;
  const cell = session && spec && cellIn(session, spec.name);
  const { last } = corrections;
  useShortcuts(panel);
  // The control that had the focus may have gone with the last cell.
  useLayoutEffect(() => {
    if (document.activeElement === document.body) focusTable();
  }, [place.key, cell?.corrected, last]);

  // The value may stand far down a long quote.
  useLayoutEffect(() => {
    panel.current?.querySelector('.panel-body > .stack mark')?.scrollIntoView({ block: 'nearest' });
  }, [place.key, session?.id]);

  function close() {
    place.close();
    focusTable();
  }

  const stepper = (direction: 1 | -1) => ({
    class: 'button',
    'aria-disabled': !place.canStep(direction),
    'data-repeats': true,
    onClick: () => place.step(direction),
  });

  return (
    <aside ref={panel} class="panel" aria-label="Evidence" tabIndex={-1}>
      <div class="panel-head">
        <Shortcut press="k" aria-label="Previous" {...stepper(-1)}>
          <Icon name="back" />
        </Shortcut>
        <Shortcut press="j" {...stepper(1)}>
          Next
        </Shortcut>
        <span class="hint">{!place.isAside && `${number(place.cursor.row + 1)} of ${number(total)}`}</span>
        <button type="button" class="button quiet square" aria-label="Close" aria-keyshortcuts="Escape" onClick={close}>
          <Icon name="close" />
        </button>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what takes the focus */}
      <div key={place.key} class="panel-body" tabIndex={0}>
        {session ? (
          <>
            <header>
              <h2 dir="auto">{(cell && columns[1]?.text(session)) || session.query}</h2>
              <p class="meta">
                <span>Row {number(rowNumber(session))}</span>
                <Badge state={stateOf(session)} />
                <a href={links.session(session.id)}>See how it was researched</a>
              </p>
            </header>
            {cell && <RedoNotice session={session} />}
            {cell ? <FieldEvidence session={session} spec={spec} cell={cell} /> : <Result session={session} />}
            <details>
              <summary>The row’s own cells</summary>
              <Facts facts={Object.entries(session.row?.cells ?? {}).map(([name, own]) => [name, cellText(own)])} />
            </details>
            {!isReadOnly && <RetryRow id={batch.id} session={session} />}
          </>
        ) : (
          <Pending error={place.error} reload={place.reload} />
        )}
      </div>
      {!isReadOnly && (
        <div class="panel-foot">
          {session && spec && hasEnded(session) && (
            <CorrectionForm key={place.key} {...{ session, spec, corrections, focusTable }} />
          )}
          <ErrorNotice error={corrections.error} />
          {last && (
            <p class="hint saved">
              <span role="status">
                Saved <bdi>{last.field}</bdi> in row {number(last.row)}.
                {choosesCells(view) && cell?.corrected && !place.canStep(1) && ' That was the last.'}
              </span>
              <Shortcut press="u" class="link" onClick={corrections.undo}>
                Undo
              </Shortcut>
            </p>
          )}
        </div>
      )}
    </aside>
  );
}

function RedoNotice({ session }: { session: SessionBrief }) {
  if (!hasEnded(session))
    return <Notice tone="info">This row is being researched again. This is its earlier value.</Notice>;
  if (!session.redo?.failure) return null;
  return (
    <Notice tone="warning" title="The earlier result stands.">
      <Trouble reason={session.redo.failure} />
    </Notice>
  );
}

function RetryRow({ id, session }: { id: string; session: SessionBrief }) {
  const { run, error } = useAction();
  const choice = { rows: [rowNumber(session)] };
  if (!hasEnded(session) || !canRetry(session)) return null;
  const retry = () => run(() => once(`retry:${id}`, choice, (call) => client.batches.retry(id, choice, call)));
  return (
    <>
      <button type="button" class="link" onClick={retry}>
        Research this row again
      </button>
      <ErrorNotice error={error} />
    </>
  );
}
