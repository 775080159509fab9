import { ListSessionsQuery, Session, SessionList, SessionQuery, SessionRequest, statesOf } from '@footnote/contract';
import { briefView, sessionView } from '@footnote/engine';
import {
  cancelSession,
  deleteSession,
  draftSession,
  findSession,
  listPage,
  retrySession,
  startSession,
} from '@footnote/engine/operations';
import { actOnce, idFor } from '../http/idempotency.ts';
import { type Route, route } from '../http/route.ts';
import type { RouteContext } from './context.ts';

const LONGEST_WAIT_SECONDS = 300;

export function sessionRoutes({ runtime, openRequests, watching }: RouteContext): Route[] {
  const { store } = runtime;
  const current = async (id: string) => sessionView(await findSession(store, id));

  const action = (verb: string, summary: string, act: typeof cancelSession) =>
    route({
      name: `${verb}Session`,
      method: 'post',
      path: `/v1/sessions/:id/${verb}`,
      summary,
      returns: Session,
      handle: (exchange) => actOnce(store, exchange, () => act(runtime, exchange.id)).then(() => current(exchange.id)),
    });

  return [
    route({
      name: 'createSession',
      method: 'post',
      path: '/v1/sessions',
      summary: 'Research one question',
      description: 'Answers as soon as the session is stored. It goes ahead of batch work.',
      body: SessionRequest,
      example: { query: 'How deep is Lake Baikal?' },
      status: 202,
      returns: Session,
      async handle(exchange) {
        const draft = await draftSession(runtime, exchange.body);
        const id = (await idFor(store, exchange, exchange.body)) ?? draft.id;
        const session = await startSession(runtime, { ...draft, id });
        exchange.response.location(`/v1/sessions/${id}`);
        return sessionView(session);
      },
    }),
    route({
      name: 'listSessions',
      method: 'get',
      path: '/v1/sessions',
      summary: 'List sessions',
      description: "Newest first, except that a batch's rows come in input order. Items leave out `iterations`.",
      query: ListSessionsQuery,
      returns: SessionList,
      async handle({ query }) {
        const batchId = query.batchId === 'none' ? null : query.batchId;
        const parentIds = query.parentId === undefined ? undefined : [query.parentId];
        const filter = { batchId, parentIds, states: query.status && statesOf(query.status), text: query.q };
        const page = await listPage(query, (paging) => store.sessions.heads(filter, paging), !batchId);
        const batchIds = new Set(page.items.flatMap((item) => item.batchId ?? []));
        const batches = await Promise.all([...batchIds].map((id) => store.batches.get(id)));
        const nameOf = (id: string | null) => batches.find((batch) => batch?.id === id)?.name ?? null;
        return { ...page, items: page.items.map((item) => ({ ...briefView(item), batchName: nameOf(item.batchId) })) };
      },
    }),
    route({
      name: 'getSession',
      method: 'get',
      path: '/v1/sessions/:id',
      summary: 'Get a session',
      query: SessionQuery,
      returns: Session,
      async handle({ id, query: { wait }, response }) {
        if (!wait) return current(id);
        let latest: Session | undefined;
        const follow = async (signal: AbortSignal) => {
          for await (const session of watching.session(id, signal)) latest = session;
        };
        await openRequests.hold(response, follow, Math.min(wait, LONGEST_WAIT_SECONDS) * 1000);
        return latest ?? current(id);
      },
    }),
    route({
      name: 'watchSession',
      method: 'get',
      path: '/v1/sessions/:id/events',
      summary: 'Watch a session',
      description: 'Server-sent events: `session`, holding the whole session, now and after each change; then `end`.',
      returns: ['text/event-stream'],
      async handle(exchange) {
        await findSession(store, exchange.id);
        await openRequests.streamEvents(exchange, 'session', (signal) => watching.session(exchange.id, signal));
      },
    }),
    action('cancel', 'Cancel a session, and abort its calls in flight', cancelSession),
    action('retry', 'Carry on a failed or cancelled session where it stopped', retrySession),
    route({
      name: 'deleteSession',
      method: 'delete',
      path: '/v1/sessions/:id',
      summary: 'Delete a session, and the text that it cached',
      handle: ({ id }) => deleteSession(store, id),
    }),
  ];
}
