import { asFailure, Failure } from '@footnote/contract';
import { ANY_MODEL, type ModelCensus, type ModelNeeds } from '@footnote/engine';
import type { Store } from '@footnote/engine/store';
import type { LanguageModel } from '@footnote/research/ports';
import type { BatchRecord } from '@footnote/research/records';
import { type LocalModels, plainName } from '../wiring/model.ts';
import { NAMED, QUOTING, TROUBLED } from './standing.ts';

export interface ModelContext {
  store: Store;
  local: LocalModels;
  checkModel: LanguageModel | null;
  needs: ModelNeeds;
  /** Null where this process runs its work itself. */
  census: ModelCensus | null;
  /** False for a part of a cluster that has no llm pool, and may not even reach the model servers. */
  hasOwn: boolean;
  /** See `modelSetting`. */
  setting: string | null | undefined;
}

const CHECK_WAIT_MS = 3_000;

/** Says what work lacks, and the ways to go on. */
export function lackMessage(need: string, own: LanguageModel | null, batchId: string | null | undefined): string {
  const lack = `needs ${need === ANY_MODEL ? 'a model' : need}, but ${own ? `only ${own.name}` : 'none'} is in use.`;
  const fix = 'Check FOOTNOTE_MODEL, and that its server is up.';
  if (batchId === null) return `This question ${lack} ${fix} For quotes instead, ask it again.`;
  const command = `footnote batches resume ${batchId ?? 'ID'} --change-model`;
  return `This batch ${lack} ${fix} To go on ${own ? 'with that one' : 'in quotes'} instead, run: ${command}`;
}

/** The model that this process would use for work with that need. Null where it has none for it. */
export async function modelFor(local: LocalModels, need: string | null): Promise<LanguageModel | null> {
  return need === null || need === ANY_MODEL ? local.own() : local.named(need);
}

/** Chooses the model that work is recorded to need, when it is begun and when it is taken up again. */
export function modelOfWork({ store, local, checkModel, needs, census, hasOwn, setting }: ModelContext) {
  /** Undefined where the model's server cannot say. */
  const own = async () => (hasOwn ? local.own().catch(() => undefined) : undefined);

  async function onlyQuotingWorkers(): Promise<boolean> {
    return Boolean(census && (await census.another(QUOTING)) && !(await census.another(TROUBLED)));
  }

  /** The model that is to be had just now: this process's, or else a worker's. `NAMED` leaves out those merely found. */
  async function atHand(label = ANY_MODEL): Promise<string | undefined> {
    const model = label === NAMED && !setting ? null : await own();
    if (model) return model.name;
    const worker = (setting && (await census?.another(plainName(setting)))) || (await census?.another(label));
    return worker?.model;
  }

  async function modelName(): Promise<string | null> {
    const name = (await atHand()) ?? setting;
    if (name !== undefined) return name;
    return (await own()) === null || (await onlyQuotingWorkers()) ? null : ANY_MODEL;
  }

  /** What keeps this process from work with that need for good. An outage does not: it is waited out. */
  async function lastingTrouble(need: string | null, batchId: string | undefined): Promise<Failure | null> {
    try {
      const model = await modelFor(local, need);
      if (model) await Promise.all([model, checkModel].map((each) => each?.check(AbortSignal.timeout(CHECK_WAIT_MS))));
      // With no model named, Ollama may yet come up.
      if (model || need === null || (need === ANY_MODEL && setting === undefined)) return null;
      return new Failure('permanent', 'model_lacking', lackMessage(need, (await own()) ?? null, batchId));
    } catch (error) {
      const failure = asFailure(error);
      return failure.kind === 'permanent' ? failure : null;
    }
  }

  const isWithWorker = async (need: string | null) => Boolean(await census?.another(plainName(need ?? ANY_MODEL)));

  return {
    modelName,

    /** An API on its own has no objection: the workers say what the rows wait for. */
    async modelObjection(batch: Pick<BatchRecord, 'model'> & { id?: string }): Promise<string | null> {
      const need = await needs.ofBatch(batch);
      if (!hasOwn || (await isWithWorker(need))) return null;
      return (await lastingTrouble(need, batch.id))?.message ?? null;
    },

    /**
     * Someone has asked that a batch go on. If its model is gone and FOOTNOTE_MODEL names another, it takes that one.
     * It goes on without any only with `changeModel`, which takes whatever new work would get.
     */
    async reviewModel(batchId: string, changeModel = false): Promise<void> {
      if (changeModel) {
        const isQuoting = !(await atHand()) && (await onlyQuotingWorkers());
        return needs.change(batchId, isQuoting ? null : await modelName());
      }
      const need = (await store.batches.get(batchId))?.model;
      if (!need || need === ANY_MODEL || (await isWithWorker(need))) return;
      if (hasOwn && !(await lastingTrouble(need, batchId))) return;
      const other = await atHand(NAMED);
      if (other) await needs.change(batchId, other);
    },
  };
}
