import type { SessionRecord } from './records.ts';
import type { ResearchOptions } from './session.ts';

export const WEB_SOURCE = 'web';

export const defaultOptions: ResearchOptions = {
  maxIterations: 3,
  language: null,
  safeSearch: 'moderate',
  topK: 20,
  includeDomains: [],
  excludeDomains: [],
  report: false,
  fieldSpecs: null,
  fresh: false,
  metadata: {},
};

/** A step that has met no failure yet. */
export const untroubled = {
  attempts: 0,
  recoveries: 0,
  crashes: 0,
  waitingFor: null,
  waitingSince: null,
} satisfies Partial<SessionRecord>;

/** Everything that research fills in, before any of it is done. */
export function blankProgress(options: Pick<ResearchOptions, 'report'>) {
  return {
    // A report starts with the model's plan; a question is its own first query.
    stage: options.report ? 'llm' : 'search',
    outcome: null,
    answerMode: null,
    finalAnswer: null,
    fields: null,
    citations: [],
    iterations: [],
    totalSources: 0,
    searchFallbacks: [],
    errors: [],
    work: null,
  } satisfies Partial<SessionRecord>;
}

export function newSession(given: Pick<SessionRecord, 'id' | 'query'> & Partial<SessionRecord>): SessionRecord {
  const createdAt = given.createdAt ?? new Date().toISOString();
  return {
    ...defaultOptions,
    ...blankProgress({ report: given.report ?? false }),
    source: WEB_SOURCE,
    parentId: null,
    batchId: null,
    row: null,
    subject: null,
    status: 'queued',
    step: 0,
    usage: { modelCalls: 0, promptTokens: 0, outputTokens: 0, searches: 0, pages: 0 },
    createdAt,
    updatedAt: createdAt,
    completedAt: null,
    ...untroubled,
    outageWaitMs: null,
    cacheNotBefore: given.fresh ? createdAt : null,
    webhookUrl: null,
    webhookDueAt: null,
    webhookAttempts: 0,
    ...given,
  };
}
