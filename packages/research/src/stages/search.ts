import { asFailure, type Failure, type SearchResult } from '@footnote/contract';
import { interleave, namesSubject } from '@footnote/text';
import { asksForNews, dateOf, isTooOld } from '../passages/dates.ts';
import type { SearchAnswer, StageFunction } from '../ports.ts';
import type { SessionRecord } from '../records.ts';
import { Setback } from '../setback.ts';
import { hasEvidence, openTopics } from '../work.ts';
import { beginIteration, type Draft, draftOf, record } from './draft.ts';
import { isSiteDue } from './ownSite.ts';

const NEWEST_RESULTS = 2;

/** Runs the open topics' queries, and lines up their results for reading. */
export const searchStage: StageFunction = async (session, { searcher }, call) => {
  const draft = draftOf(session);
  if (isSiteDue(draft)) return { ...draft, stage: 'scrape' };
  if (!draft.search) {
    beginIteration(draft);
    return { ...draft, stage: 'scrape' };
  }
  const topics = openTopics(draft.work);
  const queries = [...new Set(topics.flatMap((topic) => topic.queries))];
  const { topK, language, safeSearch, includeDomains, excludeDomains } = session;
  const outcomes = await Promise.allSettled(
    queries.map((query) =>
      searcher.search({ query, topK, language, safeSearch, includeDomains, excludeDomains }, call),
    ),
  );
  call.signal.throwIfAborted();

  const answers = new Map<string, SearchAnswer>();
  const failures: Failure[] = [];
  for (const [position, outcome] of outcomes.entries()) {
    if (outcome.status === 'fulfilled') {
      const results = outcome.value.results.filter((result) => !isTooOld(draft, dateOf(result)));
      answers.set(queries[position] as string, { ...outcome.value, results });
    } else failures.push(asFailure(outcome.reason));
  }
  const goOn = (): SessionRecord => {
    for (const failure of failures) recordBlocked(draft, failure);
    recordAnswers(draft, answers);
    for (const topic of topics) {
      const rankings = topic.queries.map((query) => readingOrder(draft, answers.get(query)?.results ?? []));
      topic.unread = [...new Set([...interleave(rankings), ...topic.unread])];
    }
    return { ...draft, stage: 'scrape' };
  };
  // A failure that may pass decides, so that its query gets another try.
  const failure = failures.find(({ kind }) => kind !== 'permanent') ?? failures[0];
  if (!failure) return goOn();
  throw hasEvidence(draft.work) ? new Setback(failure, goOn) : failure;
};

/** The provider's order, but results that name a row's subject come first, and the newest where that is asked for. */
function readingOrder({ subject, query }: Draft, results: SearchResult[]): string[] {
  const named = results.filter(({ title, snippet }) => subject && namesSubject(`${title} ${snippet}`, subject));
  const newest = (asksForNews(query) ? results.filter(dateOf) : [])
    .sort((a, b) => (dateOf(b) ?? '').localeCompare(dateOf(a) ?? ''))
    .slice(0, NEWEST_RESULTS);
  return [...results.slice(0, 1), ...newest, ...named, ...results].map(({ url }) => url);
}

function recordBlocked(draft: Draft, { code, message, options }: Failure): void {
  record(draft, [...(options.details ?? []), { stage: 'search', code, message }]);
  draft.work.obstacle = 'search_blocked';
}

function recordAnswers(draft: Draft, answers: Map<string, SearchAnswer>): void {
  const iteration = beginIteration(draft);
  const results = interleave([...answers.values()].map((answer) => answer.results));
  iteration.queries = [...answers.keys()];
  iteration.searchResults = [...new Map(results.map((result) => [result.url, result])).values()];
  draft.usage.searches += answers.size;
  for (const { provider, passedOver } of answers.values()) {
    if (passedOver.length === 0) continue;
    draft.searchFallbacks = [...new Set([...draft.searchFallbacks, provider])];
    // A session keeps one error for each code, so providers that failed alike share it.
    for (const { code } of passedOver) {
      const reasons = passedOver
        .filter((miss) => miss.code === code)
        .map((miss) => `Passed over ${miss.provider}: ${miss.message}`);
      record(draft, [{ stage: 'search', code, message: reasons.join(' ') }]);
    }
  }
}
