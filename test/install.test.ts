import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { projectRoot } from './support/footnote.ts';
import { launch, scratchFolder } from './support/processes.ts';

const INSTALL_TIMEOUT_MS = 600_000;
const QUESTION = 'How often are the signing keys rotated?';

// The npm that runs these tests hands its own options down, and the developer's settings must not apply either.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(?!config_(registry|cache|userconfig))|INIT_CWD|FOOTNOTE_|REDIS_URL|MONGODB_URI)/.test(name),
);
const env = { ...Object.fromEntries(inherited), FOOTNOTE_MODEL: 'none', FOOTNOTE_DATA_DIR: scratchFolder(), PORT: '0' };
const checkout = scratchFolder();
const project = scratchFolder();

async function succeed(program, args, cwd = project) {
  const ended = await launch(program, args, { cwd, env }).ended;
  expect(ended).toMatchObject({ status: 0 });
  return ended.stdout;
}

const npmStart = (...args) =>
  launch('npm', ['--prefix', checkout, 'start', '--', ...args], { cwd: project, env }).ended;

beforeAll(() => {
  // An unbuilt copy, so that packing it leaves this checkout's dist/ alone. It borrows the installed packages.
  const filter = (path) => !['node_modules', 'dist', '.git', '.cache', '.turbo'].includes(basename(path));
  cpSync(projectRoot, checkout, { recursive: true, filter });
  symlinkSync(join(projectRoot, 'node_modules'), join(checkout, 'node_modules'));
  mkdirSync(join(project, 'notes'));
  writeFileSync(
    join(project, 'notes/keys.html'),
    '<title>Keys</title><p>The signing keys are rotated every ninety days.',
  );
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
});

test("`npm start` builds, keeps the user's folder and exit status, and prints nothing but results", async () => {
  const asked = await npmStart('ask', QUESTION, '--docs', 'notes', '--format', 'json');
  expect(JSON.parse(asked.stdout).finalAnswer).toContain('ninety days');
  expect(await npmStart('ask', ' ')).toMatchObject({ status: 2, stdout: '' });
});

test('`npm start` rebuilds after an edit', async () => {
  await npmStart('--help');
  const program = join(checkout, 'apps/cli/src/program.ts');
  writeFileSync(program, readFileSync(program, 'utf8').replace('research one question', 'freshly edited'));
  expect((await npmStart('--help')).stdout).toContain('freshly edited');
});

test(
  'the packed file, installed elsewhere, serves the web app and researches through its typed client',
  async () => {
    const packed = join(checkout, (await succeed('npm', ['pack'], checkout)).trim());
    await succeed('npm', ['install', packed, '--prefer-offline', '--no-audit', '--no-fund']);
    const server = launch(join(project, 'node_modules/.bin/footnote'), ['serve', '--docs', 'notes'], {
      cwd: project,
      env,
    });
    const [, url] = await server.prints(/listening at (\S+)\n/);

    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
    for (const path of [script, '/assets/swagger-ui/swagger-ui-bundle.js']) {
      expect((await fetch(new URL(path, url))).headers.get('content-type')).toContain('javascript');
    }

    writeFileSync(
      join(project, 'use.ts'),
      `import { createClient, type Session } from 'footnote/client';
      const session: Session = await createClient({ url: '${url}' }).ask({ query: '${QUESTION}' });
      // @ts-expect-error: unless the types have decayed to any
      session.citations[0].missing;
      console.log(session.finalAnswer);`,
    );
    const tsc = join(projectRoot, 'node_modules/typescript/bin/tsc');
    await succeed(process.execPath, [tsc, 'use.ts', '--strict', '--module', 'nodenext', '--target', 'es2023']);
    expect(await succeed(process.execPath, ['use.js'])).toContain('ninety days');
    await server.stop();
  },
  INSTALL_TIMEOUT_MS,
);

test('the lock file names no registry', () => {
  expect(readFileSync(join(projectRoot, 'package-lock.json'), 'utf8')).not.toMatch(/"resolved": "http/);
});
