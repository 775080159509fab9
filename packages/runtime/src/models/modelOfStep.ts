import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '@footnote/contract';
import { ANY_MODEL, LeftToOthers, unitOf } from '@footnote/engine';
import type { LanguageModel } from '@footnote/research/ports';
import type { SessionRecord } from '@footnote/research/records';
import { LRUCache } from 'lru-cache';
import { plainName } from '../wiring/model.ts';
import { lackMessage, type ModelContext, modelFor } from './modelOfWork.ts';
import type { Standing } from './standing.ts';

/** A job that is handed back is held this long first, so that an idle worker does not spin on it. */
const HAND_BACK_MS = 250;

/** Runs an llm step with the model that its work needs, and never with none instead. */
export type WithModel = (
  session: SessionRecord,
  step: (model: LanguageModel | null) => Promise<SessionRecord>,
) => Promise<SessionRecord>;

export interface StepContext extends ModelContext {
  /** Null unless this process shares its queue with other workers. */
  standing: Standing | null;
  /** Someone waits at a terminal, and would rather hear at once what only a change of settings can mend. */
  isCommand: boolean;
  /** Lets another process on the same store take the work over. */
  offer(unit: string): Promise<void>;
}

/** The model, or the way to it, is at fault: no other question would fare better in this process. */
function isModelsFault(error: unknown): error is Failure {
  if (!(error instanceof Failure) || !error.code.startsWith('model_')) return false;
  return error.options.affectsAll || ['model_unreachable', 'model_unavailable', 'model_lacking'].includes(error.code);
}

export function modelOfStep({ local, needs, census, setting, standing, isCommand, offer }: StepContext): WithModel {
  const failedHere = new LRUCache<string, true>({ max: 10_000 });

  /** A batch keeps to one model. A single question takes this process's own, if there is one. */
  async function choose({ batchId }: SessionRecord, need: string | null): Promise<LanguageModel | null> {
    const model = (batchId === null ? await local.own() : null) ?? (await modelFor(local, need));
    if (model || need === null) return model;
    standing?.lacked();
    const message = lackMessage(need, await local.own(), batchId);
    // With no model named, Ollama may yet come up, which helps only work that takes any model.
    const isLasting = isCommand && (setting !== undefined || need !== ANY_MODEL);
    throw new Failure(isLasting ? 'permanent' : 'unavailable', 'model_lacking', message, { affectsAll: true });
  }

  async function isForAnotherWorker({ batchId }: SessionRecord, need: string | null): Promise<boolean> {
    return Boolean(await census?.another(batchId === null ? ANY_MODEL : plainName(need ?? ANY_MODEL)));
  }

  async function handBack({ batchId }: SessionRecord): Promise<never> {
    if (batchId !== null) await sleep(HAND_BACK_MS);
    throw new LeftToOthers();
  }

  return async (session, step) => {
    const need = await needs.ofSession(session);
    let model: LanguageModel | null = null;
    try {
      model = await choose(session, need);
      const isUnfit = standing && (!model || (await standing.troubleWith(model)));
      if (isUnfit && (await isForAnotherWorker(session, need))) await handBack(session);
      const next = await step(model);
      if (!model || next.usage.modelCalls === session.usage.modelCalls) return next;
      standing?.worked(model);
      if (session.batchId && (need ?? ANY_MODEL) === ANY_MODEL) await needs.settleOn(session.batchId, model.name);
      return next;
    } catch (error) {
      if (!isModelsFault(error)) throw error;
      if (!standing) {
        // Whoever asks at a terminal has chosen the model that is to see the question.
        if (session.batchId !== null || !isCommand) await offer(unitOf(session));
        throw error;
      }
      if (model) await standing.failed(model, error);
      const hasAnother = await isForAnotherWorker(session, need);
      // A step whose call fails here twice waits in the open, or workers that fail slowly would take turns for ever.
      const key = `${session.id} ${session.step}`;
      if (hasAnother && !failedHere.has(key)) {
        if (model) failedHere.set(key, true);
        await handBack(session);
      }
      // A worker that has the model may be restarting, and this one's lack of it must pause nothing.
      const mayPass = error.kind === 'permanent' && (hasAnother || error.code === 'model_not_found');
      throw mayPass ? new Failure('unavailable', error.code, error.message) : error;
    }
  };
}
