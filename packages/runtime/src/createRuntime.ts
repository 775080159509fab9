import { join } from 'node:path';
import { Refusal, type Stage, stages } from '@footnote/contract';
import { type CacheUser, createScope, orderFor, sharedCache, startDispatcher, unitOf } from '@footnote/engine';
import { researchList } from '@footnote/engine/operations';
import type { SessionMark } from '@footnote/engine/store';
import type { Call } from '@footnote/research/ports';
import { type SessionRecord, WEB_SOURCE } from '@footnote/research/records';
import { createParser } from '@footnote/scrape';
import { diagnose } from './diagnose.ts';
import { gauges, readiness } from './health.ts';
import { startModels } from './models/startModels.ts';
import { commandObserver } from './observe/observer.ts';
import { redactor } from './observe/redactor.ts';
import type { PoolOptions, Pools } from './pools.ts';
import type { Settings } from './settings.ts';
import { forCommand, openBackend } from './wiring/backend.ts';
import { embedderOf } from './wiring/model.ts';
import { explainSqliteFailure } from './wiring/sqliteFailure.ts';
import { webhookSender } from './wiring/webhookSender.ts';
import { webSource } from './wiring/webSource.ts';

export interface RuntimeOptions {
  settings: Settings;
  /** The built files: the parse thread and the web app. */
  distDir: string;
  /** A command works only on what it is asked about, and writes no log. */
  role: 'command' | 'serve' | 'api' | 'worker';
  /** Research this folder instead of the web. */
  docs?: string;
  /** Default: all three. */
  pools?: readonly Stage[];
  startPools(options: PoolOptions): Pools;
  concurrency?: number;
  /** For the sessions that this process starts, unless FOOTNOTE_OUTAGE_WAIT is set. */
  outageWaitMs?: number;
  /** Lines for a person. A progress line replaces the one before. */
  onNotice?(text: string, options: { progress: boolean }): void;
}

export type Runtime = Awaited<ReturnType<typeof wire>> & { close(): Promise<void> };

type Closer = () => Promise<unknown>;

async function wire(options: RuntimeOptions, onClose: (closer: Closer) => void) {
  const { settings, distDir, role, docs, pools: askedPools = stages, onNotice = () => {} } = options;
  const cluster = settings.REDIS_URL !== undefined;
  const command = role === 'command';
  if (!cluster && (role === 'api' || role === 'worker')) {
    const fix = 'Set REDIS_URL and MONGODB_URI, or run everything in one process with `footnote serve`.';
    throw new Refusal('invalid', `\`footnote ${role}\` is one part of a cluster. ${fix}`);
  }

  const redact = redactor(settings);
  const observer = command
    ? commandObserver((text) => onNotice(redact(text), { progress: false }))
    : (await import('./observe/serverObserver.ts')).serverObserver(settings.FOOTNOTE_LOG_LEVEL, redact);
  const onError = observer.error;

  const parser = createParser({
    threadFile: join(distDir, 'parseThread.js'),
    timeoutMs: settings.FOOTNOTE_PARSE_TIMEOUT,
  });
  onClose(parser.close);
  const folder =
    docs === undefined
      ? null
      : await (await import('./wiring/folderSource.ts').catch(explainSqliteFailure)).folderSource(
          docs,
          settings,
          parser,
          onNotice,
        );
  if (folder) onClose(folder.close);
  const sourceName = folder?.name ?? WEB_SOURCE;

  const opened = await openBackend(settings, sourceName, onError);
  const backend = command && askedPools.length > 0 ? await forCommand(opened) : opened;
  const { store, delivery, ownQueues } = backend;
  onClose(() => Promise.all([store.close(), delivery.close()]));
  const source = folder ?? webSource(settings, parser, backend.ledger, observer);
  if (!folder) onClose(source.close);

  const pools = command && !ownQueues ? [] : askedPools;
  const scope = createScope({ onlyAdopted: command, ownQueues, claims: store.claims, onError });
  onClose(scope.close);
  const { chooseModel, checkModel, standing, withModel, ofWork } = await startModels({
    settings,
    backend,
    source: sourceName,
    runsModel: pools.includes('llm'),
    isCommand: command,
    offer: scope.offer,
    onError,
  });
  if (standing) onClose(standing.stop);
  const embedder = embedderOf(settings);

  const cache = sharedCache({
    cache: store.cache,
    lifetimeMs: settings.FOOTNOTE_CACHE_TTL,
    onLookup: observer.cacheLookup,
    onError,
  });
  onClose(cache.flush);
  const callFor = (user: CacheUser, urgent: boolean): Call => ({
    signal: user.signal,
    urgent,
    remember: cache.rememberFor(user),
  });

  const webhooks = webhookSender(settings, store);
  onClose(webhooks.close);
  const parts = { ...backend, settings, source, chooseModel, checkModel, embedder, observer, redact, callFor };
  const running = options.startPools({
    ...parts,
    withModel,
    standsAside: standing?.standsAside,
    flushCache: cache.flush,
    researchList: (session): Promise<SessionRecord> => researchList(engine, session),
    stages: pools,
    concurrency: options.concurrency,
  });
  const dispatcher = startDispatcher({
    ...backend,
    scope,
    source: sourceName,
    standby: role === 'worker',
    sendWebhook: webhooks.send,
    onWebhookGivenUp: observer.webhookGivenUp,
    onRecovered: observer.recovered,
    onError,
  });
  onClose(async () => {
    await Promise.all([dispatcher.stop(), running.stop(command ? 0 : settings.FOOTNOTE_SHUTDOWN_WAIT)]);
    // A server's successor sends what is due. A command may have none.
    if (command) await dispatcher.sendDueWebhooks();
  });

  const engine = {
    store,
    sourceName,
    webhooks,
    outageWaitMs: options.outageWaitMs === undefined ? null : (settings.FOOTNOTE_OUTAGE_WAIT ?? options.outageWaitMs),
    adopt: scope.adopt,
    async enqueue(session: SessionMark): Promise<void> {
      if (await scope.runs(unitOf(session))) void delivery.add([orderFor(session)]).catch(onError);
    },
    wakeDispatcher: dispatcher.wake,
    ...ofWork,
  };
  return {
    ...parts,
    ...engine,
    webDir: join(distDir, 'web'),
    diagnose: (signal: AbortSignal) => diagnose(parts, signal),
    // An API that also runs an llm pool is still of use without a model.
    readiness: () => readiness(backend, role === 'worker' ? standing : null, onError),
    metrics: async () => observer.metrics(await gauges(backend, sourceName)),
  };
}

/** Wires the adapters that the settings ask for, and starts the pools and the dispatcher. */
export async function createRuntime(options: RuntimeOptions): Promise<Runtime> {
  const closers: Closer[] = [];
  async function close(): Promise<void> {
    for (const closer of closers.splice(0).reverse()) await closer();
  }
  try {
    return { ...(await wire(options, (closer) => closers.push(closer))), close };
  } catch (error) {
    await close();
    throw error;
  }
}
