import type { BatchStatus } from '@footnote/contract';
import { ListBatchesQuery } from '@footnote/contract';
import { withApi } from '../connect.ts';
import type { Context } from '../context.ts';
import { checkDestination } from '../files/destination.ts';
import type { DocsFlags, ExportFlags, FormatFlags, PagingFlags, RetryFlags } from '../flags.ts';
import { batchListing, printList } from '../render/lists.ts';
import { summariseBatch } from '../render/summary.ts';
import { checked, retryRequest } from '../requests.ts';
import { exportResults, refuseOverwritingInput } from '../results.ts';
import { carryOn, noteStatus } from '../runBatch.ts';
import { note, print, printJson } from '../terminal/output.ts';

export function list(context: Context, flags: PagingFlags & { status?: BatchStatus }) {
  const { status, contains, limit, cursor, format } = flags;
  const query = checked(ListBatchesQuery, { status, q: contains, limit, cursor });
  return withApi(context, {}, async ({ client, signal }) => {
    await printList(batchListing, await client.batches.list(query, { signal }), format);
  });
}

export function show(context: Context, id: string, { format }: FormatFlags) {
  return withApi(context, {}, async ({ client, signal }) => {
    const summary = await client.batches.summary(id, { signal });
    if (format === 'text') return print(summariseBatch(summary));
    const { batch, ...totals } = summary;
    await printJson({ ...batch, summary: totals }, 2);
  });
}

export async function exportRows(context: Context, id: string, flags: ExportFlags) {
  const destination = await checkDestination(flags);
  return withApi(context, {}, async (api) => {
    await refuseOverwritingInput(api, id, destination);
    await exportResults(api, id, destination);
  });
}

export function pause(context: Context, id: string) {
  return withApi(context, {}, async ({ client, signal }) => noteStatus(await client.batches.pause(id, { signal })));
}

export function cancel(context: Context, id: string) {
  return withApi(context, {}, async ({ client, signal }) => noteStatus(await client.batches.cancel(id, { signal })));
}

export function resume(context: Context, id: string, { docs, changeModel }: DocsFlags & { changeModel?: boolean }) {
  return withApi(context, { researches: true, docs }, async (api) => {
    return carryOn(api, await api.client.batches.resume(id, { changeModel, signal: api.signal }));
  });
}

export function retry(context: Context, id: string, { docs, ...flags }: DocsFlags & RetryFlags) {
  const request = retryRequest(flags);
  return withApi(context, { researches: true, docs }, async (api) => {
    return carryOn(api, await api.client.batches.retry(id, request, { signal: api.signal }));
  });
}

export function remove(context: Context, id: string) {
  return withApi(context, {}, async ({ client, signal }) => {
    await client.batches.delete(id, { signal });
    note(`Deleted batch ${id}.`);
  });
}
