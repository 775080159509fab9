import { asFailure, Failure } from '@footnote/contract';
import { finish } from '../answers/finish.ts';
import { quotesFor } from '../answers/quotes.ts';
import { Checker } from '../check/checker.ts';
import { checkUnfinished } from '../check/keep.ts';
import type { StageFunction } from '../ports.ts';
import { ModelClient } from '../prompts/modelClient.ts';
import type { SessionRecord } from '../records.ts';
import { Setback } from '../setback.ts';
import { citedBy, hasEvidence, newTopic, openTopics } from '../work.ts';
import { beginIteration, currentIteration, type Draft, draftOf, record } from './draft.ts';
import { lastTry } from './lastTry.ts';
import { readTopic, showPassages } from './readTopic.ts';
import { refine } from './refine.ts';
import { planReport, summariseReport } from './report.ts';

/** Has the model read the new passages, then ends the session or sends it round again. */
export const llmStage: StageFunction = async (session, { model, checkModel }, call) => {
  const draft = draftOf(session);
  const isUnplanned = draft.work.topics.length === 0;
  if (!model)
    return isUnplanned
      ? { ...draft, stage: 'search', work: { ...draft.work, topics: [newTopic(draft.query)] } }
      : answerWithQuotes(draft);

  const client = new ModelClient(model, call, draft.usage, session.attempts > 0);
  const checking = new ModelClient(checkModel ?? model, call, draft.usage, false);
  const checker = new Checker(draft.effort === 'low' ? null : checking);
  try {
    return await (isUnplanned ? planReport(draft, client) : iterate(draft, client, checker));
  } catch (error) {
    call.signal.throwIfAborted();
    throw withFallback(session, draft, asFailure(error));
  }
};

async function iterate(draft: Draft, client: ModelClient, checker: Checker): Promise<SessionRecord> {
  const { work } = draft;
  for (const topic of openTopics(work)) {
    const hadPassages = topic.offered.length > 0;
    const suggested = hadPassages ? await readTopic(draft, topic, client, checker) : [];
    if (topic.state !== 'open') continue;
    refine(draft, topic, suggested, hadPassages);
    if (topic.state !== 'open') await checkUnfinished(draft, topic, checker);
  }
  const open = openTopics(work);
  if (open.length === 0)
    return lastTry(draft) ?? finish(draft, draft.report ? await summariseReport(draft, client, checker) : []);

  const queries = open.flatMap((topic) => topic.queries);
  currentIteration(draft).refinedQuery = queries[0] ?? null;
  forgetUncitedPassages(draft);
  delete work.obstacle;
  if (queries.length > 0) return { ...draft, stage: 'search' };
  // With no new query there are still unread results and unseen passages.
  beginIteration(draft);
  return { ...draft, stage: 'scrape' };
}

function forgetUncitedPassages({ work }: Draft): void {
  const citing = [
    ...work.topics.flatMap((topic) => topic.findings),
    ...work.claims,
    ...(work.candidates ?? []),
    ...work.topics.flatMap((topic) => topic.doubtful?.findings ?? []),
    ...(work.parent?.findings ?? []),
  ];
  const cited = new Set([...citedBy(citing), ...work.topics.flatMap((topic) => topic.leads ?? [])]);
  work.passages = work.passages.filter(({ index }) => cited.has(index));
}

/** Asking again would meet these again. */
const FINAL_CODES = ['model_declined', 'context_exceeded'];

/**
 * Whether what the model gave before it failed may end the session. Otherwise the session fails with its work kept, so
 * that a retry can finish it. A row's blanks name the model as their cause, and its batch can redo it.
 */
function mayEndEarly({ report, fieldSpecs, batchId }: Draft, { code }: Failure): boolean {
  return (
    FINAL_CODES.includes(code) || (!report && fieldSpecs !== null && (batchId !== null || code === 'model_timeout'))
  );
}

/** A model that keeps timing out leaves its passages as quotes, and a late failure may leave the findings so far. */
function withFallback(session: SessionRecord, draft: Draft, { kind, code, message, options }: Failure): Failure {
  const spent = {
    modelCalls: draft.usage.modelCalls - session.usage.modelCalls,
    promptTokens: draft.usage.promptTokens - session.usage.promptTokens,
    outputTokens: draft.usage.outputTokens - session.usage.outputTokens,
  };
  const failure = new Failure(kind, code, message, { ...options, spent });
  const canQuote =
    code === 'model_timeout' && openTopics(draft.work).some((topic) => quotesFor(draft, topic).length > 0);
  if (!(hasEvidence(draft.work) ? mayEndEarly(draft, failure) : canQuote)) return failure;
  return new Setback(failure, async () => {
    record(draft, [{ stage: 'llm', code, message }]);
    const answerMode = hasEvidence(draft.work) ? 'model' : 'quotes';
    if (canQuote) addQuotes(draft);
    for (const topic of openTopics(draft.work)) {
      topic.state = 'interrupted';
      draft.work.obstacle = 'no_model';
    }
    return { ...(await finish(draft, [])), answerMode };
  });
}

async function answerWithQuotes(draft: Draft): Promise<SessionRecord> {
  addQuotes(draft);
  const again = hasEvidence(draft.work) ? null : lastTry(draft);
  if (again) return again;
  draft.work.obstacle = 'no_model';
  return { ...(await finish(draft, [])), answerMode: 'quotes' };
}

function addQuotes(draft: Draft): void {
  for (const topic of openTopics(draft.work)) {
    const quotes = quotesFor(draft, topic);
    showPassages(draft, citedBy(quotes));
    topic.findings.push(...quotes);
  }
}
