import { Failure, type Stage } from '@footnote/contract';
import type { SessionRecord } from '@footnote/research/records';
import { LRUCache } from 'lru-cache';
import { pauseBatch } from '../lifecycle/batchChanges.ts';
import type { Store } from '../store.ts';
import { isLastAttempt } from './retryPolicy.ts';

/** When this many rows in succession fail alike at one service, the fault is not theirs. */
export const ROWS_FOR_A_COMMON_CAUSE = 10;

/** The stages in which all rows use one service, and what shows that it has served a step. */
const SERVED: Partial<Record<Stage, 'searches' | 'modelCalls'>> = { search: 'searches', llm: 'modelCalls' };

interface Streak {
  code: string;
  rows: number;
  hasPaused: boolean;
}

/** Notices a failure that looks like one row's own, but meets every row of a batch. */
export function commonCause(store: Store, redact: (text: string) => string) {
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

      const known = streaks.get(keyOf(session));
      const wasResumed = known?.hasPaused && (await store.batches.get(batchId))?.status === 'running';
      const streak = known?.code === code && !wasResumed ? known : { code, rows: 0, hasPaused: false };
      streaks.set(keyOf(session), streak);
      // A row counts once. So a few bad rows that are retried at a batch's end, or after a resume, do fail in the end.
      if (!errors.some((error) => error.stage === stage && error.code === code)) streak.rows++;
      if (streak.rows < ROWS_FOR_A_COMMON_CAUSE) return failure;

      const text = `Row after row fails in the same way. ${message}`;
      // What may pass, and costs nothing to try, is waited out.
      if (kind === 'transient' && !options.spent?.modelCalls) return new Failure('unavailable', code, text, options);
      if (kind === 'transient' && !isLastAttempt(session)) return failure;
      // Paused here and now, or the next row to fail would take the batch for resumed.
      await pauseBatch(store, batchId, redact(text));
      streak.hasPaused = true;
      return new Failure('permanent', code, text, { ...options, affectsAll: true });
    },
  };
}
