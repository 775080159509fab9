import { repeat } from '../repeat.ts';
import { awakeClock } from '../runner/awakeClock.ts';
import { admission } from './admission.ts';
import { purgeAbandonedBatches, recoverSessions } from './recovery.ts';
import type { DispatchContext } from './scope.ts';
import { type WebhookOptions, webhooks } from './webhooks.ts';

export interface DispatcherOptions extends DispatchContext, WebhookOptions {
  /** A worker's dispatcher looks less often: it only stands in while the API is down. */
  standby: boolean;
  onRecovered(sessionId: string): void;
  onError(error: unknown): void;
}

export interface Dispatcher {
  /** There are new rows to admit, or a batch may have ended. */
  wake(): void;
  /** Makes one attempt at the webhooks that are due, and waits for it. */
  sendDueWebhooks(): Promise<void>;
  stop(): Promise<void>;
}

const BUSY_PAUSE_MS = 10;
const IDLE_PAUSE_MS = 200;
/** Few enough that no pool runs dry between two passes. */
const ROWS_A_PASS = 12;
const RECOVERY_PAUSE_MS = 1_000;
const LONGEST_RECOVERY_PAUSE_MS = 4_000;

/** Makes the queues agree with the store. Every write is conditional, so any number may run at once. */
export function startDispatcher(options: DispatcherOptions): Dispatcher {
  const { standby, onError } = options;
  const pace = standby ? 4 : 1;
  const clock = awakeClock();
  const admit = admission(options);
  const hooks = webhooks(options, options, onError);

  // Admission looks again soon while rows are moving, and ever later while they are not.
  let admissionPauseMs = IDLE_PAUSE_MS;
  async function admitAndPace(): Promise<number> {
    const admitted = await admit();
    const scaled = admissionPauseMs * Math.min(2, ROWS_A_PASS / admitted);
    admissionPauseMs = Math.min(Math.max(scaled, BUSY_PAUSE_MS), IDLE_PAUSE_MS);
    return admissionPauseMs * pace;
  }

  async function recoverAndPace(): Promise<number> {
    const started = performance.now();
    for (const id of await recoverSessions({ ...options, clock })) options.onRecovered(id);
    // Thousands of single questions make a pass costly, but a lost job must still run again within 15 s.
    return Math.min(RECOVERY_PAUSE_MS + (performance.now() - started) * 20, LONGEST_RECOVERY_PAUSE_MS);
  }

  const admitting = repeat(IDLE_PAUSE_MS, admitAndPace, onError);
  const loops = [
    admitting,
    repeat(RECOVERY_PAUSE_MS, recoverAndPace, onError),
    repeat(IDLE_PAUSE_MS, async () => ((await hooks.pass()) > 0 ? BUSY_PAUSE_MS : 2 * IDLE_PAUSE_MS) * pace, onError),
    repeat(2_000 * pace, () => purgeAbandonedBatches(options), onError),
  ];

  return {
    wake: admitting.wake,
    async sendDueWebhooks() {
      await hooks.pass().catch(onError);
      await hooks.finished();
    },
    stop: async () => void (await Promise.all([clock, ...loops].map((each) => each.stop()))),
  };
}
