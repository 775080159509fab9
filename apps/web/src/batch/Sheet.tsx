import type { Batch } from '@footnote/client';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { useParams } from '../state/address.ts';
import { Icon } from '../ui/Icon.tsx';
import { Empty, ErrorNotice } from '../ui/Notice.tsx';
import { CellPanel } from './CellPanel.tsx';
import { markings, tableColumns } from './columns.tsx';
import { rowsIn } from './counts.ts';
import { RowTable } from './RowTable.tsx';
import { Toolbar } from './Toolbar.tsx';
import { AT_CURSOR, positionIn, usePlace } from './usePlace.ts';
import { useRowWindow } from './useRowWindow.ts';
import { ROW_HEIGHT, revealCell, useViewport } from './useViewport.ts';
import { fieldNames, queryOf, viewOf } from './view.ts';

const SPARE_ROWS = 8;

/** A batch's table, with the open cell beside it. A trial is only looked at: it has no filters and no corrections. */
export function Sheet({ batch, isTrial = false }: { batch: Batch; isTrial?: boolean }) {
  const scroller = useRef<HTMLDivElement>(null);
  const grid = useRef<HTMLTableElement>(null);
  const params = useParams();
  const view = viewOf(params, batch);
  const query = queryOf(view);
  const viewKey = JSON.stringify(query);
  const columns = useMemo(() => tableColumns(batch, view.field), [batch, view.field]);

  const { top, size } = useViewport(scroller, batch.id, viewKey, positionIn(params));
  const rows = useRowWindow(batch, query, Math.max(0, top - SPARE_ROWS), top + size + SPARE_ROWS);
  const total = rows.total ?? rowsIn(batch, view.state);
  const last = Math.min(total, top + size + SPARE_ROWS);
  const first = Math.min(last, Math.max(0, top - SPARE_ROWS));
  const place = usePlace({ batch, params, view, columns, rows, total });
  const focusTable = () => grid.current?.focus({ preventScroll: true });

  // A table that has just been put back where it was left stays there, unless a cell is open.
  const shownView = useRef<string>(undefined);
  useLayoutEffect(() => {
    const { row, column } = place.cursor;
    if (scroller.current && (shownView.current === viewKey || place.isOpen)) revealCell(scroller.current, row, column);
  }, [place.key, place.isOpen]);
  useLayoutEffect(() => {
    shownView.current = viewKey;
  }, [viewKey]);
  useLayoutEffect(() => {
    if (!place.isOpen) return;
    focusTable();
    scroller.current?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, [place.isOpen, params.row === AT_CURSOR]);

  return (
    <>
      {!isTrial && <Toolbar batch={batch} view={view} rows={rows} />}
      <ErrorNotice error={rows.error} retry={rows.reload} />
      <div class={`sheet ${place.isOpen ? 'open' : ''}`}>
        <div class="rows" ref={scroller} style={{ '--row-height': `${ROW_HEIGHT}px` }}>
          <RowTable {...{ grid, columns, view, rows, place }} extent={{ first, last, total, pageRows: size - 2 }} />
          {total === 0 &&
            (view.cell === 'doubtful' ? (
              <Empty title="No doubtful cells here">Clear the filters to see every row.</Empty>
            ) : (
              <Empty title="No such rows now">Change the filters, or clear them.</Empty>
            ))}
        </div>
        {place.isOpen && (
          <CellPanel {...{ batch, columns, view, rows, place, total, focusTable }} isReadOnly={isTrial} />
        )}
      </div>
      {fieldNames(batch).length > 0 && <Legend />}
    </>
  );
}

function Legend() {
  return (
    <p class="legend hint">
      <span data-marking="low">
        <bdi>{markings.low}</bdi>
      </span>
      <span data-marking="candidate">
        <span class="blank">{markings.candidate}?</span>
      </span>
      <span data-marking="corrected">
        <Icon name="pencil" />
        {markings.corrected}
      </span>
    </p>
  );
}
