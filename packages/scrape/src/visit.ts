import type { Call } from '@footnote/research/ports';
import type { Parsed } from './parsed.ts';
import type { PendingRead } from './pendingRead.ts';

/** One page being read, by whichever means, and the manners that all of them owe its site. */
export interface Visit extends Pick<Call, 'signal' | 'urgent'> {
  read: PendingRead;
  /** Rejects if robots.txt forbids the URL. */
  permit(url: URL): Promise<void>;
  /** Like `permit`, and then waits for the site's turn, unless `dismissal` ends the wait. */
  admit(url: URL, dismissal?: AbortSignal): Promise<void>;
  /** Waits for the site's next turn, ahead of its line. */
  nextTurn(url: URL, signal: AbortSignal): Promise<void>;
  stayAway(url: URL, ms: number): Promise<void>;
}

export interface Reading extends Parsed {
  /** After redirects. */
  url: string;
}
