import { links } from '../links.ts';
import { Pending } from './Notice.tsx';
import { Page } from './Page.tsx';

interface UnloadedProps {
  what: string;
  error?: string | undefined;
  gone?: boolean;
  reload: () => void;
}

/** The page of a question or batch that is still loading, or could not be loaded. */
export function Unloaded({ what, error, gone, reload }: UnloadedProps) {
  const failure = gone ? `There is no such ${what}` : `This ${what} could not be opened`;
  const title = error ? failure : `Opening the ${what}`;
  return (
    <Page title={title}>
      <h1 class={error ? undefined : 'unseen'}>{title}</h1>
      <Pending error={error} reload={gone ? undefined : reload} />
      {error && <a href={what === 'batch' ? links.batchHistory : links.history}>Go to the history</a>}
    </Page>
  );
}
