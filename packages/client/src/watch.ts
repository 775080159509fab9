import { EventSourceParserStream } from 'eventsource-parser/stream';
import { ApiError } from './apiError.ts';

const RECONNECT_MS = 1_000;
const RECONNECTS_IN_A_ROW = 120;

/** Yields each snapshot of an event stream until its `end` event, reconnecting when the stream breaks. */
export async function* watch<T>(open: () => Promise<Response>, signal?: AbortSignal): AsyncGenerator<T> {
  for (let failures = 0; ; failures++) {
    try {
      const events = (await open()).body
        ?.pipeThrough(new TextDecoderStream())
        .pipeThrough(new EventSourceParserStream());
      const reader = events?.getReader();
      try {
        for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
          failures = 0;
          if (next.value.event === 'end') return;
          yield JSON.parse(next.value.data) as T;
        }
      } finally {
        await reader?.cancel().catch(() => {});
      }
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof ApiError && error.status >= 400 && error.status < 500 && error.status !== 429) throw error;
    }
    if (failures >= RECONNECTS_IN_A_ROW) throw new ApiError(0, 'Footnote stopped answering. Check that it is running.');
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
  }
}
