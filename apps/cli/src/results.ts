import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Batch } from '@footnote/contract';
import type { Api } from './connect.ts';
import { fileFault, refusal } from './exitStatus.ts';
import { type Destination, writeExport } from './files/destination.ts';
import { endedRows } from './render/activity.ts';
import { renderQuestionAndAnswer } from './render/answer.ts';
import { note, print } from './terminal/output.ts';

/** A batch keeps its file's name but not its path. */
export async function refuseOverwritingInput({ client, signal }: Api, id: string, { path }: Destination) {
  const { name } = await client.batches.get(id, { signal });
  if (path && basename(path) === name && existsSync(path))
    throw refusal(`--out ${path} has the name of this batch's input and may overwrite it. Choose another name.`);
}

/** Writes every row of a batch, finished or not. */
export async function exportResults({ client, signal }: Api, id: string, destination: Destination): Promise<void> {
  const { format, valuesOnly } = destination;
  const again = `footnote batches export ${id} --out FILE${valuesOnly ? ' --values-only' : ''}`;
  await save(await client.batches.results(id, format, { valuesOnly, signal }), destination, signal, again);
}

export async function exportList({ client, signal }: Api, id: string, destination: Destination): Promise<void> {
  const response = await client.lists.results(id, destination.format, { signal });
  await save(response, destination, signal, `footnote sessions show ${id} --format json`);
}

/** `again` is the command that gets the rows if they cannot be written. */
async function save({ body }: Response, destination: Destination, signal: AbortSignal, again: string): Promise<void> {
  let written: string | null;
  try {
    if (!body) throw new Error('the server sent nothing');
    written = await writeExport(destination, body);
  } catch (error) {
    signal.throwIfAborted();
    throw new Error(
      `Could not write ${destination.path ?? 'the results'}: ${fileFault(error)}. ` +
        `The rows are stored. To try again: ${again}`,
    );
  }
  if (written !== destination.path) note(`${destination.path} is open in another program, so it was kept.`, 'yellow');
  if (written) note(`Wrote ${written}`, 'green');
}

/** Prints a batch's answers in input order, each as soon as the rows before it have ended. */
export function answerPrinter({ client, signal }: Api, id: string) {
  let printed = 0;
  async function printUpTo(last: number, unfinishedToo: boolean): Promise<void> {
    while (printed < last) {
      const page = { offset: printed, limit: Math.min(last - printed, 100) };
      const { items } = await client.batches.rows(id, page, { signal });
      if (items.length === 0) return;
      for (const row of items) {
        if (!unfinishedToo && (row.status === 'queued' || row.status === 'running')) return;
        await print(`${renderQuestionAndAnswer(row)}\n`);
        printed++;
      }
    }
  }
  return {
    printEnded: (batch: Batch) => printUpTo(endedRows(batch), false),
    printRest: (batch: Batch) => printUpTo(batch.total, true),
  };
}
