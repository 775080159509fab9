import type { CorrectionRequest, SessionBrief } from '@footnote/client';
import { useRef, useState } from 'preact/hooks';
import { client } from '../api.ts';
import { useAction } from '../hooks/useAction.ts';
import { setParams } from '../state/address.ts';
import { rowNumber } from './columns.tsx';
import type { Place } from './usePlace.ts';
import type { RowWindow } from './useRowWindow.ts';
import { cellIn } from './view.ts';

/** Null removes the correction. */
export type Edit = CorrectionRequest | null;

interface Made {
  row: number;
  field: string;
  position: number;
  /** What puts the cell back as it was. */
  reverse: Edit;
}

export type Corrections = ReturnType<typeof useCorrections>;

function reverseOf(session: SessionBrief, field: string): Edit {
  const cell = cellIn(session, field);
  return cell?.corrected ? { value: cell.value } : null;
}

/** Corrects the open cell, and can undo that. With `movesOn`, the next cell opens once it is saved. */
export function useCorrections(id: string, rows: RowWindow, place: Place, movesOn: boolean) {
  const { run, busy, error } = useAction();
  const [made, setMade] = useState<Made[]>([]);
  const [editedAt, setEditedAt] = useState<string>();
  const latest = useRef(place);
  latest.current = place;

  async function send(row: number, field: string, edit: Edit) {
    const { correct, removeCorrection } = client.batches;
    setEditedAt(place.key);
    rows.replace(await (edit ? correct(id, row, field, edit) : removeCorrection(id, row, field)));
  }

  return {
    busy,
    /** A refusal belongs to the cell that it was about. */
    error: editedAt === place.key ? error : null,
    last: made.at(-1),
    /** Resolves to whether it was saved. */
    async edit(session: SessionBrief, field: string, edit: Edit): Promise<boolean> {
      let isSaved = false;
      await run(async () => {
        const row = rowNumber(session);
        await send(row, field, edit);
        isSaved = true;
        setMade([...made, { row, field, position: place.cursor.row, reverse: reverseOf(session, field) }]);
        if (movesOn && edit && latest.current.isOpen && latest.current.key === place.key) latest.current.step(1);
      });
      return isSaved;
    },
    undo: () =>
      run(async () => {
        const last = made.at(-1);
        if (!last) return;
        await send(last.row, last.field, last.reverse);
        setMade(made.slice(0, -1));
        setParams({ row: last.row, column: last.field, at: last.position + 1 });
      }),
  };
}
