// Bundles workspace code into dist/. Third-party runtime packages stay external: Bull Board reads its own files.
// With arguments, builds only those targets: `node scripts/build.js web`.
import { cp, readFile, rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const { dependencies } = JSON.parse(await readFile('package.json', 'utf8'));

const shared = { bundle: true, format: 'esm', logLevel: 'warning' };
const forNode = {
  ...shared,
  platform: 'node',
  target: 'node20.19',
  external: Object.keys(dependencies),
  outdir: 'dist',
};

const targets = {
  async cli() {
    await rm('dist/chunks', { recursive: true, force: true });
    // Splitting keeps each dynamic import lazy, so a command loads only what it uses.
    const entryPoints = { cli: 'apps/cli/src/main.ts' };
    await build({ ...forNode, entryPoints, splitting: true, chunkNames: 'chunks/[name]-[hash]' });
  },
  async threads() {
    await build({ ...forNode, entryPoints: { parseThread: 'packages/scrape/src/parseThread.ts' } });
  },
  async client() {
    await build({ ...forNode, entryPoints: { client: 'packages/client/src/index.ts' } });
  },
  async web() {
    await rm('dist/web', { recursive: true, force: true });
    await cp('apps/web/public', 'dist/web', { recursive: true });
    const entryPoints = { app: 'apps/web/src/main.tsx' };
    await build({ ...shared, entryPoints, outdir: 'dist/web/assets', minify: true, target: 'es2022' });
  },
};

const asked = process.argv.slice(2);
await Promise.all((asked.length > 0 ? asked : Object.keys(targets)).map((name) => targets[name]()));
