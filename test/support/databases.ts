import { spawnSync } from 'node:child_process';
import { freePort, launch, type Running, scratchFolder } from './processes.ts';

export const hasDatabases = ['redis-server', 'mongod'].every((program) => !spawnSync(program, ['--version']).error);

export interface Database {
  url: string;
  port: number;
  process(): Running;
  kill(): Promise<void>;
  /** On the same port and files. */
  start(): Promise<void>;
}

async function startDatabase(
  scheme: string,
  program: string,
  ready: RegExp,
  argsFor: (port: string, folder: string) => string[],
): Promise<Database> {
  const port = await freePort();
  const args = argsFor(String(port), scratchFolder());
  let running: Running;
  async function start(): Promise<void> {
    running = launch(program, args);
    await running.prints(ready);
  }
  await start();
  return {
    url: `${scheme}://127.0.0.1:${port}`,
    port,
    process: () => running,
    kill: async () => void (await running.stop('SIGKILL')),
    start,
  };
}

/** Keeps nothing on disk, so that a restart loses everything. */
export function startRedis(extraArgs: string[] = []): Promise<Database> {
  return startDatabase('redis', 'redis-server', /Ready to accept connections/, (port, folder) => [
    ...['--bind', '127.0.0.1', '--port', port, '--dir', folder, '--save', '', '--maxmemory-policy', 'noeviction'],
    ...extraArgs,
  ]);
}

export function startMongo(extraArgs: string[] = []): Promise<Database> {
  return startDatabase('mongodb', 'mongod', /Waiting for connections/, (port, folder) => [
    ...['--bind_ip', '127.0.0.1', '--port', port, '--dbpath', folder, '--nounixsocket', '--quiet', '--slowms', '10000'],
    ...extraArgs,
  ]);
}
