import type { Batch } from '@footnote/research/batch';
import { paceMeter } from '@footnote/research/pace';
import type { Api } from './connect.ts';
import { ExitStatus } from './exitStatus.ts';
import { describeProgress, endedRows, progressBar } from './render/activity.ts';
import { commandFor } from './render/hints.ts';
import { summariseBatch } from './render/summary.ts';
import { count } from './terminal/layout.ts';
import { canRedraw, note } from './terminal/output.ts';
import { startProgress } from './terminal/progress.ts';

const LOG_PROGRESS_EVERY_MS = 10_000;

/** Shows a batch's progress until it ends or pauses. */
export async function watchBatch(api: Api, started: Batch, onChange?: (batch: Batch) => Promise<void>): Promise<void> {
  const { client, signal, remote } = api;
  const progress = startProgress(LOG_PROGRESS_EVERY_MS);
  const measurePace = paceMeter();
  let batch = started;
  try {
    for await (batch of client.batches.watch(started.id, { signal })) {
      const text = describeProgress(batch, measurePace(endedRows(batch), batch.total, performance.now()));
      progress.show(canRedraw ? `${progressBar(batch)} ${text}` : text);
      await onChange?.(batch);
    }
  } catch (error) {
    const state = remote ? 'The batch goes on at the server' : 'Finished rows are kept';
    note(`Stopped at ${describeProgress(batch)}. ${state}, and the same command carries on from there.`);
    note(`For the rows so far: footnote batches export ${batch.id} --out FILE`);
    throw error;
  } finally {
    progress.end();
  }
}

/** Prints the summary and what to do next. */
export async function concludeBatch({ client, signal, remote }: Api, id: string): Promise<ExitStatus> {
  const summary = await client.batches.summary(id, { signal });
  const { batch } = summary;
  note(summariseBatch(summary));
  const unanswered = batch.counts.failed + batch.counts.cancelled;
  if (batch.status === 'paused') {
    note(`The batch is paused. To carry on: ${commandFor('batches resume', batch, remote)}`, 'yellow');
  } else if (unanswered > 0) {
    note(
      `${count(unanswered, 'row')} did not finish. To try again: ${commandFor('batches retry', batch, remote)}`,
      'yellow',
    );
  }
  return batch.status === 'completed' && batch.counts.failed === 0 ? ExitStatus.done : ExitStatus.failed;
}
