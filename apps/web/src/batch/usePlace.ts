import type { Batch, SessionBrief } from '@footnote/client';
import { useCallback, useLayoutEffect, useRef } from 'preact/hooks';
import { client } from '../api.ts';
import { type Task, useTask } from '../hooks/useTask.ts';
import { type Params, setParams } from '../state/address.ts';
import { rowNumber, type TableColumn } from './columns.tsx';
import type { Cursor } from './moveCursor.ts';
import type { RowWindow } from './useRowWindow.ts';
import { cellIn, choosesCells, isChosen, type View } from './view.ts';

/** As `row`: whichever row is at the cursor, which opens as soon as it has loaded. */
export const AT_CURSOR = 'cursor';

const counting = (text: string | undefined) => (/^[1-9]\d{0,5}$/.test(text ?? '') ? Number(text) : undefined);

/** The cursor's position in the view. A link to a row of the whole table need not give it. */
export const positionIn = ({ at, row }: Params) => (counting(at) ?? counting(row) ?? 1) - 1;

interface Surroundings {
  batch: Batch;
  params: Params;
  view: View;
  columns: TableColumn[];
  rows: RowWindow;
  total: number;
}

export type Place = ReturnType<typeof usePlace>;

/**
 * The table's cursor and the open cell, which the address holds as `at`, `column` and `row`. The open row is known
 * by its number, so it stays open when the rows around it move, and when it leaves the view.
 */
export function usePlace({ batch, params, view, columns, rows, total }: Surroundings) {
  const isOpen = params.row === AT_CURSOR || counting(params.row) !== undefined;
  const row = counting(params.row);
  const found = row === undefined ? undefined : rows.positionOf(row);
  const position = found ?? Math.min(positionIn(params), Math.max(0, total - 1));
  const named = columns.findIndex(({ key }) => key === params.column);
  const column = named === -1 ? 1 : named;
  const open = useOpenRow(batch, row, found === undefined ? undefined : rows.rowAt(found));

  /** The columns at which stepping stops in a row: the cells that the view chose, or else the cursor's own. */
  function stopsIn(session: SessionBrief | undefined): number[] {
    if (!choosesCells(view)) return [column];
    return columns.flatMap(({ spec }, at) => (session && spec && isChosen(view, cellIn(session, spec.name)) ? at : []));
  }

  /** Without a column, it goes to the row's first stop. */
  function go(to: number, toColumn: number | undefined, opens: boolean) {
    const session = rows.rowAt(to);
    const key = columns[toColumn ?? stopsIn(session)[0] ?? -1]?.key;
    const opened = session ? rowNumber(session) : AT_CURSOR;
    setParams({ at: to + 1, column: key, row: opens ? opened : undefined }, { push: opens && !isOpen });
  }

  function neighbour(direction: 1 | -1): [position: number, column: number | undefined] | undefined {
    const stops = stopsIn(open.session);
    const inRow = direction > 0 ? stops.find((stop) => stop > column) : stops.findLast((stop) => stop < column);
    if (found !== undefined && inRow !== undefined) return [position, inRow];
    // The row after one that has left the view has taken its position.
    const from = found ?? positionIn(params);
    const hasLeft = row !== undefined && found === undefined && (rows.rowAt(position) || stops.length === 0);
    const to = hasLeft && direction > 0 ? from : from + direction;
    return to >= 0 && to < total ? [to, stopsIn(rows.rowAt(to)).at(direction > 0 ? 0 : -1)] : undefined;
  }

  const awaited = params.row === AT_CURSOR && rows.rowAt(position) !== undefined;
  useLayoutEffect(() => {
    if (awaited) go(position, named === -1 ? undefined : named, true);
    else if (found !== undefined && found !== positionIn(params)) setParams({ at: found + 1 });
    else if (params.row === AT_CURSOR && rows.total === 0) setParams({ row: undefined });
  });

  return {
    ...open,
    isOpen,
    cursor: { row: position, column },
    /** The open row is no longer among those at the cursor. */
    isAside: row !== undefined && found === undefined,
    /** Changes when the person moves, but not when the rows do. */
    key: `${row ?? position}:${column}`,
    move: (to: Cursor) => go(to.row, to.column, isOpen),
    open: (to: Cursor) => go(to.row, to.column, true),
    close: () => setParams({ row: undefined }, { push: true }),
    canStep: (direction: 1 | -1) => neighbour(direction) !== undefined,
    step(direction: 1 | -1) {
      const to = neighbour(direction);
      if (to) go(...to, true);
    },
  };
}

/** The open row: from the table's own rows, or else loaded by itself. */
function useOpenRow({ id, completedAt }: Batch, row: number | undefined, inTable: SessionBrief | undefined) {
  const missing = inTable ? undefined : row;
  const lastSeen = useRef<SessionBrief>(undefined);
  const { error, reload } = useTask(
    useCallback<Task<SessionBrief>>(
      async (publish, signal) => {
        if (missing === undefined) return;
        const [session] = (await client.batches.rows(id, { offset: missing - 1, limit: 1 }, { signal })).items;
        if (!session) throw new Error('This batch has no such row.');
        if (!signal.aborted) lastSeen.current = session;
        publish(session);
      },
      [id, missing, completedAt],
    ),
  );
  if (inTable) lastSeen.current = inTable;
  const session = lastSeen.current && rowNumber(lastSeen.current) === row ? lastSeen.current : undefined;
  return { session, error: missing === undefined ? undefined : error, reload };
}
