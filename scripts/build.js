// Bundles workspace code into dist/. Most third-party packages stay external: some read their own files.
// With arguments, builds only those targets: `node scripts/build.js web`.
import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const { dependencies } = JSON.parse(await readFile('package.json', 'utf8'));

const forNode = { platform: 'node', target: 'node20.19', external: Object.keys(dependencies), outdir: 'dist' };

// Nearly every command loads these, and finding their many small files would be a quarter of its start-up.
// Import them statically: a bundled CommonJS package has no named exports for `import()`.
const INLINED = [
  'cookie',
  'encoding-sniffer',
  'env-paths',
  'eventsource-parser',
  'express',
  'htmlparser2',
  'ipaddr.js',
  'lru-cache',
  'ms',
  'p-queue',
  'p-retry',
  'robots-parser',
  'zod',
];
// Their CommonJS code asks for Node's own modules with `require`.
const REQUIRE =
  "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);";

const SWAGGER_UI_FILES = [
  'swagger-ui-bundle.js',
  'swagger-ui.css',
  'swagger-ui-bundle.js.LICENSE.txt',
  'LICENSE',
  'NOTICE',
];

const targets = {
  // Splitting keeps each dynamic import lazy, so a command loads only what it uses.
  cli: () =>
    bundle({
      ...forNode,
      entryPoints: { cli: 'apps/cli/src/main.ts' },
      external: forNode.external.filter((name) => !INLINED.includes(name)),
      banner: { js: REQUIRE },
      splitting: true,
      chunkNames: 'chunks/[name]-[hash]',
    }),
  // Split too, so that a thread for pages loads nothing that only files need.
  threads: () =>
    bundle({
      ...forNode,
      entryPoints: ['packages/scrape/src/parseThread.ts', 'packages/scrape/src/parseProcess.ts'],
      splitting: true,
      chunkNames: 'chunks/[name]-[hash]',
    }),
  client: () => bundle({ ...forNode, entryPoints: { client: 'packages/client/src/index.ts' } }),
  async web() {
    for (const file of await filesIn('apps/web/public')) {
      await publish(join('dist/web', file), await readFile(join('apps/web/public', file)));
    }
    // A development dependency, so the package carries these files itself.
    for (const file of SWAGGER_UI_FILES) {
      await publish(
        join('dist/web/assets/swagger-ui', file),
        await readFile(join('node_modules/swagger-ui-dist', file)),
      );
    }
    const entryPoints = { app: 'apps/web/src/main.tsx' };
    await bundle({ entryPoints, outdir: 'dist/web/assets', minify: true, target: 'es2022' });
  },
  /** The client's declarations, with those of the private packages that it names. */
  async types() {
    const emitted = await mkdtemp(join(tmpdir(), 'footnote-types-'));
    try {
      const tsc = ['node_modules/typescript/bin/tsc', '-p', 'scripts/tsconfig.clientTypes.json', '--outDir', emitted];
      execFileSync(process.execPath, tsc, { stdio: ['ignore', 2, 2] });
      for (const file of await filesIn(emitted)) {
        const declarations = (await readFile(join(emitted, file), 'utf8'))
          .replace(/(['"])@footnote\/contract\1/g, (_, quote) => {
            const path = relative(dirname(file), 'contract/src/index.js').replaceAll('\\', '/');
            return `${quote}./${path}${quote}`;
          })
          .replace(/(['"])(\.[\w./]+)\.ts\1/g, '$1$2.js$1');
        await publish(join('dist/types', file), declarations);
      }
    } finally {
      await rm(emitted, { recursive: true });
    }
  },
};

async function bundle(options) {
  const { outputFiles } = await build({ bundle: true, format: 'esm', logLevel: 'warning', write: false, ...options });
  // Chunks go first, so that no entry point names one that isn't there yet.
  const isChunk = ({ path }) => dirname(path).endsWith('chunks');
  outputFiles.sort((a, b) => isChunk(b) - isChunk(a));
  for (const { path, contents } of outputFiles) await publish(path, contents);
}

/** A running command may be loading from dist/, so files are swapped in whole and old chunks stay. */
async function publish(path, contents) {
  await mkdir(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  await writeFile(draft, contents);
  await rename(draft, path);
}

async function filesIn(folder) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => relative(folder, join(entry.parentPath, entry.name)));
}

const asked = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(targets);
const unknown = asked.find((name) => !Object.hasOwn(targets, name));
if (unknown) {
  console.error(`There is no build target ${unknown}. Choose from ${Object.keys(targets).join(', ')}.`);
  process.exit(2);
}
for (const { status, reason } of await Promise.allSettled(asked.map((name) => targets[name]()))) {
  if (status === 'fulfilled') continue;
  // esbuild and tsc have already printed their errors.
  if (!reason.errors && !reason.status) console.error(reason);
  process.exitCode = 1;
}
