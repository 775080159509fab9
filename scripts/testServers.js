// Finds or installs the redis-server and mongod that cluster tests and benchmarks start.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const PREFIX = fileURLToPath(new URL('../.cache/servers', import.meta.url));
const INSTALLERS = ['micromamba', 'mamba', 'conda'];

function onPath(program) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));
}

export function hasServers() {
  return onPath('redis-server') && onPath('mongod');
}

/** Puts both on this process's PATH if they can be had. */
export function provideServers() {
  process.env.PATH += delimiter + join(PREFIX, 'bin');
  const installer = INSTALLERS.find(onPath);
  if (hasServers() || !installer) return;
  console.error(`Installing Redis and MongoDB into .cache/servers with ${installer}. This happens once.`);
  const args = ['create', '--yes', '--quiet', '--prefix', PREFIX, '--override-channels', '--channel', 'conda-forge'];
  spawnSync(installer, [...args, 'redis-server', 'mongodb'], { stdio: ['ignore', 2, 2] });
}
