import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '@footnote/contract';
import { modelCensus, modelNeeds } from '@footnote/engine';
import type { Settings } from '../settings.ts';
import type { Backend } from '../wiring/backend.ts';
import { checkModelOf, localModels, modelSetting } from '../wiring/model.ts';
import { modelOfStep, type StepContext } from './modelOfStep.ts';
import { modelOfWork } from './modelOfWork.ts';
import { startStanding } from './standing.ts';

const FIRST_CHECK_WAIT_MS = 3_000;

export interface ModelsOptions extends Pick<StepContext, 'isCommand' | 'offer'> {
  settings: Settings;
  backend: Pick<Backend, 'mode' | 'store' | 'ownQueues'>;
  source: string;
  /** The process has an llm pool. */
  runsModel: boolean;
  onError(error: unknown): void;
}

export type Models = Awaited<ReturnType<typeof startModels>>;

/** All that a process knows of models: its own, those of other workers, and those that work needs. */
export async function startModels({ settings, backend, source, runsModel, isCommand, offer, onError }: ModelsOptions) {
  const { store, mode, ownQueues } = backend;
  const local = localModels(settings, mode === 'cluster');
  const checkModel = checkModelOf(settings);
  // A bad setting stops the start. A model server that is down does not.
  if (runsModel)
    await local.own().catch((error) => (error instanceof Failure ? onError(error) : Promise.reject(error)));

  const census = ownQueues ? null : modelCensus(store.claims, source);
  const setting = modelSetting(settings);
  const isNamed = Boolean(setting);
  const standing = census && runsModel ? startStanding({ local, checkModel, census, isNamed, onError }) : null;
  if (standing) await Promise.race([standing.first, sleep(FIRST_CHECK_WAIT_MS, null, { ref: false })]);
  const hasOwn = runsModel || ownQueues;
  const context = {
    store,
    local,
    checkModel,
    census,
    hasOwn,
    needs: modelNeeds(store),
    setting,
  };
  return {
    chooseModel: local.own,
    checkModel,
    standing,
    withModel: modelOfStep({ ...context, standing, isCommand, offer }),
    ofWork: modelOfWork(context),
  };
}
