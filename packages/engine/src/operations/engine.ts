import type { SessionMark, Store } from '../store.ts';

/** What the operations on sessions and batches need from the process that runs them. */
export interface Engine {
  store: Store;
  /** `web`, or the file: URL of the folder that this process researches. */
  sourceName: string;
  /** How long the sessions that this process starts wait out an outage. Null leaves it to the workers. */
  outageWaitMs: number | null;
  webhooks: { check(url: string): Promise<unknown> };
  /** Call before storing new work or putting work back in line, so that this process is the one to run it. */
  adopt(unit: string): Promise<void>;
  /** Never fails: the dispatcher finds a session that has no job. */
  enqueue(session: SessionMark): Promise<void>;
  wakeDispatcher(): void;
  /** The model that new work is begun with. Null gives quotes. */
  modelName(): Promise<string | null>;
  /** Why no row of the batch could succeed with the model, or null. */
  modelObjection(batch: { id?: string; model: string | null }): Promise<string | null>;
  /** Call when someone asks that a batch go on. It may take another model, and with `changeModel` even none. */
  reviewModel(batchId: string, changeModel?: boolean): Promise<void>;
}
