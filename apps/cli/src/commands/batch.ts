import type { BatchInput } from '@footnote/client';
import type { Batch, ServiceStatus } from '@footnote/contract';
import { UploadRequest } from '@footnote/contract';
import { counted } from '@footnote/contract/input';
import { searchForecast } from '@footnote/contract/render';
import { type Api, withApi } from '../connect.ts';
import type { Context } from '../context.ts';
import { ExitStatus, refusal } from '../exitStatus.ts';
import { checkDestination } from '../files/destination.ts';
import { readInput } from '../files/readInput.ts';
import type { ExportFlags, ResearchFlags } from '../flags.ts';
import { endedRows } from '../render/activity.ts';
import { QUOTES_HINT } from '../render/hints.ts';
import { checked, researchOptions } from '../requests.ts';
import { answerPrinter, exportResults } from '../results.ts';
import { concludeBatch, watchBatch } from '../runBatch.ts';
import { count } from '../terminal/layout.ts';
import { note, paint, print } from '../terminal/output.ts';
import { oneLine } from '../terminal/plain.ts';

interface BatchFlags extends ResearchFlags, ExportFlags {
  template?: string;
  subject?: string;
  site?: string;
  sheet?: string;
  encoding?: string;
  limit?: number;
  dryRun?: boolean;
}

export async function batch(context: Context, path: string, flags: BatchFlags) {
  const { template, subject, site: siteColumn, sheet, encoding, limit, docs } = flags;
  const options = {
    template,
    subject,
    siteColumn,
    sheet,
    encoding,
    limit,
    resume: true,
    ...(await researchOptions(flags)),
  };
  const input = { ...checked(UploadRequest, options), file: await readInput(path) };
  const destination =
    flags.out === undefined && !flags.format && !flags.valuesOnly ? null : await checkDestination(flags, path);
  if (flags.dryRun) return withApi(context, {}, (api) => preview(api, input, docs === undefined));

  return withApi(context, { researches: true, docs }, async (api) => {
    const started = await api.client.batches.create(input, { signal: api.signal });
    noteEncoding(started.encoding, input);
    announce(started, await api.client.status({ signal: api.signal }));
    if (destination) {
      await watchBatch(api, started);
      await exportResults(api, started.id, destination);
    } else {
      const answers = answerPrinter(api, started.id);
      await watchBatch(api, started, answers.printEnded);
      await answers.printRest(started);
    }
    return concludeBatch(api, started.id);
  });
}

function noteEncoding(encoding: string | undefined, input: BatchInput): void {
  if (!encoding || ('encoding' in input && input.encoding)) return;
  const fix = 'If letters look wrong, name its encoding with --encoding.';
  note(`The file is not UTF-8, and was read as ${encoding}. ${fix}`, 'yellow');
}

function announce(batch: Batch, { model, providers }: ServiceStatus): void {
  const done = batch.counts.completed > 0 ? `, ${counted(endedRows(batch))} already done` : '';
  note(`Batch ${batch.id}: ${count(batch.total, 'row')}${done}${model ? `, with ${model}` : ''}`);
  if (!model) note(QUOTES_HINT, 'yellow');
  noteForecast(providers, batch.total - endedRows(batch));
}

function noteForecast(providers: ServiceStatus['providers'], rows: number): void {
  const forecast = searchForecast(providers, rows);
  if (forecast) note(oneLine(forecast), 'yellow');
}

async function preview({ client, signal }: Api, input: BatchInput, searchesWeb: boolean): Promise<ExitStatus> {
  const { questions, total, flagged, columns, problem, encoding } = await client.batches.preview(input, { signal });
  noteEncoding(encoding, input);
  if (problem) throw refusal(problem);
  for (const [index, { query, flag }] of questions.entries()) {
    await print(`${index + 1}. ${oneLine(query)}${flag ? paint('yellow', `  (${oneLine(flag)})`) : ''}`);
  }
  const unaskable = flagged > 0 ? `, of which ${counted(flagged)} cannot be asked` : '';
  note(`${count(total, 'row')}${unaskable}. Columns: ${columns.map(({ name }) => oneLine(name)).join(', ')}.`);
  if (searchesWeb) noteForecast((await client.status({ signal })).providers, total - flagged);
  note('Nothing was researched. Leave out --dry-run to start, or try a few rows with --limit 5.');
  return ExitStatus.done;
}
