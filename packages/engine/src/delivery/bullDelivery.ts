import { setTimeout as sleep } from 'node:timers/promises';
import type { PoolStatus } from '@footnote/contract';
import { type Stage, stages } from '@footnote/contract';
import type { RateLedger } from '@footnote/research/ports';
import { type Job as BullJob, DelayedError, Queue, UnrecoverableError, Worker } from 'bullmq';
import { repeat } from '../repeat.ts';
import {
  type Delivery,
  type Handler,
  hasSlotForQuestion,
  type Job,
  type JobCounts,
  jobId,
  type Pool,
  perStage,
  rankOf,
} from './delivery.ts';
import { patientRedis, promptRedis } from './redis.ts';
import { redisLedger } from './redisLedger.ts';
import { workerCensus } from './workerCensus.ts';

export interface BullOptions {
  redisUrl: string;
  /** Keeps the queues of one source apart from another's. */
  prefix: string;
  onError(error: Error): void;
}

export interface BullDelivery extends Delivery {
  /** For Bull Board. */
  queues: Queue[];
  ledger: RateLedger;
}

class RetryLater extends Error {
  constructor(
    reason: string,
    readonly delayMs: number,
  ) {
    super(reason);
  }
}

const defaultJobOptions = {
  // The session counts its own attempts, since Redis may forget. This only bounds retries while the store is down.
  attempts: 20,
  backoff: { type: 'verdict' },
  removeOnComplete: 100,
  removeOnFail: 1_000,
  stackTraceLimit: 0,
};

const LOOK_FOR_QUESTIONS_MS = 200;

async function processJob(handler: Handler, job: BullJob<Job>, token?: string): Promise<void> {
  const verdict = await handler(job.data);
  if (verdict.type === 'retry') throw new RetryLater(verdict.reason, verdict.delayMs);
  if (verdict.type === 'failed') throw new UnrecoverableError(verdict.reason);
  if (verdict.type === 'wait') {
    await job.moveToDelayed(Date.now() + verdict.delayMs, token);
    throw new DelayedError();
  }
}

function startPool(
  { redisUrl, prefix, onError }: BullOptions,
  stage: Stage,
  concurrency: number,
  handler: Handler,
  countWaitingQuestions: () => Promise<number>,
): Pool {
  const connection = patientRedis(redisUrl, onError);
  const inHand = new Map<BullJob<Job>, Promise<unknown>>();
  function run(job: BullJob<Job>, token?: string): Promise<void> {
    const tracked: Handler = (data) => {
      const verdict = handler(data).finally(() => inHand.delete(job));
      inHand.set(job, verdict);
      return verdict;
    };
    return processJob(tracked, job, token);
  }
  const worker = new Worker<Job>(stage, run, {
    connection,
    prefix,
    concurrency,
    lockDuration: 7_000,
    stalledInterval: 1_000,
    // BullMQ gives up at the first stall. The dispatcher issues a new step, which also fences off a frozen worker.
    maxStalledCount: 0,
    runRetryDelay: 1_000,
    settings: { backoffStrategy: (_attempts, _type, error) => (error instanceof RetryLater ? error.delayMs : 1_000) },
  }).on('error', onError);

  const inSpareSlots = new Set<Promise<unknown>>();
  async function takeQuestion(): Promise<number> {
    const questions = [...inHand.keys()].filter((job) => !job.opts.priority).length;
    const hasSlot = inHand.size >= concurrency && hasSlotForQuestion(concurrency, { all: inHand.size, questions });
    if (!hasSlot || (await countWaitingQuestions()) === 0) return LOOK_FOR_QUESTIONS_MS;
    const token = crypto.randomUUID();
    const job = await worker.getNextJob(token, { block: false });
    if (!job) return LOOK_FOR_QUESTIONS_MS;
    const ended = worker
      .processJob(job, token, () => false)
      .catch(onError)
      .finally(() => inSpareSlots.delete(ended));
    inSpareSlots.add(ended);
    return 0;
  }
  // The connection reports its own errors.
  const lookout = repeat(LOOK_FOR_QUESTIONS_MS, takeQuestion, () => {});

  return {
    async stop() {
      // BullMQ's own closing would not wait for the jobs in the spare slots.
      const closed = Promise.all([worker.pause(true), lookout.stop()])
        .then(() => Promise.all(inSpareSlots))
        .then(() => worker.close());
      while (inHand.size > 0) await Promise.all(inHand.values());
      // With Redis down the verdicts cannot be reported. The dispatcher will find those jobs.
      await Promise.race([closed, sleep(1_500, undefined, { ref: false })]);
      connection.disconnect();
    },
  };
}

