import {
  CacheCleared,
  Diagnosis,
  Pruned,
  PruneRequest,
  ServiceStatus,
  SignInRequest,
  WebhookSecret,
} from '@footnote/contract';
import { prune } from '@footnote/engine/operations';
import { version } from '@footnote/runtime/version';
import { z } from 'zod';
import { BULL_BOARD_PATH } from '../http/bullBoard.ts';
import { HttpError } from '../http/problem.ts';
import { type Route, route } from '../http/route.ts';
import type { RouteContext } from './context.ts';

const OWN_SITES = 'Their own sites are down or throttling. Other work goes on.';

async function serviceStatus({ runtime, access }: RouteContext): Promise<ServiceStatus> {
  const { mode, store, sourceName: source } = runtime;
  const [model, providers, pools, running, paused] = await Promise.all([
    runtime.modelName(),
    runtime.source.providers(),
    runtime.delivery.pools().catch(() => null),
    store.sessions.marks({ states: ['running'], source }, { limit: 1_000 }),
    store.batches.list({ phases: ['open'], status: 'paused', source }, { limit: 20, newestFirst: true }),
  ]);
  const waiting = new Map<string, number>();
  for (const mark of running) {
    // Each such row names its own site, and hundreds of them would bury an outage.
    const cause = mark.waitingFor && (mark.waitsAlone ? OWN_SITES : mark.waitingFor);
    if (cause) waiting.set(cause, (waiting.get(cause) ?? 0) + 1);
  }
  return {
    version,
    mode,
    source,
    keysRequired: access.keysRequired,
    model,
    providers,
    pools,
    waiting: [...waiting].map(([waitingFor, sessions]) => ({ waitingFor, sessions })),
    pausedBatches: paused.map(({ id, name, pausedReason }) => ({ id, name, pausedReason })),
    queuesUrl: mode === 'cluster' ? BULL_BOARD_PATH : null,
  };
}

export function serviceRoutes(context: RouteContext): Route[] {
  const { runtime, access } = context;
  return [
    route({
      name: 'getStatus',
      method: 'get',
      path: '/v1/status',
      summary: 'See the model, providers and pools, and what work is waiting for',
      returns: ServiceStatus,
      handle: () => serviceStatus(context),
    }),
    route({
      name: 'diagnose',
      method: 'post',
      path: '/v1/doctor',
      summary: 'Try the model, each provider, the browser and the stores',
      description: 'Spends one search at each provider and one short model call.',
      returns: Diagnosis,
      async handle({ signal }) {
        const checks = await runtime.diagnose(signal);
        return { checks: checks.map((check) => ({ ...check, detail: runtime.redact(check.detail) })) };
      },
    }),
    route({
      name: 'prune',
      method: 'post',
      path: '/v1/prune',
      summary: 'Delete work that ended long ago, and the text that it cached',
      body: PruneRequest,
      example: { olderThan: '30d' },
      returns: Pruned,
      handle: ({ body }) => prune(runtime.store, body.olderThan),
    }),
    route({
      name: 'clearCache',
      method: 'delete',
      path: '/v1/cache',
      summary: 'Empty the cache of searches, pages and model replies',
      returns: CacheCleared,
      handle: async () => ({ entries: await runtime.store.cache.clear() }),
    }),
    route({
      name: 'getWebhookSecret',
      method: 'get',
      path: '/v1/webhook-secret',
      summary: 'Get the secret that verifies webhooks',
      returns: WebhookSecret,
      handle: async () => ({ secret: await runtime.webhooks.secret() }),
    }),
    route({
      name: 'signIn',
      method: 'post',
      path: '/v1/sign-in',
      summary: 'Trade a key for a cookie',
      open: true,
      body: SignInRequest,
      example: { key: 'YOUR_KEY' },
      handle: async ({ request, response, body }) => access.signIn(request, response, body.key),
    }),
    route({
      name: 'signOut',
      method: 'post',
      path: '/v1/sign-out',
      summary: 'End the cookie, on the server too',
      handle: async ({ request, response }) => access.signOut(request, response),
    }),
    route({
      name: 'getMetrics',
      method: 'get',
      path: '/metrics',
      summary: 'Get Prometheus metrics',
      returns: ['text/plain'],
      async handle({ response }) {
        const { contentType, text } = await runtime.metrics();
        response.type(contentType).send(text);
      },
    }),
    route({
      name: 'isAlive',
      method: 'get',
      path: '/healthz',
      summary: 'Check that the process answers',
      open: true,
      returns: z.object({ alive: z.boolean() }),
      handle: async () => ({ alive: true }),
    }),
    route({
      name: 'isReady',
      method: 'get',
      path: '/readyz',
      summary: 'Check that the store and the queues answer',
      open: true,
      returns: z.object({ ready: z.boolean(), store: z.string(), queues: z.string() }),
      async handle() {
        const readiness = await runtime.readiness();
        if (!readiness.ready) throw new HttpError(503, `Store: ${readiness.store}. Queues: ${readiness.queues}.`);
        return readiness;
      },
    }),
  ];
}
