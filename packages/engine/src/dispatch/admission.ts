import type { BatchRecord } from '@footnote/research/records';
import { orderFor } from '../delivery/delivery.ts';
import { admitsRows, hasUnfinishedRows, rowsToAdmit, settleBatch } from '../lifecycle/batchChanges.ts';
import { ifRowsAreFree } from '../lifecycle/rowsLock.ts';
import { pages } from '../store.ts';
import { admissionWindow } from './admissionWindow.ts';
import type { DispatchContext } from './scope.ts';

/** A batch with this many rows that wait for a service is held: more rows would only join them. */
export const HELD_AT = 16;
/** The running batches share this many rows that wait for any reason, which bounds the delayed jobs. */
export const MOST_WAITING = 500;
const SETTLED_A_PASS = 20;

/** The batches after the one last served, and then those up to it. */
function inTurn(batches: BatchRecord[], lastServed: string): BatchRecord[] {
  return [...batches.filter(({ id }) => id > lastServed), ...batches.filter(({ id }) => id <= lastServed)];
}

/** A pass admits rows of the running batches, in turn, and settles batches with none left. It gives the rows admitted. */
export function admission({ store, delivery, scope, source }: DispatchContext): () => Promise<number> {
  let lastAdmitted = '';
  let lastChecked = '';
  const roomFor = admissionWindow();

  async function openBatches(): Promise<BatchRecord[]> {
    const open: BatchRecord[] = [];
    for await (const page of pages(500, (paging) => store.batches.list({ phases: ['open'], source }, paging))) {
      open.push(...page.filter((batch) => scope.wants(batch.id)));
    }
    return open;
  }

  async function admitRows(batch: BatchRecord, limit: number): Promise<number> {
    const queued = await rowsToAdmit(store, batch, limit);
    if (queued.length === 0) return 0;
    await store.sessions.patch({ ids: queued.map((mark) => mark.id), states: ['queued'] }, { status: 'running' });
    // A row that was changed meanwhile is at another step, and this job for it does nothing.
    await delivery.add(queued.map((mark) => orderFor({ ...mark, step: mark.step + 1 })));
    lastAdmitted = batch.id;
    return queued.length;
  }

  /** How many more of the batch's rows may come to wait. */
  async function allowance(batch: BatchRecord, share: number, inHand: number): Promise<number> {
    const rows = await store.sessions.marks({ batchId: batch.id, states: ['running'] }, { limit: share + inHand });
    const waiting = rows.filter((row) => row.waitingFor);
    if (waiting.filter((row) => !row.waitsAlone).length >= HELD_AT) return 0;
    // A row between two attempts says nothing of it, but it is running without a job in hand.
    return share - Math.max(waiting.length, rows.length - inHand);
  }

  async function admit(running: BatchRecord[]): Promise<number> {
    if (running.length === 0) return 0;
    const jobs = await delivery.pending();
    const room = roomFor(jobs);
    const isAnyDelayed = Object.values(jobs).some(({ delayed }) => delayed > 0);
    const inHand = Object.values(jobs).reduce((sum, { ready, active }) => sum + ready + active, 0);
    const share = Math.ceil(MOST_WAITING / running.length);
    let admitted = 0;
    for (const [place, batch] of inTurn(running, lastAdmitted).entries()) {
      if (admitted >= room) break;
      const turn = Math.ceil((room - admitted) / (running.length - place));
      const limit = isAnyDelayed ? Math.min(turn, await allowance(batch, share, inHand)) : turn;
      if (limit > 0) admitted += await admitRows(batch, limit);
    }
    return admitted;
  }

  return async () => {
    const open = await openBatches();
    for (const batch of inTurn(open, lastChecked).slice(0, SETTLED_A_PASS)) {
      const isOver =
        batch.status === 'cancelled' || batch.added?.isPending || !(await hasUnfinishedRows(store, batch.id));
      if (isOver) await ifRowsAreFree(store, batch.id, () => settleBatch(store, batch.id));
      lastChecked = batch.id;
    }
    // No lease is taken on a paused batch: it belongs to whoever resumes it.
    const running: BatchRecord[] = [];
    for (const batch of open) if (admitsRows(batch) && (await scope.runs(batch.id))) running.push(batch);
    return admit(running);
  };
}
