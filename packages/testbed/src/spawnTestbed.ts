import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Controls, Stats } from './controls.ts';
import type { ModelSettings } from './model/standIn.ts';
import type { Testbed } from './testbed.ts';

type Settings = Partial<Controls> & { model?: Partial<Omit<ModelSettings, 'reply'>> };

/** Runs the testbed in a process of its own, so that a benchmark does not pay for its CPU time. */
export async function spawnTestbed(
  options: Settings & { corpusFolder?: string; companies?: number; querySnippets?: boolean } = {},
) {
  const { corpusFolder, companies, ...settings } = options;
  const main = fileURLToPath(new URL('main.ts', import.meta.url));
  const args = ['--import', 'tsx', main, '--options', JSON.stringify(settings)];
  if (corpusFolder) args.push('--corpus', corpusFolder);
  if (companies) args.push('--companies', String(companies));
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const stop = () => child.kill();
  process.once('exit', stop);

  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (!line) throw new Error('The testbed stopped before it was ready');
  const { env, controlUrl }: { env: Testbed['env']; controlUrl: string } = JSON.parse(line);
  const control = async (init?: RequestInit) => (await (await fetch(controlUrl, init)).json()) as Stats;
  return {
    env,
    stats: () => control(),
    resetStats: () => control({ method: 'DELETE' }),
    /** A fault that is set to undefined heals. */
    change: (changes: Settings) =>
      control({ method: 'POST', body: JSON.stringify(changes, (_, value) => value ?? null) }),
    async close() {
      process.off('exit', stop);
      stop();
      await exited;
    },
  };
}
