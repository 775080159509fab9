// A rerun goes through the earlier revision's searches and pages without the model. The model is called only once it
// would be shown something new. Its cache cannot do this job: prompts hold the date, and entries expire.
import type { BlankReason, Citation } from '@footnote/contract';
import { oneLine } from '@footnote/contract/render';
import type { SessionRecord } from '../records.ts';
import { beginIteration, draftOf, pagesSoFar, searchedSoFar } from '../stages/draft.ts';
import { showPassages } from '../stages/readTopic.ts';
import { type Claim, newTopic, openTopics } from '../work.ts';
import { fieldOf } from './result.ts';

const CUT_SHORT: (BlankReason | undefined)[] = ['no_model', 'search_blocked'];

/** A model's full name without Ollama's default tag. Work may not know its model, or take any. */
const particular = (model?: string | null) => (model?.includes('/') ? model.replace(/:latest$/, '') : null);

/** Whether the model that the row has now once read all that the earlier revision found. */
export function canReplay(earlier: SessionRecord): boolean {
  const { answerMode, revision, model, iterations, errors, fieldSpecs } = earlier;
  const isWhole = (fieldSpecs ?? []).every(({ name }) => {
    const field = fieldOf(earlier, name);
    return field && !CUT_SHORT.includes(field.reason);
  });
  const wasInterrupted = earlier.previous?.outcome !== 'answered' && errors.some(({ stage }) => stage === 'llm');
  const [then, now] = [revision?.model, model].map(particular);
  const isSameModel = !then || !now || then === now;
  return answerMode === 'model' && isSameModel && iterations.length > 0 && isWhole && !wasInterrupted;
}

/** Starts from the earlier revision's first searches, which added columns or a report's new plan would change. */
export function firstRound(start: SessionRecord, earlier: SessionRecord): SessionRecord {
  const queries = earlier.iterations[0]?.queries ?? [];
  if (queries.length === 0) return start;
  const { work } = draftOf(start);
  if (start.report) work.topics = queries.map((query) => newTopic(query));
  for (const topic of start.report ? [] : work.topics) if (topic.queries.length > 0) topic.queries = queries;
  return { ...start, stage: start.report ? 'search' : start.stage, work };
}

const sentencesOf = (text: string) =>
  text
    .split(/\n|(?<=[.!?]) |(?<=[。！？])/)
    .map(oneLine)
    .filter(Boolean);

/** Whether any of the passages is from a page that has changed, and says what the earlier revision was not shown. */
export function hasNews(session: SessionRecord, earlier: SessionRecord): boolean {
  const passages: Citation[] = session.status === 'completed' ? session.citations : (session.work?.passages ?? []);
  const digestOf = ({ pageDigests }: SessionRecord, page: string) =>
    pageDigests.find(({ url }) => url === page)?.digest;
  const keysOf = (url: string, title: string, text: string) =>
    sentencesOf(text).map((sentence) => `${url}\n${title}\n${sentence}`);
  const keysOfQuote = ({ sourceUrl, sourceTitle, excerpt }: Citation) => keysOf(sourceUrl, sourceTitle, excerpt);
  const shown = new Set([
    ...earlier.iterations.flatMap((iteration) =>
      iteration.passages.flatMap(({ url, title, text }) => keysOf(url, title, text)),
    ),
    ...earlier.citations.flatMap(keysOfQuote),
  ]);
  return passages.some((passage) => {
    const digest = digestOf(earlier, passage.sourceUrl);
    const isSamePage = digest !== undefined && digest === digestOf(session, passage.sourceUrl);
    return !isSamePage && keysOfQuote(passage).some((key) => !shown.has(key));
  });
}

/**
 * Sends the session on as the model did then: to the earlier revision's next searches after iteration `replayed`, and
 * at last to those of its pages that none of them led to. Null when there is nothing left.
 */
export function nextRound(session: SessionRecord, earlier: SessionRecord, replayed: number) {
  if (session.status === 'completed' || replayed > earlier.iterations.length) return null;
  const draft = draftOf(session);
  const searched = new Set(searchedSoFar(session));
  const next = earlier.iterations.findIndex(
    ({ queries }, at) => at >= replayed && queries.some((query) => !searched.has(query)),
  );
  const tried = new Set([...pagesSoFar(session), ...draft.work.skipped]);
  const untried = pagesSoFar(earlier).filter((url) => !tried.has(url));
  if (next < 0 && untried.length === 0) return null;

  for (const topic of openTopics(draft.work)) {
    showPassages(draft, topic.offered);
    topic.shown.push(...topic.offered);
    topic.offered = [];
    topic.queries = earlier.iterations[next]?.queries ?? [];
    if (next < 0) topic.unread = [];
  }
  const done = next < 0 ? replayed : next;
  draft.work.claims.push(...foundWithin(earlier, done));
  if (next >= 0) return { session: { ...draft, stage: 'search' } as const, replayed: next + 1 };
  draft.work.knownPages = untried;
  beginIteration(draft);
  return { session: { ...draft, stage: 'scrape' } as const, replayed: earlier.iterations.length + 1 };
}

/** Stand-ins for the values that the first iterations found, so that no passages are picked for them again. */
function foundWithin(earlier: SessionRecord, iterations: number): Claim[] {
  const cited = earlier.iterations.slice(0, iterations).flatMap(({ citationsUsed }) => citationsUsed);
  return Object.entries(earlier.fields ?? {}).flatMap(([field, { value, citations }]) =>
    value !== null && citations.some((index) => cited.includes(index))
      ? { field, value: String(value), passages: [] }
      : [],
  );
}
