import { Failure, type Stage } from '@footnote/contract';
import type { SessionRecord } from '@footnote/research/records';
import { LRUCache } from 'lru-cache';
import { admitsRows } from '../lifecycle/batchChanges.ts';
import type { Store } from '../store.ts';
import { isLastAttempt } from './retryPolicy.ts';

/** When this many rows in succession fail alike at one service, the fault is not theirs. */
export const ROWS_FOR_A_COMMON_CAUSE = 10;

/** The stages in which all rows use one service, and what shows that it has served a step. */
const SERVED: Partial<Record<Stage, 'searches' | 'modelCalls'>> = { search: 'searches', llm: 'modelCalls' };

interface Streak {
  code: string;
  rows: number;
  /** Tells one run of the batch from the next: when it was last paused. Null while it is. */
  run: string | null;
}

/** Notices a failure that looks like one row's own, but meets every row of a batch. */
export function commonCause(store: Store) {
  const streaks = new LRUCache<string, Streak>({ max: 1_000 });
  const keyOf = ({ batchId, stage }: SessionRecord) => `${batchId} ${stage}`;

  return {
    succeeded(before: SessionRecord, after: SessionRecord): void {
      const count = SERVED[before.stage];
      if (count && after.usage[count] > before.usage[count]) streaks.delete(keyOf(before));
    },

    /** The failure, with the scope that it turns out to have. */
    async widened(session: SessionRecord, failure: Failure): Promise<Failure> {
      const { kind, code, message, options } = failure;
      const { batchId, stage, errors } = session;
      const hasKnownScope = kind === 'unavailable' || options.affectsAll || options.affectsOnlyRow;
      if (batchId === null || !SERVED[stage] || hasKnownScope) return failure;

      const batch = await store.batches.get(batchId);
      const run = batch && admitsRows(batch) ? (batch.pausedAt ?? 'never') : null;
      const known = streaks.get(keyOf(session));
      // A resume ends the streak, whoever paused the batch and why.
      const wasResumed = run !== null && run !== known?.run;
      const streak = known?.code === code && !wasResumed ? known : { code, rows: 0, run };
      streaks.set(keyOf(session), streak);
      // A row counts once. So a few bad rows that are retried at a batch's end, or after a resume, do fail in the end.
      if (!errors.some((error) => error.stage === stage && error.code === code)) streak.rows++;
      if (streak.rows < ROWS_FOR_A_COMMON_CAUSE) return failure;

      const text = `Row after row fails in the same way. ${message}`;
      // What may pass, and costs nothing to try, is waited out.
      if (kind === 'transient' && !options.spent?.modelCalls) return new Failure('unavailable', code, text, options);
      if (kind === 'transient' && !isLastAttempt(session)) return failure;
      return new Failure('permanent', code, text, { ...options, affectsAll: true });
    },
  };
}
