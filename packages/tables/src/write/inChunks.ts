import { setImmediate } from 'node:timers/promises';

const CHUNK_CHARS = 64 * 1024;

/** Joins small pieces of text into buffers worth writing, and lets the event loop run after each. */
export async function* inChunks(pieces: AsyncIterable<string> | Iterable<string>): AsyncGenerator<Buffer> {
  let chunk = '';
  for await (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_CHARS) continue;
    yield Buffer.from(chunk);
    chunk = '';
    await setImmediate();
  }
  if (chunk !== '') yield Buffer.from(chunk);
}
