import type { BatchPreview, UploadRequest } from '@footnote/client';
import { searchForecast } from '@footnote/contract/render';
import { client } from '../api.ts';
import { Holdup } from '../batch/Holdup.tsx';
import { Sheet } from '../batch/Sheet.tsx';
import { count } from '../format.ts';
import { useAction } from '../hooks/useAction.ts';
import { useLive } from '../hooks/useLive.ts';
import { links } from '../links.ts';
import { useService } from '../shell/service.ts';
import { once } from '../state/once.ts';
import { Icon } from '../ui/Icon.tsx';
import { ErrorNotice, Notice, Pending } from '../ui/Notice.tsx';
import { batchRequest, type Draft, type useDraft } from './draft.ts';
import { bytesOf, type ChosenFile, forgetFile } from './keptFile.ts';
import { FIRST_ROWS, firstQuestions } from './QuestionStep.tsx';
import { UnfitRows } from './UnfitRows.tsx';
import { forgetPreviews } from './usePreview.ts';

/** Everything that a trial's results depend on, or null while the form has a fault. */
function askedIn(draft: Draft, { sheet }: BatchPreview): string | null {
  try {
    return JSON.stringify(batchRequest(draft, sheet));
  } catch {
    return null;
  }
}

interface RunStepProps extends ReturnType<typeof useDraft> {
  file: ChosenFile;
  preview: BatchPreview;
}

export function RunStep({ draft, update, clear, file, preview }: RunStepProps) {
  const { run, busy, error } = useAction();
  const { problem } = firstQuestions(preview, draft);
  const providers = useService().value?.providers ?? [];
  const forecast = draft.options.search && !draft.siteColumn && searchForecast(providers, preview.total);
  const { trial } = draft;

  async function create(place: string, more: UploadRequest = {}) {
    const request = { ...batchRequest(draft, preview.sheet), ...more };
    const bytes = await bytesOf(file);
    return once(place, [file, request], (call) => client.batches.create({ ...request, file: bytes }, call));
  }

  async function tryRows() {
    const { id } = await create('trial', { name: `Trial of ${file.name}`.slice(0, 255), limit: FIRST_ROWS });
    update({ trial: { id, asked: askedIn(draft, preview) ?? '' } });
  }

  async function start() {
    const { id } = await create('new-batch');
    clear();
    forgetFile(file);
    forgetPreviews();
    // A large file takes a while, and the person may have gone on to another page.
    if (location.href.includes(links.newBatch)) location.assign(links.batch(id));
  }

  return (
    <>
      {!problem && <UnfitRows draft={draft} preview={preview} />}
      <div class="actions" aria-busy={busy}>
        {preview.total > FIRST_ROWS && (
          <button type="button" class="button" disabled={problem !== undefined} onClick={() => run(tryRows)}>
            Try five rows
          </button>
        )}
        <button type="button" class="button primary" disabled={problem !== undefined} onClick={() => run(start)}>
          Start {count(preview.total, 'row')}
          <Icon name="arrow" />
        </button>
        <span class="hint" role="status">
          {busy && 'Sending the file…'}
          {problem && 'The question is not ready yet.'}
        </span>
      </div>
      {forecast && <p class="hint">{forecast}</p>}
      <ErrorNotice error={error} />
      {trial && <Trial key={trial.id} id={trial.id} isOutdated={trial.asked !== askedIn(draft, preview)} />}
    </>
  );
}

function Trial({ id, isOutdated }: { id: string; isOutdated: boolean }) {
  const live = useLive(client.batches, id);
  if (live.gone) return null;
  if (!live.value) return <Pending {...live} />;
  return (
    <div class={`stack ${isOutdated ? 'outdated' : ''}`}>
      <ErrorNotice error={live.error} retry={live.reload} />
      {isOutdated && (
        <Notice tone="warning" title="This trial is out of date.">
          The question, fields or options have changed since. Try five rows again to see what they give.
        </Notice>
      )}
      <Holdup batch={live.value} />
      <Sheet batch={live.value} isTrial />
      <p class="hint">Open a cell to check its evidence. Change the question or the fields above, and try again.</p>
    </div>
  );
}
