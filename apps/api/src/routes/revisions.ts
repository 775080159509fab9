import { pipeline } from 'node:stream/promises';
import {
  AddFieldsRequest,
  Batch,
  BatchChanges,
  ChangesQuery,
  CorrectionRequest,
  DiffQuery,
  Refusal,
  RerunRequest,
  SessionBrief,
} from '@footnote/contract';
import { quoted } from '@footnote/contract/input';
import { batchView } from '@footnote/engine';
import {
  addFields,
  correct,
  draftRerun,
  findBatch,
  findChanges,
  removeCorrection,
  startBatch,
  wholeDiff,
} from '@footnote/engine/operations';
import { actOnce, idFor } from '../http/idempotency.ts';
import { type Exchange, type Route, route } from '../http/route.ts';
import type { RouteContext } from './context.ts';

const CELL = '/v1/batches/:id/rows/:row/fields/:name';
const JSON_LINES = 'application/x-ndjson';

function cellOf({ id, request: { params } }: Exchange) {
  const row = String(params.row);
  if (!/^\d{1,9}$/.test(row)) throw new Refusal('invalid', `There is no row ${quoted(row)}. Rows are numbered from 1.`);
  return { batchId: id, row: Number(row), field: String(params.name) };
}

/** What is done to a batch that has results: more fields, corrections, and running it again. */
export function revisionRoutes({ runtime }: RouteContext): Route[] {
  const { store } = runtime;
  return [
    route({
      name: 'addFields',
      method: 'post',
      path: '/v1/batches/:id/fields',
      summary: 'Add columns to a batch that has ended',
      description: 'Each row reads its own pages again before any search. Its other cells stay as they are.',
      body: AddFieldsRequest,
      example: { fields: 'employees:integer,ceo' },
      status: 202,
      returns: Batch,
      async handle(exchange) {
        // A repeat may arrive before the first request is known to be done.
        const resume = exchange.body.resume ?? Boolean(exchange.request.get('idempotency-key'));
        await actOnce(store, exchange, () => addFields(runtime, exchange.id, { ...exchange.body, resume }));
        return batchView(store, await findBatch(store, exchange.id));
      },
    }),
    route({
      name: 'correctCell',
      method: 'put',
      path: CELL,
      summary: "Put a person's value in a cell",
      description: '`row` counts from 1. The value outlasts retries, added fields and reruns. Answers with the row.',
      body: CorrectionRequest,
      example: { value: '1998' },
      returns: SessionBrief,
      handle: (exchange) => correct(store, cellOf(exchange), exchange.body),
    }),
    route({
      name: 'removeCorrection',
      method: 'delete',
      path: CELL,
      summary: "Bring back a cell's researched value",
      returns: SessionBrief,
      handle: (exchange) => removeCorrection(store, cellOf(exchange)),
    }),
    route({
      name: 'rerunBatch',
      method: 'post',
      path: '/v1/batches/:id/rerun',
      summary: 'Research the same rows on fresh pages, as a new batch',
      description: 'A row whose passages are the same as before costs no model call.',
      body: RerunRequest,
      status: 202,
      returns: Batch,
      async handle(exchange) {
        const id = await idFor(store, exchange, exchange.body);
        // A repeat is answered even if the previous batch has been reopened or deleted since.
        const made = id === undefined ? null : await store.batches.get(id);
        const batch =
          made && made.phase !== 'staging'
            ? made
            : await startBatch(runtime, await draftRerun(runtime, exchange.id, exchange.body), id);
        exchange.response.location(`/v1/batches/${batch.id}`);
        return batchView(store, batch);
      },
    }),
    route({
      name: 'getBatchDiff',
      method: 'get',
      path: '/v1/batches/:id/diff',
      summary: 'Download the cells in which a rerun differs from its previous batch',
      description: 'One change a line, as in `/changes`. The rerun must have ended.',
      query: DiffQuery,
      returns: [JSON_LINES],
      async handle({ id, response }) {
        const changes = wholeDiff(store, await findBatch(store, id));
        await pipeline(async function* () {
          for await (const change of changes) yield `${JSON.stringify(change)}\n`;
        }, response.type(JSON_LINES));
      },
    }),
    route({
      name: 'getBatchChanges',
      method: 'get',
      path: '/v1/batches/:id/changes',
      summary: "Get a page of a rerun's changes so far",
      query: ChangesQuery,
      returns: BatchChanges,
      handle: async ({ id, query }) => findChanges(store, await findBatch(store, id), query),
    }),
  ];
}
