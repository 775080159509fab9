import { links } from '../links.ts';
import { Pending } from './Notice.tsx';
import { Page } from './Page.tsx';

/** The page of a question or batch that is still loading, or could not be loaded. */
export function Unloaded({ what, error, reload }: { what: string; error?: string | undefined; reload: () => void }) {
  const title = error ? `This ${what} could not be opened` : `Opening the ${what}`;
  return (
    <Page title={title}>
      <h1 class={error ? undefined : 'unseen'}>{title}</h1>
      <Pending error={error} reload={reload} />
      {error && <a href={links.history}>Go to the history</a>}
    </Page>
  );
}
