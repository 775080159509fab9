import { setTimeout as sleep } from 'node:timers/promises';
import { createClient } from '@footnote/client';
import type { Batch, Session } from '@footnote/contract';
import { withDeadline } from '@footnote/research/calls';
import { generateCorpus, startTestbed } from '@footnote/testbed';
import fc from 'fast-check';
import { badRows } from './badRows.ts';
import { startMongo, startRedis } from './databases.ts';
import { faultyLink } from './faultyLink.ts';
import { type Env, startServer, startWorker } from './footnote.ts';
import { eventually, freePort } from './processes.ts';

export interface ChaosOptions {
  sessions: number;
  faults: number;
  seed: number;
  /** How long the network is down, and later the model. */
  outageMs: number;
  /** Slows the stand-in model, so that the batch lasts as long as the faults do. */
  modelCallMs: number;
  log?(line: string): void;
}

const ROLES = ['api', 'search', 'scrape', 'llm'] as const;
type Role = (typeof ROLES)[number];

/** Longer than a job's lock, so that the frozen worker's jobs are redone before it wakes. */
const FREEZE_MS = 11_000;
/** The wait for an outage while the machine sleeps, which it does for longer. */
const SHORT_WAIT_MS = 15_000;
/** Only the script that adds a job names a queue's id counter. */
const ADDING_A_JOB = /bull:\w+:id\r\n/;

