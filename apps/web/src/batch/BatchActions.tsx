import type { Batch } from '@footnote/client';
import { client } from '../api.ts';
import { count } from '../format.ts';
import { useAction } from '../hooks/useAction.ts';
import { links } from '../links.ts';
import { setParams, useParams } from '../state/address.ts';
import { once } from '../state/once.ts';
import { ConfirmButton } from '../ui/ConfirmButton.tsx';
import { Icon } from '../ui/Icon.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { AddColumn } from './AddColumn.tsx';
import { Downloads } from './Downloads.tsx';
import { Summary } from './Summary.tsx';

/** A dialog that was opened here, and not by its address, is a step in the history. Closing it takes that step back. */
let isAStep = false;

function openDialog(dialog: 'add' | 'summary') {
  setParams({ dialog }, { push: true });
  isAStep = true;
}

function closeDialog() {
  if (isAStep) history.back();
  else setParams({ dialog: undefined });
  isAStep = false;
}

export function BatchActions({ batch }: { batch: Batch }) {
  const { run, busy, error } = useAction();
  const { dialog } = useParams();
  const { id, status, total } = batch;
  const change = (action: 'pause' | 'resume' | 'cancel') => () => run(() => client.batches[action](id));
  const remove = () => run(() => client.batches.delete(id).then(() => location.replace(links.batchHistory)));
  const ended = status === 'completed' || status === 'cancelled';

  async function rerun() {
    const next = await once(`rerun:${id}`, id, (call) => client.batches.rerun(id, {}, call));
    location.assign(links.batch(next.id));
  }

  return (
    <>
      <div class="actions" aria-busy={busy}>
        {ended ? (
          <>
            <button key="add" type="button" class="button" onClick={() => openDialog('add')}>
              <Icon name="plus" />
              Add a column
            </button>
            <ConfirmButton
              key="rerun"
              label="Run again"
              question={`Run ${count(total, 'row')} again?`}
              consequence="A new batch reads fresh pages and shows what changed. It takes your corrections along, and this one stays as it is."
              isHarmless
              onConfirm={() => run(rerun)}
            />
          </>
        ) : (
          <>
            <button key="pause" type="button" class="button" onClick={change(status === 'paused' ? 'resume' : 'pause')}>
              {status === 'paused' ? 'Resume' : 'Pause'}
            </button>
            <ConfirmButton
              key="cancel"
              label="Cancel"
              question="Cancel this batch?"
              consequence="Finished rows are kept, and a retry takes up the others again."
              onConfirm={change('cancel')}
            />
          </>
        )}
        <button type="button" class="button" onClick={() => openDialog('summary')}>
          Summary
        </button>
        <Downloads batch={batch} run={run} />
        {ended && (
          <ConfirmButton
            label="Delete"
            question="Delete this batch?"
            consequence="Its rows, answers, corrections and quotes are deleted. This cannot be undone."
            onConfirm={remove}
          />
        )}
      </div>
      <ErrorNotice error={error} />
      {dialog === 'add' && <AddColumn batch={batch} onClose={closeDialog} />}
      {dialog === 'summary' && <Summary id={id} onClose={closeDialog} />}
    </>
  );
}
