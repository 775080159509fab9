export interface Cursor {
  row: number;
  column: number;
}

interface Extent {
  rows: number;
  columns: number;
  pageRows: number;
}

const within = (index: number, length: number) => Math.max(0, Math.min(index, length - 1));

/** Where a key takes the table's cursor, or null if it is no key for moving. */
export function moveCursor({ row, column }: Cursor, event: KeyboardEvent, extent: Extent): Cursor | null {
  const moves: Record<string, Cursor> = {
    ArrowUp: { row: row - 1, column },
    ArrowDown: { row: row + 1, column },
    ArrowLeft: { row, column: column - 1 },
    ArrowRight: { row, column: column + 1 },
    PageUp: { row: row - extent.pageRows, column },
    PageDown: { row: row + extent.pageRows, column },
    Home: { row: 0, column },
    End: { row: extent.rows, column },
  };
  const next = moves[event.key];
  // With Alt or Command, the arrows are the browser's back and forward.
  if (!next || event.altKey || event.metaKey) return null;
  return { row: within(next.row, extent.rows), column: within(next.column, extent.columns) };
}
