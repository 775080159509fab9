import type { SessionBrief } from '@footnote/client';
import type { RefObject } from 'preact';
import { useId, useLayoutEffect } from 'preact/hooks';
import { Icon } from '../ui/Icon.tsx';
import { markingOf, markings, reasonOf, type TableColumn } from './columns.tsx';
import { moveCursor } from './moveCursor.ts';
import { sharedOpening } from './sharedOpening.ts';
import type { Place } from './usePlace.ts';
import type { RowWindow } from './useRowWindow.ts';
import { cellIn, changeView, type View } from './view.ts';

interface RowTableProps {
  grid: RefObject<HTMLTableElement | null>;
  columns: TableColumn[];
  view: View;
  rows: RowWindow;
  place: Place;
  /** The rows that are drawn, of how many, and how many a page key passes. */
  extent: { first: number; last: number; total: number; pageRows: number };
}

/** Draws only the rows in sight. The focus stays on the table, since a cell may be gone after any scroll. */
export function RowTable({ grid, columns, view, rows, place, extent }: RowTableProps) {
  const { first, last, total, pageRows } = extent;
  const { cursor } = place;
  const cursorId = useId();
  const cursorRow = place.isAside || cursor.row < first || cursor.row >= last ? undefined : cursor.row;
  const drawn = Array.from({ length: last - first }, (_, step) => first + step);
  const hasQuestions = columns.some(({ kind }) => kind === 'question');
  const opening = hasQuestions ? sharedOpening(drawn.flatMap((row) => rows.rowAt(row)?.query ?? [])) : '';

  function onKeyDown(event: KeyboardEvent) {
    const next = moveCursor(cursor, event, { rows: total, columns: columns.length, pageRows });
    const opens = event.key === 'Enter' || event.key === ' ';
    if (total === 0 || !(next || opens)) return;
    event.preventDefault();
    if (next) place.move(next);
    else place.open(cursor);
  }

  // With no text selected, a copy takes the cell at the cursor, as in a spreadsheet.
  useLayoutEffect(() => {
    function copy(event: ClipboardEvent) {
      const [session, column] = [place.session ?? rows.rowAt(cursor.row), columns[cursor.column]];
      if (!session || !column || document.activeElement !== grid.current || getSelection()?.toString()) return;
      event.clipboardData?.setData('text/plain', column.text(session));
      event.preventDefault();
    }
    document.addEventListener('copy', copy);
    return () => document.removeEventListener('copy', copy);
  });

  return (
    <table
      ref={grid}
      // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA builds its grid on a table
      role="grid"
      tabIndex={0}
      aria-label="Rows. Press Enter on a cell for its evidence."
      aria-rowcount={total + 1}
      aria-activedescendant={cursorRow === undefined ? undefined : cursorId}
      onKeyDown={onKeyDown}
    >
      <thead>
        <tr aria-rowindex={1}>
          {columns.map((column) => (
            <Header key={column.key} column={column} view={view} />
          ))}
        </tr>
      </thead>
      <tbody style={{ '--rows-above': first, '--rows-below': total - last }}>
        {drawn.map((row) => (
          <Row
            key={row}
            position={row}
            session={rows.rowAt(row)}
            columns={columns}
            opening={opening}
            cursor={row === cursorRow ? { id: cursorId, column: cursor.column } : undefined}
            onOpen={(column) => place.open({ row, column })}
          />
        ))}
      </tbody>
    </table>
  );
}

/** The keyboard sorts from the toolbar, so that a wide table is not forty more stops for Tab. */
function Header({ column: { title, kind, spec, sorting }, view }: { column: TableColumn; view: View }) {
  const isSorted = sorting && sorting.sort === view.sort && sorting.sortField === view.sortField;
  const direction = view.order === 'desc' ? 'descending' : 'ascending';
  const order = isSorted && !view.order ? 'desc' : undefined;
  const sort = () => changeView({ sort: sorting?.sort, sortField: sorting?.sortField, order });
  return (
    <th
      class={`column-${kind}`}
      data-type={spec?.list ? 'list' : spec?.type}
      title={title}
      aria-sort={isSorted ? direction : undefined}
    >
      {sorting ? (
        <button type="button" tabIndex={-1} data-repeats onClick={sort}>
          <span>{title}</span>
          {isSorted && (view.sort || view.order) && <Icon name="up" />}
        </button>
      ) : (
        title
      )}
    </th>
  );
}

interface RowProps {
  position: number;
  session: SessionBrief | undefined;
  columns: TableColumn[];
  opening: string;
  cursor: { id: string; column: number } | undefined;
  onOpen: (column: number) => void;
}

function Row({ position, session, columns, opening, cursor, onOpen }: RowProps) {
  const reason = session && reasonOf(session);
  const lastDrawn = reason ? columns.findIndex(({ kind }) => kind === 'state') + 1 : columns.length - 1;
  return (
    <tr aria-rowindex={position + 2} aria-busy={!session}>
      {columns.slice(0, lastDrawn + 1).map(({ key, kind, spec, cell }, column) => {
        const isReason = reason && column === lastDrawn;
        const isCursor = cursor && Math.min(cursor.column, lastDrawn) === column;
        const marking = session && spec && markingOf(cellIn(session, spec.name));
        return (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the table takes the keys for its cells
          <td
            key={key}
            id={isCursor ? cursor.id : undefined}
            data-cursor={isCursor || undefined}
            class={isReason ? 'reason' : `column-${kind}`}
            colSpan={isReason ? columns.length - column : 1}
            data-marking={marking}
            title={marking && markings[marking]}
            // The first click of two may have moved another cell under the pointer.
            onClick={(event) => event.detail < 2 && onOpen(column)}
          >
            {isReason ? reason : session && cell(session, opening)}
          </td>
        );
      })}
    </tr>
  );
}
