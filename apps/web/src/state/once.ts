import type { CallOptions } from '@footnote/client';
import { isOutage } from '../messages/explain.ts';
import { readStored, writeStored } from './stored.ts';

interface Unanswered {
  request: string;
  idempotencyKey: string;
}

// `crypto.randomUUID` is missing from a page that is served over plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

/**
 * Sends a request with an idempotency key. Until the server has answered it, the same request from the same `place`
 * gets the same key, after a reload too, so a lost reply never doubles the work.
 */
export async function once<T>(place: string, content: unknown, send: (call: CallOptions) => Promise<T>): Promise<T> {
  const name = `unanswered:${place}`;
  const request = JSON.stringify(content);
  const earlier = readStored<Unanswered>(name);
  const idempotencyKey = earlier?.request === request ? earlier.idempotencyKey : newKey();
  writeStored(name, { request, idempotencyKey });
  try {
    const reply = await send({ idempotencyKey });
    writeStored(name, undefined);
    return reply;
  } catch (failure) {
    if (!isOutage(failure)) writeStored(name, undefined);
    throw failure;
  }
}
