import type { Batch, BatchSummary } from '@footnote/contract';
import { createEstimator } from '@footnote/contract/render';
import type { Api } from './connect.ts';
import { ExitStatus } from './exitStatus.ts';
import { describeProgress, endedRows, progressBar } from './render/activity.ts';
import { commandFor } from './render/hints.ts';
import { summariseBatch } from './render/summary.ts';
import { count } from './terminal/layout.ts';
import { canRedraw, note } from './terminal/output.ts';
import { startProgress } from './terminal/progress.ts';

const LOG_PROGRESS_EVERY_MS = 10_000;
/** The failures that no retry can mend. */
const INPUT_FAULTS = ['empty_cell', 'question_too_long', 'no_site'];

/** Shows a batch's progress until it ends or pauses. */
export async function watchBatch(api: Api, started: Batch, onChange?: (batch: Batch) => Promise<void>): Promise<void> {
  const { client, signal, remote } = api;
  const progress = startProgress(LOG_PROGRESS_EVERY_MS);
  const measurePace = createEstimator();
  let batch = started;
  try {
    for await (batch of client.batches.watch(started.id, { signal })) {
      const text = describeProgress(batch, measurePace(endedRows(batch), batch.total, performance.now()));
      progress.show(canRedraw ? `${progressBar(batch)} ${text}` : text);
      await onChange?.(batch);
    }
  } catch (error) {
    if (signal.aborted) {
      const next = remote ? 'It goes on at the server.' : 'Finished rows are kept, and the same command carries on.';
      note(`Left the batch at ${describeProgress(batch)}. ${next}`);
      note(`For the rows so far: footnote batches export ${batch.id} --out FILE`);
    }
    throw error;
  } finally {
    progress.end();
  }
}

/** Prints the summary and what to do next. */
export async function concludeBatch({ client, signal, remote }: Api, id: string): Promise<ExitStatus> {
  const summary = await client.batches.summary(id, { signal });
  note(summariseBatch(summary));
  for (const step of nextSteps(summary, remote)) note(step, 'yellow');
  const { status, counts, failedRedos } = summary.batch;
  return status === 'completed' && counts.failed + failedRedos === 0 ? ExitStatus.done : ExitStatus.failed;
}

function nextSteps({ batch, failures }: BatchSummary, remote: boolean): string[] {
  if (batch.status === 'paused') {
    return [
      `The batch is paused. To carry on, run the same command or: ${commandFor('batches resume', batch, remote)}`,
    ];
  }
  const flagged = failures.reduce((sum, { code, rows }) => sum + (INPUT_FAULTS.includes(code) ? rows : 0), 0);
  const unfinished = batch.counts.failed + batch.counts.cancelled - flagged;
  const steps = [];
  if (flagged > 0) steps.push(`${count(flagged, 'row')} could not be asked, and must be corrected in the input.`);
  if (unfinished > 0) {
    steps.push(
      `${count(unfinished, 'row')} did not finish. To try again: ${commandFor('batches retry', batch, remote)}`,
    );
  }
  if (batch.failedRedos > 0) {
    const kept = `The redo of ${count(batch.failedRedos, 'row')} failed, and the earlier values stand.`;
    steps.push(`${kept} To try again: ${commandFor('batches retry', batch, remote)}`);
  }
  return steps;
}

/** A server carries on by itself. Otherwise the work runs in this process, which has to stay. */
export async function carryOn(api: Api, batch: Batch): Promise<ExitStatus> {
  noteStatus(batch);
  if (api.remote) return ExitStatus.done;
  await watchBatch(api, batch);
  const status = await concludeBatch(api, batch.id);
  note(`For the results: footnote batches export ${batch.id} --out FILE`);
  return status;
}

export function noteStatus(batch: Batch): void {
  note(
    `Batch ${batch.id} is ${batch.status}${batch.retrying ? ' but for the chosen rows' : ''}, at ${describeProgress(batch)}.`,
  );
}
