import { buffer } from 'node:stream/consumers';
import { expect } from '@jest/globals';
import { fromBufferPromise } from 'yauzl';
import { ZipFile } from 'yazl';
import { readTable } from '../src/readTable.ts';

/** The column names, then each row's cells. */
export async function read(content, filename, options = {}) {
  const { columns, rows } = await readTable(Buffer.from(content), { filename, ...options });
  const names = columns.map(({ name }) => name);
  return [names, ...rows.map(({ cells }) => names.map((name) => cells[name]))];
}

export function refusal(reason, message) {
  return { name: 'Refusal', reason, message: expect.stringMatching(message) };
}

export function zip(parts) {
  const file = new ZipFile();
  for (const [path, content] of Object.entries(parts)) file.addBuffer(Buffer.from(content), path);
  file.end();
  return buffer(file.outputStream);
}

export async function unzip(bytes) {
  const file = await fromBufferPromise(bytes);
  const parts = {};
  for await (const entry of file.eachEntry()) {
    parts[entry.fileName] = String(await buffer(await file.openReadStreamPromise(entry)));
  }
  return parts;
}
