import { orderFor } from '../delivery/delivery.ts';
import { purgeBatch } from '../lifecycle/batchChanges.ts';
import { unitOf } from '../lifecycle/ids.ts';
import { ifRowsAreFree } from '../lifecycle/rowsLock.ts';
import type { SessionFilter, SessionMark } from '../store.ts';
import { pages } from '../store.ts';
import type { DispatchContext } from './scope.ts';

/** A session this fresh is probably between its write and its job. */
const GRACE_MS = 1_500;

/** A living process takes work over sooner. A job that was lost for longer lay in one that was stopped. */
const TAKEOVER_MS = 30_000;

/** A wait goes on across a takeover, less any time asleep or in a stopped process, which the new `updatedAt` would hide. */
async function waitingSinceOf(
  { store, clock }: DispatchContext,
  { id, waitingFor, updatedAt }: SessionMark,
): Promise<string | null> {
  const [head] = waitingFor ? await store.sessions.heads({ ids: [id] }, { limit: 1 }) : [];
  if (!head?.waitingSince) return null;
  const lostMs = Date.now() - Date.parse(updatedAt);
  const idleMs = lostMs > TAKEOVER_MS ? lostMs : (clock?.asleepSince(Date.parse(updatedAt)) ?? 0);
  return new Date(Date.parse(head.waitingSince) + idleMs).toISOString();
}

async function reissue(context: DispatchContext, mark: SessionMark): Promise<boolean> {
  const { store, delivery } = context;
  const patch = { recoveries: mark.recoveries + 1, waitingSince: await waitingSinceOf(context, mark) };
  if ((await store.sessions.patch({ ids: [mark.id], step: mark.step }, patch)) === 0) return false;
  await delivery.add([{ ...orderFor({ ...mark, step: mark.step + 1 }), overdue: true }]);
  return true;
}

/** Gives a new step and job to each session that should have a live job and has none. Gives their ids. */
export async function recoverSessions(context: DispatchContext): Promise<string[]> {
  const { store, delivery, scope, source } = context;
  const recovered: string[] = [];
  const shouldHaveJobs: SessionFilter[] = [{ states: ['running'] }, { states: ['queued'], batchId: null }];
  for (const filter of shouldHaveJobs) {
    for await (const page of pages(500, (paging) => store.sessions.marks({ ...filter, source }, paging))) {
      const settledBy = new Date(Date.now() - GRACE_MS).toISOString();
      const due = page.filter((mark) => mark.updatedAt < settledBy && scope.wants(unitOf(mark)));
      const lost = due.length > 0 ? await delivery.reclaim(due.map((mark) => ({ ...orderFor(mark), mark }))) : [];
      const recover = async ({ mark }: { mark: SessionMark }) => {
        if ((await scope.runs(unitOf(mark))) && (await reissue(context, mark))) recovered.push(mark.id);
      };
      await Promise.all(lost.map(recover));
    }
  }
  return recovered;
}

/** Removes the batches that a crash left half written or half deleted. Neither was ever acknowledged. */
export async function purgeAbandonedBatches({ store }: DispatchContext): Promise<void> {
  for (const { id } of await store.batches.list({ phases: ['staging'] }, { limit: 10 })) {
    await ifRowsAreFree(store, id, () => purgeBatch(store, id));
  }
}
