import type { Batch } from '@footnote/client';
import { foldName } from '@footnote/contract/input';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { client } from '../api.ts';
import { FieldsEditor } from '../ask/FieldsEditor.tsx';
import { blankField, type FieldDraft, fieldsSchema, withFields } from '../ask/fields.ts';
import { count } from '../format.ts';
import { useAction } from '../hooks/useAction.ts';
import { setParams } from '../state/address.ts';
import { once } from '../state/once.ts';
import { useStored } from '../state/stored.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { fieldNames } from './view.ts';

const oneBlankField = { fields: withFields([], [blankField]) };

export function AddColumn({ batch, onClose }: { batch: Batch; onClose: () => void }) {
  const { id, total } = batch;
  const form = useRef<HTMLFormElement>(null);
  const { draft, update, clear } = useStored(`add-fields:${id}`, oneBlankField);
  const { run, busy, error } = useAction();

  // The dialog has just put the focus on its Close button.
  useLayoutEffect(() => form.current?.querySelector('input')?.focus(), []);

  /** A ready-made set leaves out the columns that the batch has. */
  function edit(fields: FieldDraft[]) {
    const taken = fieldNames(batch).map(foldName);
    const isNew = ({ key }: FieldDraft) => draft.fields.every((field) => field.key !== key);
    update({ fields: fields.filter((field) => !isNew(field) || !taken.includes(foldName(field.name))) });
  }

  async function add() {
    const fields = fieldsSchema(draft.fields);
    if (!fields) throw new Error('Give the new column a name.');
    await once(`add-fields:${id}`, fields, (call) => client.batches.addFields(id, { fields }, call));
    clear();
    onClose();
    setParams({ field: undefined, column: Object.keys(fields.properties).at(-1) });
  }

  function submit(event: Event) {
    event.preventDefault();
    run(add);
  }

  return (
    <Dialog kind="prompt" title="Add a column" onClose={onClose}>
      <form ref={form} class="stack add-column" onSubmit={submit}>
        <p class="hint">
          Each row looks first in the pages that it has read, and searches only if they don’t say. Other cells stay as
          they are.
        </p>
        <FieldsEditor fields={draft.fields} onChange={edit} />
        <ErrorNotice error={error} />
        <div class="actions end" aria-busy={busy}>
          <button type="submit" class="button primary">
            Fill in {count(total, 'row')}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
