import { setImmediate } from 'node:timers/promises';
import { stages } from '@footnote/contract';
import {
  type Delivery,
  type Handler,
  hasSlotForQuestion,
  type JobCounts,
  jobId,
  type Order,
  perStage,
  rankOf,
} from './delivery.ts';

interface Queued extends Order {
  addedAt: number;
}

interface Lane {
  pool: { concurrency: number; handler: Handler } | null;
  /** A line for each rank. */
  ready: [Queued[], Queued[], Queued[]];
  active: Map<Queued, Promise<void>>;
  delayed: Map<Queued, NodeJS.Timeout>;
}

function countsOf({ ready, active, delayed }: Lane): JobCounts {
  return { ready: ready.reduce((sum, line) => sum + line.length, 0), active: active.size, delayed: delayed.size };
}

function nextJob({ ready, active }: Lane, concurrency: number): Queued | undefined {
  if (active.size < concurrency) return ready.find((line) => line.length > 0)?.shift();
  if (ready[0].length === 0) return undefined;
  const questions = [...active.keys()].filter((job) => job.urgent).length;
  return hasSlotForQuestion(concurrency, { all: active.size, questions }) ? ready[0].shift() : undefined;
}

export function inProcessDelivery(): Delivery {
  const live = new Set<string>();
  const lanes = perStage((): Lane => ({ pool: null, ready: [[], [], []], active: new Map(), delayed: new Map() }));

  function fillSlots(lane: Lane): void {
    while (lane.pool) {
      const job = nextJob(lane, lane.pool.concurrency);
      if (!job) return;
      lane.active.set(job, run(job, lane, lane.pool.handler));
    }
  }

  function enqueue(job: Queued): void {
    const lane = lanes[job.stage];
    lane.delayed.delete(job);
    lane.ready[rankOf(job)].push(job);
    fillSlots(lane);
  }

  async function run(job: Queued, lane: Lane, handler: Handler): Promise<void> {
    // SQLite and a warm cache never wait, so without this a batch would starve timers and requests.
    await setImmediate();
    const verdict = await handler({ sessionId: job.sessionId, step: job.step });
    lane.active.delete(job);
    if ('delayMs' in verdict) lane.delayed.set(job, setTimeout(enqueue, verdict.delayMs, job));
    else live.delete(jobId(job));
    fillSlots(lane);
  }

  return {
    async add(orders) {
      for (const order of orders) {
        if (live.has(jobId(order))) continue;
        live.add(jobId(order));
        enqueue({ ...order, addedAt: Date.now() });
      }
    },
    reclaim: async (orders) => orders.filter((order) => !live.has(jobId(order))),
    pending: async () => perStage((stage) => countsOf(lanes[stage])),
    pools: async () =>
      stages.map((stage) => {
        const lane = lanes[stage];
        const waiting = [...lane.ready.flat(), ...lane.delayed.keys()];
        const oldest = waiting.reduce((time, { addedAt }) => Math.min(time, addedAt), Date.now());
        const oldestSeconds = (Date.now() - oldest) / 1000;
        const workers = lane.pool ? 1 : 0;
        return { stage, workers, frozen: 0, active: lane.active.size, pending: waiting.length, oldestSeconds };
      }),
    work(stage, concurrency, handler) {
      const lane = lanes[stage];
      lane.pool = { concurrency, handler };
      fillSlots(lane);
      return {
        async stop() {
          lane.pool = null;
          await Promise.all(lane.active.values());
        },
      };
    },
    async close() {
      for (const lane of Object.values(lanes)) {
        lane.ready = [[], [], []];
        for (const timer of lane.delayed.values()) clearTimeout(timer);
      }
    },
  };
}
