import { statesOf } from '@footnote/contract';
import type { BatchRecord, SessionHead, SessionRecord } from '@footnote/research/records';
import { LRUCache } from 'lru-cache';
import { coalesce } from '../coalesce.ts';
import { changeBatch } from '../lifecycle/batchChanges.ts';
import type { Store } from '../store.ts';

/** Recorded for work that needs a model, when it is not yet known which. */
export const ANY_MODEL = 'any model';
const ROWS_LOOKED_AT = 200;

/** Work of format 1 has no `model`. */
type MaybeRecorded = { model?: BatchRecord['model'] | undefined };

const hasUsedModel = ({ answerMode, usage }: SessionHead) => answerMode === 'model' || usage.modelCalls > 0;

export type ModelNeeds = ReturnType<typeof modelNeeds>;

/** The model that work needs: a name, `ANY_MODEL`, or null when quotes will do. A row needs its batch's. */
export function modelNeeds(store: Store) {
  const usedByRows = new LRUCache<string, boolean>({
    max: 100,
    ttl: 10_000,
    async fetchMethod(batchId) {
      const lists = [statesOf('completed'), ['running' as const, 'queued' as const, 'failed' as const]].map((states) =>
        store.sessions.heads({ batchId, states }, { limit: ROWS_LOOKED_AT }),
      );
      return (await Promise.all(lists)).flat().some(hasUsedModel);
    },
  });

  const readTogether = coalesce((ids: string[]) => Promise.all([...new Set(ids)].map((id) => store.batches.get(id))));

  async function ofBatch({ id, model }: MaybeRecorded & { id?: string }): Promise<string | null> {
    if (model !== undefined) return model;
    return id && (await usedByRows.fetch(id)) ? ANY_MODEL : null;
  }

  return {
    ofBatch,
    async ofSession(session: SessionRecord): Promise<string | null> {
      const batch =
        session.batchId && (await readTogether(session.batchId)).find((each) => each?.id === session.batchId);
      if (batch) return ofBatch(batch);
      return session.model ?? (hasUsedModel(session) ? ANY_MODEL : null);
    },
    /** A batch that had no particular model keeps to the first that reads for it. */
    async settleOn(batchId: string, model: string): Promise<void> {
      await changeBatch(store, batchId, (batch) => (batch.model && batch.model !== ANY_MODEL ? null : { model }));
    },
    async change(batchId: string, model: string | null): Promise<void> {
      await changeBatch(store, batchId, (batch) => (batch.model === model ? null : { model }));
    },
  };
}
