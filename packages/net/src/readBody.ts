import { pipeline, type Readable, type Transform } from 'node:stream';
import { constants, createBrotliDecompress, createUnzip } from 'node:zlib';
import { Failure } from '@footnote/contract';
import type { HttpRequest, ResponseHead } from './httpTypes.ts';

export const ACCEPTED_ENCODINGS = 'gzip, br';

// Like browsers, forgive a missing gzip trailer. HTTP's own framing shows when a body was cut off.
const unzip = () => createUnzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 64 * 1024 });
const unbrotli = () => createBrotliDecompress({ chunkSize: 64 * 1024 });
const DECODERS = new Map<string | undefined, () => Transform>([
  ['gzip', unzip],
  ['x-gzip', unzip],
  ['deflate', unzip],
  ['br', unbrotli],
]);

/** Collects a body, decompressing as it arrives, so that no more than `maxBytes` is ever held. */
export function readBody(
  raw: Readable,
  head: ResponseHead,
  maxBytes: number,
  { truncate, onBytes }: Pick<HttpRequest, 'truncate' | 'onBytes'>,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const declared = Number(head.headers['content-length']);
    if (!truncate && declared > maxBytes) throw tooLarge(head, maxBytes);
    const decoder = declared !== 0 && DECODERS.get(head.headers['content-encoding']?.toLowerCase());
    const body: Readable = decoder ? pipeline(raw, decoder(), () => {}) : raw;
    const chunks: Buffer[] = [];
    let size = 0;
    body.on('error', reject);
    body.on('end', () => resolve(Buffer.concat(chunks, size)));
    body.on('data', (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      if (size <= maxBytes) {
        const room = onBytes?.(chunk.length);
        if (room) body.pause();
        return void room?.then(() => body.resume(), reject);
      }
      if (truncate) resolve(Buffer.concat(chunks, maxBytes));
      else reject(tooLarge(head, maxBytes));
      body.destroy();
    });
  });
}

function tooLarge(head: ResponseHead, maxBytes: number): Failure {
  const limit = maxBytes < 2 ** 20 ? `${maxBytes} bytes` : `${Math.round(maxBytes / 2 ** 20)} MB`;
  return new Failure('permanent', 'too_large', `${new URL(head.url).host} sent more than the limit of ${limit}.`);
}
