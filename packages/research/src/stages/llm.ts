import { finish } from '../answers/finish.ts';
import { quotesFor } from '../answers/quotes.ts';
import { asFailure, Failure } from '../failure.ts';
import type { StageFunction } from '../ports.ts';
import { Adviser } from '../prompts/adviser.ts';
import type { SessionRecord } from '../records.ts';
import { isLastAttempt, wouldEndSession } from '../retryPolicy.ts';
import { citedBy, hasEvidence, newTopic, openTopics } from '../work.ts';
import { beginIteration, currentIteration, type Draft, draftOf, record } from './draft.ts';
import { readTopic, showPassages } from './readTopic.ts';
import { refine } from './refine.ts';
import { planReport, summariseReport } from './report.ts';

/** Has the model read the new passages, then ends the session or sends it round again. */
export const llmStage: StageFunction = async (session, { model }, call) => {
  const draft = draftOf(session);
  const isUnplanned = draft.work.topics.length === 0;
  if (!model)
    return isUnplanned
      ? { ...draft, stage: 'search', work: { ...draft.work, topics: [newTopic(draft.query)] } }
      : answerWithQuotes(draft);

  const adviser = new Adviser(model, call, draft.usage, session.attempts > 0);
  try {
    return await (isUnplanned ? planReport(draft, adviser) : iterate(draft, adviser));
  } catch (error) {
    call.signal.throwIfAborted();
    return salvage(session, draft, asFailure(error));
  }
};

async function iterate(draft: Draft, adviser: Adviser): Promise<SessionRecord> {
  const { work } = draft;
  for (const topic of openTopics(work)) {
    const hadPassages = topic.offered.length > 0;
    const suggested = hadPassages ? await readTopic(draft, topic, adviser) : [];
    if (topic.state === 'open') refine(draft, topic, suggested, hadPassages);
  }
  const open = openTopics(work);
  if (open.length === 0) return finish(draft, draft.report ? await summariseReport(draft, adviser) : []);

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
  const citing = [...work.topics.flatMap((topic) => topic.findings), ...work.claims, ...(work.parent?.findings ?? [])];
  const cited = new Set(citedBy(citing));
  work.passages = work.passages.filter(({ index }) => cited.has(index));
}

/** A model that keeps timing out leaves its passages as quotes, and a late failure leaves the findings so far. */
function salvage(session: SessionRecord, draft: Draft, failure: Failure): SessionRecord {
  const { kind, code, message, options } = failure;
  const keepsTimingOut = code === 'model_timeout' && isLastAttempt(session);
  const canQuote = keepsTimingOut && openTopics(draft.work).some((topic) => quotesFor(draft, topic).length > 0);
  if (canQuote || (hasEvidence(draft.work) && wouldEndSession(session, failure))) {
    record(draft, [{ stage: 'llm', code, message }]);
    const answerMode = hasEvidence(draft.work) ? 'model' : 'quotes';
    if (canQuote) addQuotes(draft);
    for (const topic of openTopics(draft.work)) {
      topic.state = 'interrupted';
      draft.work.obstacle = 'no_model';
    }
    return { ...finish(draft, []), answerMode };
  }

  const spent = {
    modelCalls: draft.usage.modelCalls - session.usage.modelCalls,
    promptTokens: draft.usage.promptTokens - session.usage.promptTokens,
    outputTokens: draft.usage.outputTokens - session.usage.outputTokens,
  };
  throw new Failure(kind, code, message, { ...options, spent });
}

function answerWithQuotes(draft: Draft): SessionRecord {
  addQuotes(draft);
  draft.work.obstacle = 'no_model';
  return { ...finish(draft, []), answerMode: 'quotes' };
}

function addQuotes(draft: Draft): void {
  for (const topic of openTopics(draft.work)) {
    const quotes = quotesFor(draft, topic);
    showPassages(draft, citedBy(quotes));
    topic.findings.push(...quotes);
  }
}
