import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const children = new Set<ChildProcess>();
const folders = new Set<string>();

/** Ends every process and removes every folder made through this file. Tests call it after each file. */
export async function cleanUp(): Promise<void> {
  const exits = [...children].map((child) => once(child, 'exit'));
  killChildren();
  await Promise.all(exits);
  removeFolders();
}

function killChildren(): void {
  for (const child of children) child.kill('SIGKILL');
}

function removeFolders(): void {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  folders.clear();
}

process.on('exit', () => {
  killChildren();
  removeFolders();
});

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'footnote-test-'));
  folders.add(folder);
  return folder;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Polls until `probe` gives something truthy. */
export async function eventually<T>(
  probe: () => T | Promise<T>,
  timeoutMs = 45_000,
  everyMs = 25,
): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(everyMs)) {
    const result = await probe();
    if (result) return result;
  }
  throw new Error(`Still not so after ${timeoutMs} ms: ${probe}`);
}

export type Running = ReturnType<typeof launch>;

export function launch(program: string, args: string[], options: SpawnOptions = {}) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  children.add(child);
  child.once('exit', () => children.delete(child)).once('error', () => children.delete(child));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      output[name] += text;
    });
  }
  const ended = once(child, 'close').then(([status, signal]) => ({
    status: status as number | null,
    signal,
    ...output,
  }));
  return {
    child,
    /** What it has printed so far. */
    output,
    ended,
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
    /** The first match in its output. Rejects if it exits first. */
    prints: (pattern: RegExp) =>
      eventually(() => {
        const match = pattern.exec(output.stdout + output.stderr);
        if (!match && !children.has(child)) throw new Error(`${program} exited:\n${output.stdout}${output.stderr}`);
        return match;
      }),
  };
}
