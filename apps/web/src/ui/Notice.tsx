import type { ComponentChildren } from 'preact';
import { useService } from '../shell/service.ts';
import { Prose } from './Prose.tsx';

interface NoticeProps {
  tone: 'info' | 'warning' | 'error';
  title?: string;
  children: ComponentChildren;
  action?: ComponentChildren;
}

export function Notice({ tone, title, children, action }: NoticeProps) {
  return (
    <div class={`notice ${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <div>
        {title && <strong>{title} </strong>}
        {children}
      </div>
      {action}
    </div>
  );
}

/** The banner above the page has the cause. */
const AFTER_OUTAGE = {
  load: 'This will load when Footnote is back.',
  action: 'That may not have gone through. Try again when Footnote is back.',
};

/** Shows nothing until there is an error. */
export function ErrorNotice({ error, retry }: { error: string | null | undefined; retry?: () => void }) {
  const outage = useService().error;
  if (!error) return null;
  const again = retry && (
    <button type="button" class="button" onClick={retry}>
      Try again
    </button>
  );
  return (
    <Notice tone="error" action={again}>
      {error === outage ? AFTER_OUTAGE[retry ? 'load' : 'action'] : <Prose text={error} />}
    </Notice>
  );
}

/** Stands in for a value that has not arrived: as loading, or as the reason why it failed. */
export function Pending({ error, reload }: { error?: string | undefined; reload?: (() => void) | undefined }) {
  if (error) return <ErrorNotice error={error} retry={reload} />;
  return (
    <div class="skeleton" role="status" aria-label="Loading">
      <i />
      <i />
      <i />
    </div>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}
