import { ListRequest, Refusal, ResultsQuery, Session } from '@footnote/contract';
import { sessionView } from '@footnote/engine';
import { draftList, findSession, startSession } from '@footnote/engine/operations';
import { idFor } from '../http/idempotency.ts';
import { type Route, route } from '../http/route.ts';
import type { RouteContext } from './context.ts';
import { MEDIA_TYPES } from './results.ts';

export function listRoutes({ runtime }: RouteContext): Route[] {
  const { store } = runtime;
  return [
    route({
      name: 'createList',
      method: 'post',
      path: '/v1/lists',
      summary: 'Find the things that fit a description',
      description:
        'A list is a session: get, watch, cancel, retry and delete it under /v1/sessions. Its `list` holds the items so far. ' +
        'With `fields`, a batch researches the items once the list is complete, and `list.batchId` names it.',
      body: ListRequest,
      example: { description: 'coworking spaces in Milwaukee', limit: 10 },
      status: 202,
      returns: Session,
      async handle(exchange) {
        const draft = await draftList(runtime, exchange.body);
        const id = (await idFor(store, exchange, exchange.body)) ?? draft.id;
        const session = await startSession(runtime, { ...draft, id });
        exchange.response.location(`/v1/sessions/${id}`);
        return sessionView(session);
      },
    }),
    route({
      name: 'getListResults',
      method: 'get',
      path: '/v1/lists/:id/results',
      summary: "Download a list's items so far: name, website, source and quote",
      query: ResultsQuery.pick({ format: true }),
      returns: Object.values(MEDIA_TYPES),
      async handle({ id, query: { format = 'jsonl' }, response }) {
        const { list, query } = await findSession(store, id);
        if (!list) throw new Refusal('not_found', `Session ${id} is a question, and not a list.`);
        const name =
          query
            .slice(0, 60)
            .match(/[\p{L}\p{M}\p{N}]+/gu)
            ?.join('-') ?? 'list';
        response.attachment(`${name}.${format}`).type(MEDIA_TYPES[format]);
        if (format === 'jsonl') response.end(list.items.map((item) => `${JSON.stringify(item)}\n`).join(''));
        else await (await import('@footnote/runtime/tables')).writeList(format, list.items, response);
      },
    }),
  ];
}
