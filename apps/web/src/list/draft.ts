import type { Session } from '@footnote/client';
import { defaultOptions, draftOf } from '../ask/options.ts';
import { useStored, writeStored } from '../state/stored.ts';

const NAME = 'new-list';
const emptyDraft = { description: '', limit: '25', options: defaultOptions };

export const useListDraft = () => useStored(NAME, emptyDraft);

/** Fills the form in as it stood for this list. */
export function draftAgain(session: Session): void {
  const options = { ...draftOf(session), maxIterations: String(session.maxIterations) };
  writeStored(NAME, { description: session.query, limit: String(session.list?.limit), options });
}
