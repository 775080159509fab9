import { ApiError, type Problem } from '@footnote/client';
import { messageOf } from '@footnote/contract';
import { aboutProperty } from './labels.ts';

const UNANSWERED = 'Footnote did not answer. Check your connection, and that the server is running.';
const GONE = 'This has been deleted, or the link to it is wrong.';
const OVERTAKEN = 'That can no longer be done, because the work has moved on. The page now shows how it stands.';

/** For the refusals whose own words are meant for a program or a terminal. */
const byCode: Record<string, string> = {
  store_unavailable: 'Footnote cannot use its database. Check that it is running and has disk space.',
  queues_unavailable: 'Footnote cannot reach Redis, which holds its queues. Check that Redis is running.',
  sheet_needed: 'This workbook has several sheets. Choose the one that holds your rows.',
  sheet_unknown: 'This workbook has no such sheet. Choose one from the list.',
  not_text: 'This file does not read as text. If it was saved as UTF-16, choose that encoding; or else save it as CSV.',
  other_source:
    'This was asked of another source (the web, or a folder) than the server now researches. Ask it again as new work.',
};

/** The structured part of a refusal: its `code`, `choices` and `errors`. */
export function problemOf(error: unknown): Partial<Problem> {
  return (error instanceof ApiError && error.problem) || {};
}

/** No reply came, or a proxy's own, or one that broke off, which the browser reports as a TypeError. */
function isUnanswered(error: unknown): boolean {
  if (!(error instanceof ApiError)) return error instanceof TypeError;
  return error.status === 0 || (error.status >= 500 && !error.problem?.detail);
}

/** Footnote can do nothing at all for now. */
export const isAway = (error: unknown) => isUnanswered(error) || problemOf(error).code === 'store_unavailable';

/** The fault is not the request's, which may or may not have been carried out. */
export const isOutage = (error: unknown) => isUnanswered(error) || (error instanceof ApiError && error.status >= 500);

export const isGone = (error: unknown) => error instanceof ApiError && error.status === 404;

/** A failed call, in words for the person at this screen: the cause, and what to do next. */
export function wordsFor(error: unknown): string {
  if (isUnanswered(error)) return UNANSWERED;
  if (!(error instanceof ApiError)) return messageOf(error);
  const { code = '', errors } = problemOf(error);
  const known = byCode[code];
  if (known) return known;
  if (errors) return [...new Set(errors.map(({ property, detail }) => aboutProperty(property, detail)))].join(' ');
  if (error.status === 404) return GONE;
  // These name the work by its id, and tell of a state that the page had not caught up with.
  if (error.status === 409 && /^(Session|Batch|Row) /.test(error.message)) return OVERTAKEN;
  return error.message;
}
