import { client } from '../api.ts';
import { useAction } from '../hooks/useAction.ts';
import { links } from '../links.ts';
import { forgetAllFiles } from '../newBatch/keptFile.ts';
import { forgetStored } from '../state/stored.ts';
import { Icon } from '../ui/Icon.tsx';
import { ErrorNotice } from '../ui/Notice.tsx';
import { useService } from './service.ts';
import { goToSignIn } from './signIn.ts';
import { toggleTheme } from './theme.ts';
import { Wordmark } from './Wordmark.tsx';

const sections = [
  [links.ask, 'Ask'],
  [links.newBatch, 'Batch'],
  [links.history, 'History'],
  [links.status, 'Status'],
  [links.reference, 'API'],
];

async function signOut() {
  // First, since any request that is refused afterwards leaves the page at once.
  await forgetAllFiles();
  await client.signOut();
  forgetStored();
  goToSignIn({ comeBack: false });
}

export function Header({ section, onSkip }: { section: string | undefined; onSkip: () => void }) {
  const service = useService().value;
  const { run, error } = useAction();
  return (
    <header class="masthead">
      <button type="button" class="button skip" onClick={onSkip}>
        Skip to content
      </button>
      <a href={links.ask}>
        <Wordmark />
      </a>
      <nav aria-label="Main">
        {sections.map(([href, label]) => (
          <a key={href} href={href} aria-current={href === section ? 'page' : undefined}>
            {label}
          </a>
        ))}
      </nav>
      <div class="actions">
        {service?.keysRequired && (
          <button type="button" class="button quiet" onClick={() => run(signOut)}>
            Sign out
          </button>
        )}
        <button type="button" class="button quiet square" aria-label="Switch theme" onClick={toggleTheme}>
          <Icon name="theme" />
        </button>
      </div>
      <ErrorNotice error={error} />
    </header>
  );
}
