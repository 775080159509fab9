import type { Batch } from '@footnote/client';
import { client } from '../api.ts';
import { FieldsEditor } from '../ask/FieldsEditor.tsx';
import { blankField, fieldsSchema, withFields } from '../ask/fields.ts';
import { count } from '../format.ts';
import { useAction } from '../hooks/useAction.ts';
import { once } from '../state/once.ts';
import { useStored } from '../state/stored.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';

const oneBlankField = { fields: withFields([], [blankField]) };

export function AddColumn({ batch: { id, total }, onClose }: { batch: Batch; onClose: () => void }) {
  const { draft, update, clear } = useStored(`add-fields:${id}`, oneBlankField);
  const { run, busy, error } = useAction();

  async function add() {
    const fields = fieldsSchema(draft.fields);
    if (!fields) throw new Error('Give the new column a name.');
    await once(`add-fields:${id}`, fields, (call) => client.batches.addFields(id, { fields }, call));
    clear();
    onClose();
  }

  function submit(event: Event) {
    event.preventDefault();
    run(add);
  }

  return (
    <Dialog kind="prompt" title="Add a column" onClose={onClose}>
      <form class="stack add-column" onSubmit={submit}>
        <p class="hint">
          Each row looks first in the pages that it has read, and searches only if they don’t say. Other cells stay as
          they are.
        </p>
        <FieldsEditor fields={draft.fields} onChange={(fields) => update({ fields })} />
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
