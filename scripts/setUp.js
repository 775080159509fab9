// Makes a checkout runnable. It runs before anything is installed, so it imports only from Node.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const inRoot = (...parts) => join(root, ...parts);
const STAMP = inRoot('dist', '.sources');
const LOCK = inRoot('.cache', 'set-up.pid');

/** Installs and builds what is missing or stale, speaking only on standard error. Exits if it cannot. */
export async function setUp() {
  if (isInstalled() && isBuilt()) return;
  await alone(async () => {
    await installIfNeeded();
    if (!isBuilt()) await build('cli', 'threads', 'client', 'web');
  });
}

/** Builds everything from nothing, so that a package holds no leftovers of earlier builds. */
export async function setUpAfresh() {
  await alone(async () => {
    await installIfNeeded();
    rmSync(inRoot('dist'), { recursive: true, force: true });
    await build();
  });
}

function readText(path) {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

function isInstalled() {
  const packagesIn = (path) => JSON.parse(readText(inRoot(path)) ?? '{}').packages ?? {};
  // npm's own record of what it put in node_modules.
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) =>
      !path.includes('node_modules/') || (path in installed ? installed[path].version === version : optional),
  );
}

async function installIfNeeded() {
  if (isInstalled()) return;
  console.error('Installing the packages that Footnote needs. This happens once.');
  // The npm that started us passes its own options down, such as --global, --dry-run or --omit=dev.
  const overrides = ['--global=false', '--dry-run=false', '--include=dev', '--loglevel=error'];
  const args = ['install', '--no-save', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', root, ...overrides];
  const npm = process.env.npm_execpath;
  const command = npm?.endsWith('npm-cli.js') ? [process.execPath, npm] : ['npm'];
  await run([...command, ...args], 'The packages could not be installed');
}

function sourcesDigest() {
  const folders = ['apps', 'packages']
    .flatMap((group) => readdirSync(inRoot(group)).map((name) => inRoot(group, name, 'src')))
    .concat(inRoot('apps/web/public'))
    .filter(existsSync);
  const files = folders.flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)));
  const hash = createHash('sha256');
  for (const file of [
    ...files,
    ...['package.json', 'package-lock.json', 'scripts/build.js'].map((path) => inRoot(path)),
  ]) {
    const stats = statSync(file, { throwIfNoEntry: false });
    hash.update(`${file} ${stats?.size} ${stats?.mtimeMs}\n`);
  }
  return hash.digest('hex');
}

function isBuilt() {
  return existsSync(inRoot('dist/cli.js')) && readText(STAMP) === sourcesDigest();
}

async function build(...targets) {
  // Taken first, so that an edit made during the build counts as stale.
  const digest = sourcesDigest();
  await run([process.execPath, inRoot('scripts/build.js'), ...targets], 'Footnote could not be built');
  writeFileSync(STAMP, digest);
}

async function run([program, ...args], failure) {
  const child = spawn(program, args, { cwd: root, stdio: ['ignore', 2, 2] });
  const passOn = (signal) => child.kill(signal);
  process.on('SIGINT', passOn).on('SIGTERM', passOn);
  const [status] = await once(child, 'exit').catch((error) => {
    console.error(error.message);
    return [1];
  });
  process.off('SIGINT', passOn).off('SIGTERM', passOn);
  if (status === 0) return;
  console.error(`${failure}. Fix what is reported above, then run the command again.`);
  rmSync(LOCK, { force: true });
  process.exit(1);
}

/** An API and its workers are often started together, and only one of them may install. */
async function alone(work) {
  mkdirSync(inRoot('.cache'), { recursive: true });
  for (let tries = 1; !takeLock(); tries++) {
    if (tries === 30) console.error('Waiting for another command that is installing or building Footnote.');
    await sleep(100);
  }
  try {
    await work();
  } finally {
    rmSync(LOCK, { force: true });
  }
}

function takeLock() {
  try {
    writeFileSync(LOCK, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
    if (isAbandoned()) rmSync(LOCK, { force: true });
    return false;
  }
}

function isAbandoned() {
  const ageMs = Date.now() - (statSync(LOCK, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  try {
    const holder = Number(readFileSync(LOCK, 'utf8'));
    process.kill(holder, 0);
    // After a restart, the number may belong to another process, or to this one.
    return holder === process.pid || ageMs > 10 * 60_000;
  } catch (error) {
    return error.code !== 'ENOENT';
  }
}
