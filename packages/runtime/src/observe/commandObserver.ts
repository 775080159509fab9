import { messageOf } from '@footnote/research/failure';
import type { Observer } from './observer.ts';
import { onceInAWhile } from './onceInAWhile.ts';

const ignore = () => {};

/** A command shows its own progress, so it is only told of trouble that no session records. */
export function commandObserver(tell: (text: string) => void): Observer {
  const isNews = onceInAWhile(60_000);
  return {
    stepStored: ignore,
    recovered: ignore,
    cacheLookup: ignore,
    providerError: ignore,
    webhookGivenUp: (_id, failure) => tell(`The webhook was not delivered: ${failure.message}`),
    error(error) {
      if (isNews(messageOf(error))) tell(messageOf(error));
    },
    metrics: () => Promise.reject(new Error('A command keeps no metrics.')),
  };
}
