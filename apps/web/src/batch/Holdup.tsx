import type { Batch } from '@footnote/client';
import { client } from '../api.ts';
import { count } from '../format.ts';
import { useAction } from '../hooks/useAction.ts';
import { Trouble } from '../messages/Trouble.tsx';
import { useService } from '../shell/service.ts';
import { ErrorNotice, Notice } from '../ui/Notice.tsx';

/** Why a batch is not moving, or did not do all that it was asked. */
export function Holdup({ batch: { id, status, pausedReason, waitingFor, retrying, failedRedos } }: { batch: Batch }) {
  const reason = status === 'paused' && !retrying ? pausedReason : waitingFor;
  return (
    <>
      {retrying && <Notice tone="info">Only the retried rows are running. The others stay paused.</Notice>}
      {reason && (
        <Notice
          tone="warning"
          title={reason === pausedReason ? 'Paused:' : 'Waiting:'}
          action={reason.includes('--change-model') && <ChangeModel id={id} />}
        >
          <Trouble reason={reason} />
        </Notice>
      )}
      {failedRedos > 0 && (
        <Notice tone="warning">
          {count(failedRedos, 'row')} could not be researched again, and kept the earlier result. Open a row marked “!”
          for the cause, or retry.
        </Notice>
      )}
    </>
  );
}

/** For a batch that lacks the model that it was begun with. */
function ChangeModel({ id }: { id: string }) {
  const { run, error } = useAction();
  const model = useService().value?.model;
  return (
    <div class="stack">
      <button type="button" class="button" onClick={() => run(() => client.batches.resume(id, { changeModel: true }))}>
        {model ? `Go on with ${model}` : 'Go on in quotes'}
      </button>
      <ErrorNotice error={error} />
    </div>
  );
}
