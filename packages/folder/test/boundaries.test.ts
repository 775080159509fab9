import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, jest, test } from '@jest/globals';
import { callWith, scratch } from './support.ts';

const outside = { kind: 'permanent', code: 'outside_folder' };

test('hidden files, hidden folders and node_modules are neither indexed nor read', async () => {
  const hidden = ['.env.txt', '.git/a.txt', 'x/node_modules/a.md', '~$report.docx'];
  const { open } = scratch({
    'a.txt': 'Secret plan.',
    ...Object.fromEntries(hidden.map((path) => [path, `Secret ${path}`])),
  });
  const folder = await open();
  expect([await folder.titles('secret'), folder.skipped()]).toEqual([['a.txt'], []]);
  for (const path of hidden) await expect(folder.read(path)).rejects.toMatchObject(outside);
});

test('links out of the folder are reported and not followed, and links within it add nothing', async () => {
  const { open, dir, base } = scratch({ 'a.txt': 'Secret inside.', '../private/b.txt': 'Secret outside.' });
  symlinkSync(join(base, 'private'), join(dir, 'folder'));
  symlinkSync(join(base, 'private/b.txt'), join(dir, 'file.txt'));
  symlinkSync(join(dir, 'a.txt'), join(dir, 'alias.txt'));
  symlinkSync(dir, join(dir, 'loop'));
  const folder = await open();
  expect(await folder.titles('secret')).toEqual(['a.txt']);
  expect(folder.skipped().map(({ path, code }) => `${path} ${code}`)).toEqual([
    'file.txt link_not_followed',
    'folder link_not_followed',
  ]);
  for (const path of ['folder/b.txt', 'file.txt']) await expect(folder.read(path)).rejects.toMatchObject(outside);
  expect((await folder.read('alias.txt')).title).toBe('a.txt');
});

test.each(['sub/a.txt', 'sub'])('%s is not followed once it has been replaced by a link', async (replaced) => {
  const { open, dir, base } = scratch({
    'b.txt': 'Other.',
    'sub/a.txt': 'Plan inside.',
    '../private/sub/a.txt': 'Plan outside.',
  });
  const folder = await open();
  rmSync(join(dir, replaced), { recursive: true });
  symlinkSync(join(base, 'private', replaced), join(dir, replaced));
  expect(await folder.search('plan', { urgent: false })).toEqual([]);
  await expect(folder.read('sub/a.txt')).rejects.toMatchObject(outside);
});

test('the reader refuses every URL outside the folder alike, whether or not it exists', async () => {
  const { open, dir } = scratch({ 'a.txt': 'Inside.', '../b.txt': 'Outside.', '../docs-old/c.txt': 'Beside.' });
  const { reader } = await open();
  const root = pathToFileURL(dir).href;
  const tails = ['/../b.txt', '/%2e%2e/b.txt', '/..%2Fb.txt', '-old/c.txt', '/../missing.txt'];
  for (const url of [...tails.map((tail) => root + tail), 'http://site.test/a.txt', 'a.txt']) {
    await expect(reader.read(url, callWith())).rejects.toMatchObject(outside);
  }
});

test('each file that is not researched is reported once, with its reason', async () => {
  const files = {
    'a.txt': 'Fine.',
    'big.txt': 'x'.repeat(101),
    'blank.md': ' \n',
    'broken.pdf': 'damaged',
    'old.doc': 'x',
  };
  const { open, dir, write } = scratch(files);
  symlinkSync(join(dir, 'gone.txt'), join(dir, 'dangling.txt'));
  const onSkip = jest.fn();
  const folder = await open({ maxFileBytes: 100, onSkip });
  write('later.pdf', 'damaged');
  await folder.search('fine');
  expect(onSkip.mock.calls.map(([{ path, code }]) => `${path} ${code}`)).toEqual([
    'big.txt too_large',
    'blank.md no_text',
    'broken.pdf bad_pdf',
    'dangling.txt unreadable',
    'old.doc unsupported_type',
    'later.pdf bad_pdf',
  ]);
  await expect(folder.read('broken.pdf')).rejects.toThrow('broken.pdf: The PDF is damaged.');
});

test('a missing folder, a file, and a folder with nothing to read are refused with the cause', async () => {
  const { open, dir, write } = scratch();
  const refused = (message) => ({ name: 'Refusal', message: expect.stringMatching(message) });
  await expect(open({ dir: join(dir, 'typo') })).rejects.toMatchObject(refused(/no folder ".*typo"/));
  await expect(open()).rejects.toMatchObject(refused(/no readable document/));
  write('a.pdf', 'damaged');
  await expect(open()).rejects.toMatchObject(refused(/a.pdf: The PDF is damaged/));
  await expect(open({ dir: join(dir, 'a.pdf') })).rejects.toMatchObject(refused(/is a file/));
  await expect(open({ indexDir: join(dir, 'a.pdf', 'index') })).rejects.toMatchObject(refused(/FOOTNOTE_DATA_DIR/));
});

test('a folder reached through a link has its real path as source, and may hold its own index', async () => {
  const { open, dir, base } = scratch({ 'a.txt': 'Apples.' });
  symlinkSync(dir, join(base, 'shortcut'));
  const folder = await open({ dir: join(base, 'shortcut'), indexDir: join(dir, 'index') });
  expect([folder.source, folder.skipped()]).toEqual([pathToFileURL(dir).href, []]);
});
