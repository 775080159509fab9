// Finds or installs the programs that cluster tests and benchmarks start.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Each group's programs, with their conda-forge packages. Groups install apart, so one may fail alone. */
const GROUPS = {
  servers: { 'redis-server': 'redis-server', mongod: 'mongodb' },
  compose: { 'docker-compose': 'docker-compose' },
};
const INSTALLERS = ['micromamba', 'mamba', 'conda'];

function onPath(program) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, program)));
}

/** Puts a group's programs on this process's PATH, if they can be had. */
export function provide(group) {
  const prefix = fileURLToPath(new URL(`../.cache/${group}`, import.meta.url));
  process.env.PATH += delimiter + join(prefix, 'bin');
  const installer = INSTALLERS.find(onPath);
  if (Object.keys(GROUPS[group]).every(onPath) || !installer) return;
  const packages = Object.values(GROUPS[group]);
  console.error(`Installing ${packages.join(' and ')} into .cache/${group} with ${installer}. This happens once.`);
  const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  spawnSync(installer, [...args, ...packages], { stdio: ['ignore', 2, 2] });
}
