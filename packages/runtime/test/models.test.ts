import { Failure } from '@footnote/contract';
import { LeftToOthers, modelCensus, modelNeeds } from '@footnote/engine';
import { sqliteStore } from '@footnote/store/sqlite';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { scratchFolder } from '../../../test/support/processes.ts';
import { storeBatch } from '../../../test/support/records.ts';
import { changeBatch } from '../../engine/src/lifecycle/batchChanges.ts';
import { reopenBatch } from '../../engine/src/operations/batches.ts';
import { modelOfStep } from '../src/models/modelOfStep.ts';
import { modelOfWork } from '../src/models/modelOfWork.ts';
import { startStanding } from '../src/models/standing.ts';

let store;
const standings = [];
beforeEach(() => {
  store = sqliteStore(scratchFolder());
});
afterEach(async () => {
  for (const standing of standings.splice(0)) await standing.stop();
  await store.close();
});

/** A process whose model passes every check. */
function contextWith(name, setting) {
  const model = { name, check: async () => {} };
  const local = { own: async () => model, named: (wanted) => (wanted === name ? model : null) };
  return { store, local, checkModel: null, needs: modelNeeds(store), census: null, hasOwn: true, setting };
}

async function worker(name, setting) {
  const context = { ...contextWith(name, setting), census: modelCensus(store.claims, 'web') };
  const standing = startStanding({ ...context, isNamed: Boolean(setting), onError() {} });
  standings.push(standing);
  await standing.first;
  return { standing, model: await context.local.own(), withModel: modelOfStep({ ...context, standing }) };
}

describe.each([
  new Failure('unavailable', 'model_unreachable', 'Reset.'),
  new Failure('permanent', 'model_not_found', 'HTTP 404.', { affectsAll: true }),
])('two workers whose checks pass and whose calls fail with $code', (failure) => {
  const question = { id: 'q', step: 2, batchId: null, model: 'openai/x' };
  const twoWorkers = async () => [await worker('openai/x', 'openai/x'), await worker('openai/x', 'openai/x')];
  const tryOn = ({ withModel }) => withModel(question, () => Promise.reject(failure)).catch((error) => error);
  const waits = { kind: 'unavailable', code: failure.code };

  test('are not ready, and the last says what the job waits for', async () => {
    const workers = await twoWorkers();
    expect(await tryOn(workers[0])).toBeInstanceOf(LeftToOthers);
    expect(await tryOn(workers[1])).toMatchObject(waits);
    expect(await Promise.all(workers.map(({ standing }) => standing.isReady()))).toEqual([false, false]);
  });

  test('do not take turns for ever when each is back before the other has failed', async () => {
    const [first] = await twoWorkers();
    expect(await tryOn(first)).toBeInstanceOf(LeftToOthers);
    first.standing.worked(first.model);
    expect(await tryOn(first)).toMatchObject(waits);
  });
});

describe('a batch of a hosted model that is resumed where only Ollama is', () => {
  beforeEach(async () => {
    await storeBatch(store, 'b', 1);
    await modelNeeds(store).change('b', 'openai/x');
  });

  async function reviewed(context, changeModel = false) {
    const { reviewModel, modelObjection } = modelOfWork(context);
    await reviewModel('b', changeModel);
    const batch = await store.batches.get('b');
    return [batch.model, await modelObjection(batch)];
  }

  test('keeps its model, and says how to change it', async () => {
    const context = contextWith('ollama/y', undefined);
    expect(await reviewed(context)).toEqual(['openai/x', expect.stringContaining('--change-model')]);
    expect(await reviewed(context, true)).toEqual(['ollama/y', null]);
  });

  test.each([
    [undefined, 'openai/x'],
    ['ollama/y', 'ollama/y'],
  ])('after its end, with the model set to %s, is retried with %s', async (setting, model) => {
    await changeBatch(store, 'b', () => ({ status: 'completed', phase: 'settled' }));
    const engine = { store, ...modelOfWork(contextWith('ollama/y', setting)), wakeDispatcher() {} };
    await reopenBatch(engine, 'b', async () => {});
    expect(await store.batches.get('b')).toMatchObject({ status: 'running', model });
  });

  test('takes a model that is named', async () => {
    expect(await reviewed(contextWith('ollama/y', 'ollama/y'))).toEqual(['ollama/y', null]);
  });

  test.each([
    [undefined, 'openai/x'],
    ['ollama/y', 'ollama/y'],
  ])('with a worker that is set to %s goes on with %s', async (setting, model) => {
    await worker('ollama/y', setting);
    const api = { ...contextWith('', undefined), hasOwn: false, census: modelCensus(store.claims, 'web') };
    expect(await reviewed(api)).toEqual([model, null]);
  });
});
