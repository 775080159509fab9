import { link, lstat, mkdtemp, readdir, readFile, rename, rm, stat, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { checkDestination, writeExport } from '../src/files/destination.ts';

let folder: string;
const at = (name) => join(folder, name);
const bodyOf = (text) => new Blob([text]).stream();

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'footnote-out-'));
  await writeFile(at('in.csv'), 'question\nWhy?\n');
});
afterEach(() => rm(folder, { recursive: true }));

test('the format comes from the ending, in any letter case, and checking leaves nothing behind', async () => {
  expect(await checkDestination({ out: at('a.XLSX') })).toEqual({ format: 'xlsx', path: at('a.XLSX') });
  expect(await checkDestination({ out: at('a.txt'), format: 'jsonl' })).toMatchObject({ format: 'jsonl' });
  expect(await readdir(folder)).toEqual(['in.csv']);
});

test.each([
  ['a.json', undefined, /End its name in \.csv/],
  ['a.csv', 'xlsx', /does not match the ending/],
  ['missing/a.csv', undefined, /no such file or directory/],
  ['in.csv/a.csv', undefined, /not a directory/],
  [`${'x'.repeat(300)}.csv`, undefined, /name too long/],
  ['.', 'csv', /needs a file's name/],
])('--out %s is refused before any work', async (name, format, message) => {
  await expect(checkDestination({ out: at(name), format })).rejects.toThrow(message);
});

test('--values-only is passed on for a table, and refused for JSON Lines', async () => {
  expect(await checkDestination({ valuesOnly: true })).toEqual({ format: 'csv', path: null, valuesOnly: true });
  await expect(checkDestination({ out: at('a.jsonl'), valuesOnly: true })).rejects.toThrow(/for a \.csv or \.xlsx/);
});

test('the input is refused under any of its names', async () => {
  await symlink(at('in.csv'), at('soft.csv'));
  await link(at('in.csv'), at('hard.csv'));
  for (const name of ['in.csv', 'soft.csv', 'hard.csv']) {
    await expect(checkDestination({ out: at(name) }, at('in.csv'))).rejects.toThrow(/would overwrite the input/);
  }
});

test('an export that breaks off leaves the older file as it was', async () => {
  await writeFile(at('out.csv'), 'older');
  const chunks = [Buffer.from('half')];
  const breaking = new ReadableStream({
    pull: (controller) => (chunks.length > 0 ? controller.enqueue(chunks.pop()) : controller.error(new Error('lost'))),
  });

  await expect(writeExport({ format: 'csv', path: at('out.csv') }, breaking)).rejects.toThrow('lost');
  expect(await readFile(at('out.csv'), 'utf8')).toBe('older');
  expect(await readdir(folder)).toEqual(['in.csv', 'out.csv']);
});

test('replacing a file keeps it private, and keeps a link to it', async () => {
  await writeFile(at('private.csv'), 'older', { mode: 0o600 });
  await symlink(at('private.csv'), at('out.csv'));

  await writeExport({ format: 'csv', path: at('out.csv') }, bodyOf('newer'));

  expect(await readFile(at('private.csv'), 'utf8')).toBe('newer');
  expect((await stat(at('private.csv'))).mode & 0o777).toBe(0o600);
  expect((await lstat(at('out.csv'))).isSymbolicLink()).toBe(true);
});

test('results that cannot replace an open file are written beside it', async () => {
  for (const name of ['out.xlsx', 'out (2).xlsx']) await writeFile(at(name), 'older');
  const asOnWindows = (from, to) =>
    to.endsWith('out.xlsx') ? Promise.reject({ code: 'EPERM', syscall: 'rename' }) : rename(from, to);

  const written = await writeExport({ format: 'xlsx', path: at('out.xlsx') }, bodyOf('newer'), asOnWindows);

  expect(await readFile(written, 'utf8')).toBe('newer');
  expect(await readdir(folder)).toEqual(['in.csv', 'out (2).xlsx', 'out (3).xlsx', 'out.xlsx']);
  expect(await readFile(at('out.xlsx'), 'utf8')).toBe('older');
});
