import { randomUUID } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { access, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, extname, join, parse } from 'node:path';
import { ExportFormat } from '@footnote/contract';
import { fileFault, refusal } from '../exitStatus.ts';
import type { ExportFlags } from '../flags.ts';
import { plain, plainJson } from '../terminal/plain.ts';

export interface Destination {
  format: ExportFormat;
  /** Null for standard output. */
  path: string | null;
  valuesOnly?: boolean;
}

const statIfPresent = (path: string): Promise<Stats | null> => stat(path).catch(() => null);

/** Settles where results go, and refuses now what would otherwise fail after a night's work. */
export async function checkDestination(flags: ExportFlags, input?: string): Promise<Destination> {
  const { format, path } = await checkPlace(flags, input);
  if (flags.valuesOnly && format === 'jsonl') {
    throw refusal('--values-only is for a .csv or .xlsx file. JSON Lines has whole sessions.');
  }
  return { format, path, valuesOnly: flags.valuesOnly };
}

async function checkPlace({ out, format }: ExportFlags, input: string | undefined): Promise<Destination> {
  if (out === undefined || out === '-') {
    if (format === 'xlsx' && process.stdout.isTTY)
      throw refusal('A workbook cannot be shown here. Add --out FILE.xlsx.');
    return { format: format ?? 'csv', path: null };
  }
  await checkWritable(out, input);
  const byEnding = ExportFormat.safeParse(extname(out).slice(1).toLowerCase()).data;
  if (format && byEnding && format !== byEnding) {
    throw refusal(`--format ${format} does not match the ending of ${out}. Change one of them.`);
  }
  const chosen = format ?? byEnding;
  if (!chosen)
    throw refusal(`The format of ${out} is unclear. End its name in .csv, .xlsx or .jsonl, or add --format.`);
  return { format: chosen, path: out };
}

async function checkWritable(out: string, input: string | undefined): Promise<void> {
  const existing = await statIfPresent(out);
  if (existing?.isDirectory() || /(^|[/\\])$/.test(out))
    throw refusal(`--out needs a file's name, and "${out}" is not one.`);
  const source = input === undefined ? null : await statIfPresent(input);
  if (existing && source && existing.dev === source.dev && existing.ino === source.ino) {
    throw refusal(`--out ${out} would overwrite the input. Choose another name.`);
  }
  try {
    if (existing) await access(out, constants.W_OK);
    else await stat(out).catch((error) => error.code === 'ENOENT' || Promise.reject(error));
    if (existing && !existing.isFile()) return;
    const draft = draftBeside(existing ? await realpath(out) : out);
    await writeFile(draft, '', { flag: 'wx' });
    await rm(draft);
  } catch (error) {
    throw refusal(`Cannot write ${out}: ${fileFault(error)}. Give --out a file in a folder that you can write to.`);
  }
}

function draftBeside(path: string): string {
  return join(dirname(path), `.footnote-${randomUUID()}.tmp`);
}

/** Streams an export to its destination. A file appears whole or not at all. Gives the path that it has. */
export async function writeExport(
  { format, path }: Destination,
  body: ReadableStream<Uint8Array>,
  move = rename,
): Promise<string | null> {
  if (path === null) return writeToStdout(format, body).then(() => null);
  const existing = await statIfPresent(path);
  // A pipe or a device cannot be replaced.
  if (existing && !existing.isFile()) return writeFile(path, body).then(() => path);
  const target = existing ? await realpath(path) : path;
  const draft = draftBeside(target);
  try {
    await writeFile(draft, body, { flag: 'wx', mode: existing?.mode, flush: true });
    await move(draft, target);
    return path;
  } catch (error) {
    // Windows lets nothing replace a file that is open, as last night's results may be in Excel.
    const { code = '', syscall } = error as NodeJS.ErrnoException;
    if (!existing || syscall !== 'rename' || !['EPERM', 'EBUSY', 'EACCES'].includes(code)) throw error;
    const beside = await freeNameBeside(target);
    await move(draft, beside);
    return beside;
  } finally {
    await rm(draft, { force: true });
  }
}

async function freeNameBeside(path: string): Promise<string> {
  const { dir, name, ext } = parse(path);
  for (let number = 2; ; number++) {
    const candidate = join(dir, `${name} (${number})${ext}`);
    if (!(await statIfPresent(candidate))) return candidate;
  }
}

async function writeToStdout(format: ExportFormat, body: ReadableStream<Uint8Array>): Promise<void> {
  const { stdout } = process;
  const write = (chunk: Uint8Array | string) => new Promise((resolve) => stdout.write(chunk, resolve));
  if (format === 'jsonl')
    for await (const text of body.pipeThrough(new TextDecoderStream())) await write(plainJson(text));
  else if (stdout.isTTY) for await (const text of body.pipeThrough(new TextDecoderStream())) await write(plain(text));
  else for await (const bytes of body) await write(bytes);
}
