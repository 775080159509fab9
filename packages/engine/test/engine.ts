import { newSession } from '@footnote/research/records';
import { sqliteStore } from '@footnote/store/sqlite';
import { afterEach } from '@jest/globals';
import { scratchFolder } from '../../../test/support/processes.ts';
import { perStage } from '../src/delivery/delivery.ts';
import { createScope } from '../src/dispatch/scope.ts';
import { stepRunner } from '../src/runner/stepRunner.ts';

const closers = [];
afterEach(async () => {
  for (const close of closers.splice(0).reverse()) await close();
});

export function openStore() {
  const store = sqliteStore(scratchFolder());
  closers.push(store.close);
  return store;
}

/** Two iterations of search, scrape and llm. Each stage adds its name to `iterations`. */
export async function simpleStage(session) {
  const iterations = [...session.iterations, session.stage];
  if (iterations.length === 6) return { ...session, iterations, status: 'completed', outcome: 'answered' };
  return { ...session, iterations, stage: { search: 'scrape', scrape: 'llm', llm: 'search' }[session.stage] };
}

/** A real store and step runner, with a delivery that only collects: the test decides which job runs when. */
export function engine({ store = openStore(), runStage = simpleStage, outageWaitMs = 60_000 } = {}) {
  const orders = [];
  const errors = [];
  const isLive = (order) => orders.some(({ sessionId, step }) => sessionId === order.sessionId && step === order.step);
  const delivery = {
    add: async (added) => void orders.push(...added),
    reclaim: async (checked) => checked.filter((order) => !isLive(order)),
    pending: async () =>
      perStage((stage) => {
        const delayed = orders.filter((order) => order.stage === stage && order.delayed).length;
        return { ready: orders.filter((order) => order.stage === stage).length - delayed, active: 0, delayed };
      }),
  };
  const onError = (error) => errors.push(error);
  const redact = (text) => text.replaceAll('hunter2', '***');
  const runner = stepRunner({ store, delivery, runStage, outageWaitMs, redact, onStored() {}, onError });
  closers.push(runner.stop);
  const scope = createScope({ onlyAdopted: false, ownQueues: false, claims: store.claims, onError });
  return {
    store,
    orders,
    errors,
    runner,
    context: { store, delivery, scope, source: 'web' },
    add: (id, given = {}) => store.sessions.insert([newSession({ id, query: 'Why?', ...given })]),
    /** Runs the session's current step. */
    run: async (id) => runner.handle({ sessionId: id, step: (await store.sessions.get(id)).step }),
  };
}
