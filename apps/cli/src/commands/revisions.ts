import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { Batch, Change } from '@footnote/contract';
import { AddFieldsRequest, RerunRequest, RowNumber } from '@footnote/contract';
import { foldName } from '@footnote/contract/input';
import { z } from 'zod';
import { type Api, withApi } from '../connect.ts';
import type { Context } from '../context.ts';
import { type ExitStatus, refusal } from '../exitStatus.ts';
import { checkDestination, type Destination } from '../files/destination.ts';
import type { DocsFlags, ExportFlags } from '../flags.ts';
import { renderField } from '../render/answer.ts';
import { renderChange } from '../render/changes.ts';
import { checked, readFields } from '../requests.ts';
import { exportResults, refuseOverwritingInput } from '../results.ts';
import { carryOn, concludeBatch, noteStatus, watchBatch } from '../runBatch.ts';
import { count } from '../terminal/layout.ts';
import { note, print, printJson } from '../terminal/output.ts';
import { oneLine } from '../terminal/plain.ts';

interface CorrectFlags {
  row: number;
  field: string;
  value?: string;
  accept?: boolean;
  blank?: boolean;
  remove?: boolean;
}

function destinationOf(flags: ExportFlags): Promise<Destination> | null {
  return flags.out === undefined && !flags.format && !flags.valuesOnly ? null : checkDestination(flags);
}

/** To write the results, the command waits for a server too. */
async function finish(api: Api, batch: Batch, destination: Destination | null): Promise<ExitStatus> {
  if (!destination) return carryOn(api, batch);
  noteStatus(batch);
  await watchBatch(api, batch);
  await exportResults(api, batch.id, destination);
  return concludeBatch(api, batch.id);
}

export async function addFields(context: Context, id: string, flags: DocsFlags & ExportFlags & { fields: string }) {
  const request = checked(AddFieldsRequest, { fields: await readFields(flags.fields), resume: true });
  const destination = await destinationOf(flags);
  return withApi(context, { researches: true, docs: flags.docs }, async (api) => {
    if (destination) await refuseOverwritingInput(api, id, destination);
    return finish(api, await api.client.batches.addFields(id, request, { signal: api.signal }), destination);
  });
}

export function correct(context: Context, id: string, { field, value, accept, blank, remove, ...flags }: CorrectFlags) {
  const { row } = checked(z.object({ row: RowNumber }), flags);
  if ([value !== undefined, accept, blank, remove].filter(Boolean).length !== 1)
    throw refusal('Give one of --value, --accept, --blank and --remove.');
  if (field.trim() === '') throw refusal('--field is empty: name a field.');
  return withApi(context, {}, async ({ client: { batches }, signal }) => {
    const request = accept ? { acceptCandidate: true } : { value: value ?? null };
    const { fields } = await (remove
      ? batches.removeCorrection(id, row, field, { signal })
      : batches.correct(id, row, field, request, { signal }));
    const [name = field, cell] = Object.entries(fields ?? {}).find(([key]) => foldName(key) === foldName(field)) ?? [];
    note(`Row ${row}, ${oneLine(name)}: ${cell ? renderField(cell) : '(blank)'}`);
  });
}

export async function rerun(context: Context, id: string, flags: DocsFlags & ExportFlags & { webhook?: string }) {
  const request = checked(RerunRequest, { webhookUrl: flags.webhook, resume: true });
  const destination = await destinationOf(flags);
  return withApi(context, { researches: true, docs: flags.docs }, async (api) => {
    if (destination) await refuseOverwritingInput(api, id, destination);
    const batch = await api.client.batches.rerun(id, request, { signal: api.signal });
    // For a script, which needs the id for `diff` and for the next rerun.
    if (!destination || destination.path) await print(batch.id);
    const status = await finish(api, batch, destination);
    note(`For what changed: footnote batches diff ${batch.id}`);
    return status;
  });
}

export function diff(context: Context, id: string, { format }: { format: 'text' | 'jsonl' }) {
  return withApi(context, {}, async ({ client, signal }) => {
    const { body } = await client.batches.diff(id, { signal });
    let cells = 0;
    for await (const line of createInterface({ input: Readable.from(body ?? []) })) {
      const change: Change = JSON.parse(line);
      await (format === 'jsonl' ? printJson(change) : print(`${renderChange(change)}\n`));
      cells++;
    }
    note(cells > 0 ? `${count(cells, 'cell')} changed.` : 'Nothing changed.');
    const { counts, failedRedos } = await client.batches.get(id, { signal });
    const unchecked = counts.failed + counts.cancelled + failedRedos;
    if (unchecked > 0) note(`${count(unchecked, 'row')} could not be researched again, in whole or in part.`, 'yellow');
  });
}
