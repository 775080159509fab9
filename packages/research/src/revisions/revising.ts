import type { StageFunction } from '../ports.ts';
import type { SessionRecord } from '../records.ts';
import { Setback } from '../setback.ts';
import { joinDigests, PagesRead } from './pagesRead.ts';
import { RedoStep } from './redo.ts';

/** Runs stages so that what they complete is a new revision, and a redo leaves the earlier one alone until then. */
export function revising(runStage: StageFunction): StageFunction {
  return async (row, ports, call) => {
    const redo = row.redo && new RedoStep(row, row.redo);
    const session = redo?.session ?? row;
    const pages = new PagesRead(ports);

    async function record(made: SessionRecord): Promise<SessionRecord> {
      // Only a batch's rows are ever rerun.
      const read = row.batchId ? { ...made, pageDigests: joinDigests(made.pageDigests, pages.digests(made)) } : made;
      const next = redo ? await redo.after(read, pages, call) : read;
      const isAsBefore = redo !== null && next.fields === row.fields && next.finalAnswer === row.finalAnswer;
      if (next.status !== 'completed' || (isAsBefore && next.redo)) return next;
      const number = (row.revision?.number ?? 0) + 1;
      const model = (isAsBefore ? row.revision?.model : next.model) ?? null;
      return { ...next, revision: { number, model, completedAt: new Date().toISOString() } };
    }

    // A redo may begin at another stage than its job was for, and each stage has its own pool.
    if (redo && session.stage !== row.stage) return redo.handOver();
    const made = await runStage(session, pages.ports, call).catch((error: unknown) => {
      throw error instanceof Setback ? new Setback(error, async () => record(await error.fallback())) : error;
    });
    return record(made);
  };
}
