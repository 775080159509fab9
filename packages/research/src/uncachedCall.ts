import type { Call } from './ports.ts';

/** A call that neither reads nor fills the cache, as a diagnosis needs. */
export function uncachedCall(signal: AbortSignal): Call {
  return { signal, urgent: true, remember: (_kind, _key, compute) => compute(signal) };
}
