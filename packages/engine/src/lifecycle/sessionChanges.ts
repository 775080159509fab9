import type { State } from '@footnote/contract';
import { noRetries } from '@footnote/research/records';
import type { SessionFilter, SessionPatch, Store } from '../store.ts';
import { pages } from '../store.ts';

export const unfinishedStates: State[] = ['running', 'queued'];
export const stoppedStates: State[] = ['failed', 'cancelled'];
export const endedStates: State[] = ['answered', 'partial', 'not_found', ...stoppedStates];

/** What the write that ends a session or a batch adds to it, so that a due webhook cannot be lost. */
export function ending(work: { webhookUrl: string | null }) {
  const now = new Date().toISOString();
  return { completedAt: now, webhookDueAt: work.webhookUrl ? now : null, webhookAttempts: 0 };
}

export function cancelling(session: { webhookUrl: string | null }): SessionPatch {
  return { status: 'cancelled', ...noRetries, ...ending(session) };
}

/** Puts a stopped session back in line, at the stage where it stopped. */
export const requeueing = { status: 'queued', ...noRetries, completedAt: null, webhookDueAt: null } as const;

/** Patches in short writes, so that 100,000 rows hold up nothing else. */
export async function patchAll(store: Store, filter: SessionFilter, patch: SessionPatch): Promise<number> {
  let changed = 0;
  for await (const page of pages(2_000, (paging) => store.sessions.marks(filter, paging))) {
    const ids = page.map((mark) => mark.id);
    changed += await store.sessions.patch({ ids, states: filter.states }, patch);
  }
  return changed;
}
