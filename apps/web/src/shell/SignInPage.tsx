import { ApiError } from '@footnote/client';
import { useEffect, useState } from 'preact/hooks';
import { client } from '../api.ts';
import { isAway, wordsFor } from '../messages/explain.ts';
import { ErrorNotice } from '../ui/Notice.tsx';
import { Page } from '../ui/Page.tsx';
import { goOnFromSignIn } from './signIn.ts';
import { Wordmark } from './Wordmark.tsx';

const WRONG_KEY = 'That is not one of this server’s keys. Check it, or ask whoever runs Footnote for one.';

export function SignInPage() {
  const [key, setKey] = useState('');
  const [error, setError] = useState<string | null>(null);
  const [isNeeded, setNeeded] = useState(false);

  // A browser leaves its cookie out when it follows a link from another site, but sends it from this page.
  useEffect(() => {
    client.status().then(goOnFromSignIn, (failure: unknown) => {
      setNeeded(true);
      if (isAway(failure)) setError(wordsFor(failure));
    });
  }, []);

  function signIn(event: Event) {
    event.preventDefault();
    setError(null);
    client.signIn(key.trim()).then(goOnFromSignIn, (failure: unknown) => {
      setError(failure instanceof ApiError && failure.status === 401 ? WRONG_KEY : wordsFor(failure));
    });
  }

  if (!isNeeded) return null;
  return (
    <main class="sign-in">
      <Page title="Sign in">
        <Wordmark />
        <form class="card stack" onSubmit={signIn}>
          <h1>Sign in</h1>
          <label class="field">
            API key
            <input
              type="password"
              autocomplete="current-password"
              required
              autofocus
              value={key}
              onInput={(event) => setKey(event.currentTarget.value)}
            />
          </label>
          <ErrorNotice error={error} />
          <button type="submit" class="button primary">
            Sign in
          </button>
        </form>
        <p class="hint">
          Whoever runs this server has the keys, in its setting <code>FOOTNOTE_API_KEYS</code>.
        </p>
      </Page>
    </main>
  );
}
