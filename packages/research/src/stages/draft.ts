import type { FieldSpec, Iteration, SessionError } from '@footnote/contract';
import { type SessionRecord, withErrors } from '../records.ts';
import { newTopic, newWork, type Topic, type Work } from '../work.ts';
import { firstQuery } from './firstQuery.ts';

/** A stage's own copy of a session, which it may change in place. */
export interface Draft extends SessionRecord {
  work: Work;
}

export function draftOf(session: SessionRecord): Draft {
  return {
    ...session,
    usage: { ...session.usage },
    errors: [...session.errors],
    iterations: session.iterations.map((iteration) => ({ ...iteration })),
    work: session.work ? structuredClone(session.work) : newWork(session.report ? [] : [firstTopic(session)]),
  };
}

function firstTopic(session: SessionRecord): Topic {
  return newTopic(session.query, [firstQuery(session)]);
}

export function beginIteration(draft: Draft): Iteration {
  const iteration: Iteration = {
    iterationNumber: draft.iterations.length + 1,
    queries: [],
    searchResults: [],
    pagesRead: [],
    passages: [],
    llmAnalysis: null,
    citationsUsed: [],
    refinedQuery: null,
  };
  draft.iterations.push(iteration);
  return iteration;
}

export function currentIteration(draft: Draft): Iteration {
  return draft.iterations.at(-1) ?? beginIteration(draft);
}

export function searchedSoFar(session: SessionRecord): string[] {
  return session.iterations.flatMap((iteration) => iteration.queries);
}

/** The pages that the session can draw on, its parent's included. */
export function pagesSoFar(session: SessionRecord): string[] {
  const own = session.iterations.flatMap((iteration) => iteration.pagesRead.map((page) => page.url));
  return [...new Set([...own, ...(session.work?.parent?.pages ?? []), ...(session.work?.knownPages ?? [])])];
}

export function record(draft: Draft, errors: SessionError[]): void {
  draft.errors = withErrors(draft, errors);
}

export function missingFields({ fieldSpecs, work }: Draft): FieldSpec[] {
  return (fieldSpecs ?? []).filter(({ name }) => !work.claims.some(({ field }) => field === name));
}
