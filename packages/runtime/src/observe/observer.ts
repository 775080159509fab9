import type { StepReport } from '@footnote/queue/runner/stepRunner';
import type { Failure } from '@footnote/research/failure';
import type { PoolStatus } from '@footnote/research/responses';

/** Hears what the engine does. A server turns it into logs and metrics. */
export interface Observer {
  stepStored(report: StepReport): void;
  recovered(sessionId: string): void;
  cacheLookup(kind: string, hit: boolean): void;
  providerError(provider: string, code: string): void;
  webhookGivenUp(id: string, failure: Failure): void;
  /** Something went wrong outside any session, such as a lost connection. */
  error(error: unknown): void;
  metrics(gauges: Gauges): Promise<{ contentType: string; text: string }>;
}

/** What is read at the moment of a scrape. Null where the store or the queues did not answer. */
export interface Gauges {
  pools: PoolStatus[] | null;
  batches: { paused: number; queuedRows: number } | null;
}
