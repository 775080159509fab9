import type { Session } from '@footnote/client';
import { hasEnded } from '@footnote/contract';
import { answerAsMarkdown, answerAsText } from '@footnote/contract/render';
import { client } from '../api.ts';
import { useAction } from '../hooks/useAction.ts';
import { links } from '../links.ts';
import { ConfirmButton } from '../ui/ConfirmButton.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Download, DownloadMenu } from '../ui/DownloadMenu.tsx';
import { Icon } from '../ui/Icon.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { canRetry } from './errors.ts';

function exportMarkdown(session: Session) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([answerAsMarkdown(session)], { type: 'text/markdown' }));
  link.download = `${
    session.query
      .slice(0, 60)
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join('-') ?? 'answer'
  }.md`;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function SessionActions({ session }: { session: Session }) {
  const { run, error } = useAction();
  const { id, status, list } = session;
  const change = (action: 'cancel' | 'retry') => () => run(() => client.sessions[action](id));
  const remove = () => run(() => client.sessions.delete(id).then(() => location.replace(links.history)));

  return (
    <>
      <div class="actions">
        {!hasEnded(session) && (
          <button type="button" class="button" onClick={change('cancel')}>
            Cancel
          </button>
        )}
        {(status === 'failed' || status === 'cancelled') && canRetry(session) && (
          <button type="button" class="button primary" onClick={change('retry')}>
            Retry
          </button>
        )}
        {list && list.items.length > 0 && (
          <DownloadMenu>
            {(['xlsx', 'csv', 'jsonl'] as const).map((format) => (
              <Download
                key={format}
                format={format}
                href={`/v1/lists/${encodeURIComponent(id)}/results?format=${format}`}
                guard={(download) => run(() => client.sessions.get(id).then(download))}
              />
            ))}
          </DownloadMenu>
        )}
        {status === 'completed' && !list && (
          <>
            <CopyButton label="Copy" text={() => answerAsText(session)} />
            <button type="button" class="button" onClick={() => exportMarkdown(session)}>
              <Icon name="download" />
              Export Markdown
            </button>
          </>
        )}
        {hasEnded(session) && !session.batchId && (
          <ConfirmButton
            label="Delete"
            question={list ? 'Delete this list?' : 'Delete this question?'}
            consequence={`${list ? 'A batch that was started from it stays' : 'Its answer and quotes are deleted too'}. This cannot be undone.`}
            onConfirm={remove}
          />
        )}
      </div>
      <ErrorNotice error={error} />
    </>
  );
}
