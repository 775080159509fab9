import { untroubled } from '../newSession.ts';
import type { SessionRecord } from '../records.ts';
import type { SessionError, State } from '../session.ts';
import type { SessionFilter, SessionPatch, Store } from '../store.ts';
import { pages } from './pages.ts';

const MAX_ERRORS = 200;

export const unfinishedStates: State[] = ['running', 'queued'];
export const stoppedStates: State[] = ['failed', 'cancelled'];

/** What the write that ends a session or a batch adds to it, so that a due webhook cannot be lost. */
export function ending(work: { webhookUrl: string | null }) {
  const now = new Date().toISOString();
  return { completedAt: now, webhookDueAt: work.webhookUrl ? now : null, webhookAttempts: 0 };
}

export function cancelling(session: { webhookUrl: string | null }): SessionPatch {
  return { status: 'cancelled', ...untroubled, ...ending(session) };
}

/** Puts a stopped session back in line, at the stage where it stopped. */
export const requeueing = { status: 'queued', ...untroubled, completedAt: null, webhookDueAt: null } as const;

/** An error that repeats, as in an outage, is kept once, in its latest place. */
export function withErrors(session: SessionRecord, added: SessionError[]): SessionError[] {
  const errors = new Map<string, SessionError>();
  for (const error of [...session.errors, ...added]) {
    const key = `${error.stage} ${error.code} ${error.url}`;
    errors.delete(key);
    errors.set(key, error);
  }
  return [...errors.values()].slice(-MAX_ERRORS);
}

/** Patches in short writes, so that 100,000 rows hold up nothing else. */
export async function patchAll(store: Store, filter: SessionFilter, patch: SessionPatch): Promise<number> {
  let changed = 0;
  for await (const page of pages(2_000, (paging) => store.sessions.marks(filter, paging))) {
    const ids = page.map((mark) => mark.id);
    changed += await store.sessions.patch({ ids, states: filter.states }, patch);
  }
  return changed;
}