/** Delayed jobs are listed by when they are due, so the oldest may be any of them. */
const DELAYED_LOOKED_AT = 100;

async function backlog(queue: Queue): Promise<Pick<PoolStatus, 'active' | 'pending' | 'oldestSeconds'>> {
  const [active, pending, firstInLine, delayed] = await Promise.all([
    queue.getActiveCount(),
    queue.count(),
    queue.getJobs(['waiting', 'prioritized'], 0, 0, true),
    queue.getJobs(['delayed'], 0, DELAYED_LOOKED_AT - 1, true),
  ]);
  const oldest = Math.min(Date.now(), ...[...firstInLine, ...delayed].map((job) => job?.timestamp ?? Date.now()));
  return { active, pending, oldestSeconds: (Date.now() - oldest) / 1000 };
}

async function jobCounts(queue: Queue): Promise<JobCounts> {
  const counts = await queue.getJobCounts('waiting', 'prioritized', 'active', 'delayed');
  const { waiting = 0, prioritized = 0, active = 0, delayed = 0 } = counts;
  return { ready: waiting + prioritized, active, delayed };
}

export function bullDelivery(options: BullOptions): BullDelivery {
  const producer = promptRedis(options.redisUrl, options.onError);
  const { redis, promptly } = producer;
  const queues = perStage((stage) =>
    new Queue<Job>(stage, {
      connection: redis,
      prefix: options.prefix,
      defaultJobOptions,
      streams: { events: { maxLen: 100 } },
    }).on('error', options.onError),
  );

  const census = workerCensus(producer);

  async function poolStatus(stage: Stage): Promise<PoolStatus> {
    const [workers, jobs] = await Promise.all([census.count(queues[stage]), backlog(queues[stage])]);
    return { stage, ...workers, ...jobs };
  }

  return {
    queues: Object.values(queues),
    ledger: redisLedger(producer),
    add: (orders) =>
      promptly(async () => {
        const adding = orders.map((order) => {
          const { sessionId, step, stage } = order;
          // Jobs of priority 0 are BullMQ's `waiting` ones, which run before all that are `prioritized`.
          return queues[stage].add(stage, { sessionId, step }, { jobId: jobId(order), priority: rankOf(order) });
        });
        await Promise.all(adding);
      }),
    reclaim: (orders) =>
      promptly(async () => {
        const lost = await Promise.all(
          orders.map(async (order) => {
            const job = await queues[order.stage].getJob(jobId(order));
            if (job && !job.finishedOn && !job.deferredFailure) return false;
            if (job) await queues[order.stage].remove(jobId(order));
            return true;
          }),
        );
        return orders.filter((_, index) => lost[index]);
      }),
    pending: () =>
      promptly(async () => {
        const counts = await Promise.all(stages.map((stage) => jobCounts(queues[stage])));
        return perStage((stage) => counts[stages.indexOf(stage)] as JobCounts);
      }),
    pools: () => promptly(() => Promise.all(stages.map(poolStatus))),
    work(stage, concurrency, handler) {
      const leave = census.join(queues[stage]);
      const pool = startPool(options, stage, concurrency, handler, () =>
        promptly(() => queues[stage].getWaitingCount()),
      );
      return { stop: async () => void (await Promise.all([pool.stop(), leave()])) };
    },
    async close() {
      await promptly(() => Promise.all(stages.map((stage) => queues[stage].close()))).catch(() => {});
      redis.disconnect();
    },
  };
}
