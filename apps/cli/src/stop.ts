import { constants } from 'node:os';
import { messageOf } from '@footnote/research/failure';

/** npm passes on the Ctrl-C that the terminal has already sent to the whole process group. */
const ECHO_MS = 300;

/** The command was told to stop early, which needs no message. */
export class Stopped extends Error {
  override readonly name = 'Stopped';

  constructor(readonly exitStatus: number) {
    super('Stopped');
  }
}

/** Aborts on Ctrl-C, SIGTERM or the loss of standard output. A second signal ends the process at once. */
export function stopOnSignals(): AbortSignal {
  const controller = new AbortController();
  let firstSignalAt: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    const exitStatus = 128 + constants.signals[name];
    process.on(name, () => {
      firstSignalAt ??= performance.now();
      if (performance.now() - firstSignalAt > ECHO_MS) process.exit(exitStatus);
      controller.abort(new Stopped(exitStatus));
    });
  }
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has all that it wanted.
    if (error.code === 'EPIPE') controller.abort(new Stopped(0));
    else controller.abort(new Error(`Standard output cannot be written: ${messageOf(error)}`));
  });
  // Losing the progress lines is no reason to lose the work.
  process.stderr.on('error', () => {});
  return controller.signal;
}

export function whenStopped(stop: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (stop.aborted) resolve();
    else stop.addEventListener('abort', () => resolve(), { once: true });
  });
}

/** Gives up waiting for work that takes no signal. */
export function unlessStopped<T>(work: Promise<T>, stop: AbortSignal): Promise<T> {
  return Promise.race([work, whenStopped(stop).then(() => Promise.reject(stop.reason))]);
}
