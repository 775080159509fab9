import { ApiError, createClient } from '@footnote/client';
import { wordsFor } from './messages/explain.ts';
import { goToSignIn } from './shell/signIn.ts';

export const client = createClient({ url: location.origin });

/** What to tell the user about a failed call. A browser that is no longer signed in is also sent to sign in. */
export function explain(error: unknown): string {
  if (!(error instanceof ApiError && error.status === 401)) return wordsFor(error);
  goToSignIn({ comeBack: true });
  return 'Sign in again to carry on.';
}
