import { setFlagsFromString } from 'node:v8';
import { untilAborted } from '@footnote/research/untilAborted';
import type { Runtime } from '@footnote/runtime/createRuntime';
import type { Context } from './context.ts';
import { note } from './terminal/output.ts';
import { startProgress } from './terminal/progress.ts';

type CreateRuntime = typeof import('@footnote/runtime/createRuntime').createRuntime;
export type EngineOptions = Omit<Parameters<CreateRuntime>[0], 'distDir' | 'onNotice'>;

const LOG_INDEXING_EVERY_MS = 5_000;

/** Runs the engine in this process for as long as `use` takes, showing what it says while it starts. */
export async function withEngine<T>(
  { distDir, stop }: Context,
  options: EngineOptions,
  use: (runtime: Runtime) => Promise<T>,
): Promise<T> {
  const { createRuntime } = await import('@footnote/runtime/createRuntime');
  const starting = startProgress(LOG_INDEXING_EVERY_MS);
  const onNotice = (text: string, { progress }: { progress: boolean }) => (progress ? starting.show(text) : note(text));
  const runtime = await untilAborted(createRuntime({ ...options, distDir, onNotice }), stop).finally(starting.end);
  // Left alone, V8 lets the heap grow to four times what is live, and a long batch looks like a leak.
  setFlagsFromString('--heap-growing-percent=40');
  try {
    return await use(runtime);
  } finally {
    await runtime.close();
  }
}
