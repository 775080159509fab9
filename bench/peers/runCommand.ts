import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Command } from './contender.ts';

const SAMPLE_EVERY_MS = 250;

/** The resident memory of a process and all that it started. */
async function treeBytes(root: number | undefined): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const below = (id?: number): number[][] =>
    rows.filter(([, parent]) => parent === id).flatMap((row) => [row, ...below(row[0])]);
  const tree = rows.filter(([id]) => id === root).flatMap((row) => [row, ...below(root)]);
  return tree.reduce((sum, [, , kilobytes = 0]) => sum + kilobytes * 1024, 0);
}

/** Runs a command to its end, with `folder` as its home, and gives its peak memory. */
export async function runCommand({ file, args, env }: Command, folder: string): Promise<{ peakBytes: number }> {
  const child = spawn(file, args, {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  await once(child, 'spawn');
  const log = text(child.stderr);
  let peakBytes = 0;
  while (child.exitCode === null && child.signalCode === null) {
    peakBytes = Math.max(peakBytes, await treeBytes(child.pid));
    await sleep(SAMPLE_EVERY_MS);
  }
  if (child.exitCode !== 0) throw new Error(`${file} ${args.join(' ')} failed:\n${(await log).slice(-4000)}`);
  return { peakBytes };
}
