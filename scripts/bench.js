// `npm run bench -- [NAME] ARGS` runs bench/NAME.ts. Without a name, it runs the evidence benchmark.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { setUp } from './setUp.js';
import { provide } from './testPrograms.js';

const NEED_SERVERS = ['badWeb', 'chaos', 'engine', 'scaleOut', 'bigBatch', 'million', 'migration', 'review', 'rerun'];

const folder = new URL('../bench/', import.meta.url);
const names = readdirSync(folder).flatMap((file) => /^(\w+)\.ts$/.exec(file)?.[1] ?? []);
const args = process.argv.slice(2);
const name = args[0] && !args[0].startsWith('-') ? args.shift() : 'evidence';
if (!names.includes(name)) {
  console.error(`There is no benchmark ${name}. Choose from ${names.join(', ')}.`);
  process.exit(2);
}

await setUp();
if (NEED_SERVERS.includes(name)) provide('servers');
const script = fileURLToPath(new URL(`${name}.ts`, folder));
process.exit(spawnSync(process.execPath, ['--import', 'tsx', script, ...args], { stdio: 'inherit' }).status ?? 1);
