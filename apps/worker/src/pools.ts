import { setTimeout as sleep } from 'node:timers/promises';
import type { Stage } from '@footnote/contract';
import { Failure } from '@footnote/contract';
import { stepRunner, unitOf, withRevisions } from '@footnote/engine';
import { runStage } from '@footnote/research';
import type { LanguageModel } from '@footnote/research/ports';
import type { SessionRecord } from '@footnote/research/records';
import type { PoolOptions, Pools } from '@footnote/runtime';
import PQueue from 'p-queue';
import { generateForRow } from './generateForRow.ts';
import { workUnless } from './workUnless.ts';

const DEFAULT_OUTAGE_WAIT_MS = 3_600_000;
/** Extra llm jobs prepare their prompts and store their replies while others hold the model's slots. */
const LLM_JOBS_A_SLOT = 2;

export function startPools(options: PoolOptions): Pools {
  const { settings, source, checkModel, embedder, observer } = options;
  const modelSlots = new PQueue({ concurrency: options.concurrency ?? settings.FOOTNOTE_MODEL_CONCURRENCY });
  const jobsAtOnce: Record<Stage, number> = {
    search: options.concurrency ?? settings.FOOTNOTE_SEARCH_CONCURRENCY,
    scrape: options.concurrency ?? settings.FOOTNOTE_SCRAPE_CONCURRENCY,
    llm: modelSlots.concurrency * LLM_JOBS_A_SLOT,
  };

  const runRevising = withRevisions(options.store, runStage);

  function inSlots(model: LanguageModel, urgent: boolean): LanguageModel {
    const generate: LanguageModel['generate'] = (request, signal) =>
      modelSlots
        .add(() => (urgent ? model.generate(request, signal) : generateForRow(model, request, signal)), {
          signal,
          priority: Number(urgent),
        })
        .catch((error: unknown) => {
          if (error instanceof Failure) observer.providerError(model.name, error.code);
          throw error;
        });
    // Not a copy: the model's context size is lowered once its server has been asked.
    return Object.assign(Object.create(model), { generate });
  }

  async function runWith(
    model: LanguageModel | null,
    session: SessionRecord,
    signal: AbortSignal,
  ): Promise<SessionRecord> {
    const urgent = session.batchId === null;
    const { searcher, reader } = source;
    const scrapeDeadlineMs = settings.FOOTNOTE_SCRAPE_DEADLINE;
    const ports = {
      searcher,
      reader,
      model: model && inSlots(model, urgent),
      checkModel: checkModel && inSlots(checkModel, urgent),
      embedder,
      scrapeDeadlineMs,
    };
    const notBefore = session.cacheNotBefore ? Date.parse(session.cacheNotBefore) : 0;
    const next = await runRevising(
      session,
      ports,
      options.callFor({ signal, owner: unitOf(session), notBefore }, urgent),
    );
    // An entry that was stored after its session was deleted would outlive it.
    if (next.status === 'completed') await options.flushCache();
    return next.status === 'completed' && next.list ? options.researchList(next) : next;
  }

  function runStep(session: SessionRecord, signal: AbortSignal): Promise<SessionRecord> {
    if (session.stage !== 'llm') return runWith(null, session, signal);
    return options.withModel(session, (model) => runWith(model, { ...session, model: model?.name ?? null }, signal));
  }

  const runner = stepRunner({
    ...options,
    runStage: runStep,
    outageWaitMs: settings.FOOTNOTE_OUTAGE_WAIT ?? DEFAULT_OUTAGE_WAIT_MS,
    onStored: observer.stepStored,
    onError: observer.error,
  });
  const pools = options.stages.map((stage) => {
    const start = () => options.delivery.work(stage, jobsAtOnce[stage], runner.handle);
    return stage === 'llm' && options.standsAside ? workUnless(options.standsAside, start, observer.error) : start();
  });

  return {
    async stop(graceMs: number): Promise<void> {
      const stopped = Promise.all(pools.map((pool) => pool.stop()));
      if (graceMs > 0) await Promise.race([stopped, sleep(graceMs, undefined, { ref: false })]);
      await runner.stop();
      await stopped;
    },
  };
}