/** Runs a batch on a real cluster while breaking it. The faults and their order follow from the seed. */
export async function runChaos({ sessions, faults, seed, outageMs, modelCallMs, log = () => {} }: ChaosOptions) {
  const corpus = generateCorpus(sessions);
  const [testbed, redis, mongo, port] = await Promise.all([
    startTestbed({
      corpus,
      latencyMs: { search: 100, web: 50 },
      model: { callMs: modelCallMs },
      onSearch: (query, hits) => bad.onSearch(query, hits),
    }),
    startRedis(),
    startMongo(),
    freePort(),
  ]);

  const bad: Awaited<ReturnType<typeof badRows>> = await badRows(testbed);
  // Jina's Reader would rescue the bad rows' pages. The llm worker finds its model by itself.
  const settings = { ...testbed.env, JINA_API_KEY: '', FOOTNOTE_SEARCH_PROVIDERS: 'brave', PORT: String(port) };
  const llmSettings: Env = { FOOTNOTE_MODEL: '', FOOTNOTE_OUTAGE_WAIT: `${SHORT_WAIT_MS}ms` };

  async function member(role: Role) {
    const [toRedis, toMongo] = await Promise.all([faultyLink(redis.port), faultyLink(mongo.port)]);
    const REDIS_URL = `redis://127.0.0.1:${toRedis.port}`;
    const env = { ...settings, REDIS_URL, MONGODB_URI: `mongodb://127.0.0.1:${toMongo.port}` };
    const start = () =>
      role === 'api' ? startServer(env, ['api']) : startWorker(role, { ...env, ...(role === 'llm' && llmSettings) });
    const self = {
      toRedis,
      toMongo,
      process: await start(),
      async restart(signal: NodeJS.Signals) {
        const { status, stderr } = await withDeadline(
          self.process.stop(signal),
          30_000,
          () => new Error(`${role} ignored ${signal}`),
        );
        if (signal === 'SIGTERM' && status !== 0)
          throw new Error(`${role} ended with ${status} on SIGTERM:\n${stderr}`);
        self.process = await start();
      },
    };
    return self;
  }
  type Member = Awaited<ReturnType<typeof member>>;
  const members = await Promise.all(ROLES.map(member));
  const llm = members[ROLES.indexOf('llm')] as Member;

  async function outage(database: typeof redis): Promise<void> {
    await database.kill();
    await sleep(1_500);
    await database.start();
  }

  async function whileDown(service: 'model' | 'network', meanwhile: () => Promise<unknown>): Promise<void> {
    testbed.faults[service] = 'down';
    await meanwhile();
    delete testbed.faults[service];
  }

  async function freeze(victims: Member[], ms: number): Promise<void> {
    for (const victim of victims) victim.process.child.kill('SIGSTOP');
    await sleep(ms);
    for (const victim of victims) victim.process.child.kill('SIGCONT');
  }

  const kinds: Record<string, (victim: Member) => Promise<unknown>> = {
    'kill -9': (victim) => victim.restart('SIGKILL'),
    SIGTERM: (victim) => victim.restart('SIGTERM'),
    async 'kill -9 between a write and its job'(victim) {
      const caught = await Promise.race([victim.toRedis.intercept(ADDING_A_JOB).then(() => true), sleep(3_000, false)]);
      victim.toRedis.disarm();
      if (!caught) log('  (it added no job in time, so this is a plain kill)');
      await victim.restart('SIGKILL');
    },
    freeze: (victim) => freeze([victim], FREEZE_MS),
    'silent Redis connections': async (victim) => victim.toRedis.silence(),
    'silent MongoDB connections': async (victim) => victim.toMongo.silence(),
  };
  const clusterKinds: Record<string, () => Promise<unknown>> = {
    'Redis killed, with all its data': () => outage(redis),
    'MongoDB killed': () => outage(mongo),
    'the llm worker starts before Ollama': () =>
      whileDown('model', () => llm.restart('SIGKILL').then(() => sleep(2_000))),
  };
  const names = [...Object.keys(kinds), ...Object.keys(clusterKinds)];
  const rounds = Math.ceil(faults / names.length);
  const shuffled = fc.sample(fc.shuffledSubarray(names, { minLength: names.length }), { seed, numRuns: rounds });
  const plan = shuffled.flat().slice(0, faults);

  const client = createClient({ url: `http://127.0.0.1:${port}` });
  try {
    const { id } = await client.batches.create({ queries: corpus.questions.map(({ question }) => question) });
    const batch = () => client.batches.get(id).catch(() => null);

    log('Every process sleeps for longer than the wait for an outage, in the middle of one');
    await whileDown('model', async () => {
      await eventually(async () => (await batch())?.waitingFor, 60_000, 200);
      await freeze(members, SHORT_WAIT_MS + 1_000);
      await sleep(2_000);
    });
    delete llmSettings.FOOTNOTE_OUTAGE_WAIT;
    await llm.restart('SIGTERM');

    log('Two more llm workers join for good: one is set to no model, and one to a model that is not pulled');
    const direct = { ...settings, REDIS_URL: redis.url, MONGODB_URI: mongo.url };
    await Promise.all(['none', 'not-pulled'].map((name) => startWorker('llm', { ...direct, FOOTNOTE_MODEL: name })));

    for (const [index, name] of plan.entries()) {
      // Each kind of fault goes round the four processes.
      const place = (seed + names.indexOf(name) + Math.floor(index / names.length)) % ROLES.length;
      // A paused batch would sit out the other faults.
      const { pausedReason } = (await batch()) ?? {};
      if (pausedReason) throw new Error(`The batch was paused before fault ${index + 1}: ${pausedReason}`);
      log(`${index + 1}. ${name}${name in kinds ? `: ${ROLES[place]}` : ''}`);
      await (kinds[name] ?? clusterKinds[name])?.(members[place] as Member);
      await sleep(1_000);
    }
    for (const service of ['network', 'model'] as const) {
      log(`The ${service} is down for ${outageMs / 1000} s`);
      await whileDown(service, () => sleep(outageMs));
    }
    const { queued, running } = (await eventually(batch)).counts;
    testbed.model.callMs = 0;

    const hasStopped = (latest: Batch | null) => latest?.status !== 'running' && latest;
    const { status, pausedReason } = (await eventually(async () => hasStopped(await batch()), 600_000, 500)) as Batch;
    if (status === 'paused') throw new Error(`The batch was paused: ${pausedReason}`);
    const lines = (await (await client.batches.results(id, 'jsonl')).text()).trim().split('\n');
    const rows = lines.map((line): Session => JSON.parse(line));
    const isRight = (row: Session, index: number) =>
      row.finalAnswer?.includes(corpus.questions[index]?.answers[0] ?? '');
    // A question takes more rounds than one if its page was out of reach, but no search is made in two of them. Each
    // round takes one model call and the answer's check another, unless they were cached.
    const isStoredOnce = ({ iterations, usage }: Session) => {
      const queries = iterations.flatMap((iteration) => iteration.queries);
      const isEachNew =
        new Set(queries).size === queries.length && iterations.every(({ queries }) => queries.length > 0);
      return isEachNew && usage.searches <= queries.length && usage.modelCalls <= iterations.length + 1;
    };
    const isAsItShouldBe = (row: Session, index: number) =>
      bad.isBad(index) ? bad.givesTrueReason(row, index) : row.answerMode === 'model' && isRight(row, index);
    return {
      rows: rows.length,
      rightAndInOrder: rows.filter(isRight).length,
      failedForTheirTrueReason: rows.filter(bad.givesTrueReason).length,
      lostOrUntrue: rows
        .filter((row, index) => !isAsItShouldBe(row, index))
        .map(({ row, status, outcome, answerMode, errors }) => ({
          row: row?.index,
          status,
          outcome,
          answerMode,
          errors,
        })),
      withAnIterationTwice: rows.filter((row, index) => !bad.isBad(index) && !isStoredOnce(row)).length,
      unfinishedAtLastFault: queued + running,
      modelCalls: testbed.stats.modelCalls,
    };
  } finally {
    for (const { toRedis, toMongo } of members) for (const link of [toRedis, toMongo]) link.close();
    await testbed.close();
  }
}
