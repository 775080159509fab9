import {
  Batch,
  BatchList,
  BatchPreview,
  BatchRows,
  BatchSummary,
  ListBatchesQuery,
  ResultsQuery,
  ResumeBatchRequest,
  RetryBatchRequest,
  RowsQuery,
  StartedBatch,
} from '@footnote/contract';
import { batchView } from '@footnote/engine';
import {
  cancelBatch,
  deleteBatch,
  draftBatch,
  findBatch,
  findRows,
  listPage,
  pauseByRequest,
  resumeBatch,
  retryBatch,
  startBatch,
} from '@footnote/engine/operations';
import type { z } from 'zod';
import { previewBatch, readBatchInput } from '../http/batchInput.ts';
import { actOnce, idFor } from '../http/idempotency.ts';
import { type Route, route } from '../http/route.ts';
import type { RouteContext } from './context.ts';
import { MEDIA_TYPES, sendResults, summariseBatch } from './results.ts';

export function batchRoutes({ runtime, openRequests, watching }: RouteContext): Route[] {
  const { store } = runtime;
  const current = async (id: string) => batchView(store, await findBatch(store, id));

  const action = <Body extends z.ZodObject>(
    verb: string,
    summary: string,
    act: (engine: typeof runtime, id: string, body: z.output<Body>) => Promise<void>,
    body?: Body,
  ) =>
    route({
      name: `${verb}Batch`,
      method: 'post',
      path: `/v1/batches/:id/${verb}`,
      summary,
      body,
      returns: Batch,
      async handle(exchange) {
        await actOnce(store, exchange, () => act(runtime, exchange.id, exchange.body));
        return current(exchange.id);
      },
    });

  return [
    route({
      name: 'createBatch',
      method: 'post',
      path: '/v1/batches',
      summary: 'Research a list of questions, rows or a file',
      description:
        'Answers once every row is stored. A file may also be the whole body, with its options in the query string.',
      takesRows: true,
      status: 202,
      returns: StartedBatch,
      async handle(exchange) {
        const input = await readBatchInput(exchange);
        const draft = await draftBatch(runtime, input);
        const batch = await startBatch(runtime, draft, await idFor(store, exchange, draft.batch.fingerprint));
        exchange.response.location(`/v1/batches/${batch.id}`);
        return { ...(await batchView(store, batch)), encoding: input.table.encoding };
      },
    }),
    route({
      name: 'previewBatch',
      method: 'post',
      path: '/v1/batches/preview',
      summary: 'See the columns and first questions, without starting',
      takesRows: true,
      returns: BatchPreview,
      handle: async (exchange) => previewBatch(await readBatchInput(exchange)),
    }),
    route({
      name: 'listBatches',
      method: 'get',
      path: '/v1/batches',
      summary: 'List batches, newest first',
      query: ListBatchesQuery,
      returns: BatchList,
      async handle({ query }) {
        const page = await listPage(query, (paging) =>
          store.batches.list({ phases: ['open', 'settled'], status: query.status, text: query.q }, paging),
        );
        return { ...page, items: await Promise.all(page.items.map((batch) => batchView(store, batch))) };
      },
    }),
    route({
      name: 'getBatch',
      method: 'get',
      path: '/v1/batches/:id',
      summary: "Get a batch's status and counts",
      returns: Batch,
      handle: ({ id }) => current(id),
    }),
    route({
      name: 'watchBatch',
      method: 'get',
      path: '/v1/batches/:id/events',
      summary: 'Watch a batch',
      description:
        'Server-sent events: `batch`, holding its status and counts, now and after each change; ' +
        'then `end`, once it has ended or is paused with nothing running.',
      returns: ['text/event-stream'],
      async handle(exchange) {
        await findBatch(store, exchange.id);
        await openRequests.streamEvents(exchange, 'batch', (signal) => watching.batch(exchange.id, signal));
      },
    }),
    route({
      name: 'getBatchRows',
      method: 'get',
      path: '/v1/batches/:id/rows',
      summary: 'Get a window of rows, filtered and sorted',
      query: RowsQuery,
      returns: BatchRows,
      handle: async ({ id, query }) => findRows(store, await findBatch(store, id), query),
    }),
    route({
      name: 'getBatchResults',
      method: 'get',
      path: '/v1/batches/:id/results',
      summary: 'Download every row, finished or not, in input order',
      description: '`jsonl` is one session a line.',
      query: ResultsQuery,
      returns: Object.values(MEDIA_TYPES),
      handle: async ({ id, query, response }) => sendResults(store, await findBatch(store, id), query, response),
    }),
    route({
      name: 'getBatchSummary',
      method: 'get',
      path: '/v1/batches/:id/summary',
      summary: 'Get fill rates, failures by cause and usage',
      description: 'Reads every row, so poll the batch itself for progress.',
      returns: BatchSummary,
      handle: async ({ id }) => summariseBatch(store, await findBatch(store, id)),
    }),
    action('pause', 'Admit no more rows, and let the running ones finish', pauseByRequest),
    action('resume', 'Carry on a paused batch', resumeBatch, ResumeBatchRequest),
    action('cancel', 'Abort the running rows and drop the queued ones, keeping the finished', cancelBatch),
    action(
      'retry',
      'Run a choice of rows again: by default, those that failed or were cancelled',
      retryBatch,
      RetryBatchRequest,
    ),
    route({
      name: 'deleteBatch',
      method: 'delete',
      path: '/v1/batches/:id',
      summary: 'Delete a batch, its rows, and the text that they cached',
      handle: ({ id }) => deleteBatch(store, id),
    }),
  ];
}
