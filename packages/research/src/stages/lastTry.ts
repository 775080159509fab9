import { keywordsOf, namesAskedAbout, namesSubject, termsOf } from '@footnote/text';
import type { SessionRecord } from '../records.ts';
import type { Topic } from '../work.ts';
import type { Draft } from './draft.ts';
import { type Miss, mayPass } from './readingFailure.ts';

/** A page that is gone hides nothing. */
const GONE = /^(http_(404|410)|invalid_url|blocked_address)$/;

export function isGone({ failure }: Miss): boolean {
  return GONE.test(failure.code);
}

/**
 * Sends a session that is about to end unanswered back for the pages that it missed, or gives null if there are none.
 * "Not found" would be untrue while they might have the answer.
 */
export function lastTry(draft: Draft): SessionRecord | null {
  const wanting = draft.work.topics.filter(
    ({ state, missed = [] }) => (state === 'closed' || state === 'open') && missed.length > 0,
  );
  if (wanting.length === 0) return null;
  for (const topic of wanting) Object.assign(topic, { state: 'open', isLastTry: true, offered: [] });
  return { ...draft, stage: 'scrape' };
}

/** Keeps the pages for the topic's last try. */
export function noteMissed(topic: Topic, misses: Miss[]): void {
  const others = (topic.missed ?? []).filter(({ url }) => !misses.some((miss) => miss.url === url));
  const added = misses.flatMap(({ url, failure: { code } }) => (GONE.test(code) ? [] : { url, code }));
  topic.missed = [...others, ...added];
}

/**
 * Whether a result's answer is worth another try, and worth saying that it could not be had. Some sites always refuse us,
 * so a page that is closed for good counts only if it is the best result, or if the others show no promise.
 */
export function matters(draft: Draft, topic: Topic, miss: Miss, othersPromise: boolean): boolean {
  const isBest = draft.iterations[0]?.searchResults[0]?.url === miss.url;
  const isNamed = mayAnswer(draft, topic, miss.url);
  return mayPass(miss) ? isNamed || isBest : isNamed && (isBest || !othersPromise);
}

/** Judges a page by what the search said of it. One that it did not describe gets the benefit of the doubt. */
export function mayAnswer({ iterations, subject }: Draft, { question, queries }: Topic, url: string): boolean {
  const result = iterations.flatMap(({ searchResults }) => searchResults).find((each) => each.url === url);
  if (!result?.snippet) return true;
  const description = `${result.title} ${result.snippet} ${url}`;
  if (subject) return namesSubject(description, subject);
  const described = new Set(termsOf(description));
  return [question, ...queries].some((query) => {
    const names = namesAskedAbout(query);
    const asked = termsOf((names.length > 0 ? names : keywordsOf(query)).join(' '));
    const share = asked.filter((term) => described.has(term)).length / asked.length;
    return names.length > 0 ? share > 0.5 : share >= 0.5;
  });
}
