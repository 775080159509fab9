import { ApiError, type Problem } from '@footnote/client';
import { messageOf } from '@footnote/contract';
import { aboutProperty } from './labels.ts';

type Facts = Partial<Problem> & { code?: string; choices?: string[]; errors?: { property: string; detail: string }[] };

const UNANSWERED = 'Footnote did not answer. Check your connection, and that the server is running.';
const GONE = 'This has been deleted, or the link to it is wrong.';
const OVERTAKEN = 'That can no longer be done, because the work has moved on. The page now shows how it stands.';

/** For the refusals whose own words are meant for a program or a terminal. */
const byCode: Record<string, string> = {
  store_unavailable: 'Footnote cannot use its database. Check that it is running and has disk space; nothing is lost.',
  queues_unavailable: 'Footnote cannot reach Redis, which holds its queues. Check that Redis is running.',
  other_source:
    'This was asked of another source (the web, or a folder) than the server now researches. Ask it again as new work.',
  wrong_key: 'That is not one of this server’s keys. Ask whoever runs Footnote for one.',
};

/** The structured part of a refusal: its `code`, `choices` and `errors`. */
export function problemOf(error: unknown): Facts {
  return (error instanceof ApiError && (error as { problem?: Facts }).problem) || {};
}

/** The server is away or cannot work, so the request may or may not have been carried out. */
export function isOutage(error: unknown): boolean {
  // A reply that breaks off is a TypeError of the browser's.
  return error instanceof ApiError ? error.status === 0 || error.status >= 500 : error instanceof TypeError;
}

export const isGone = (error: unknown) => error instanceof ApiError && error.status === 404;

/** A failed call, in words for the person at this screen: the cause, and what to do next. */
export function wordsFor(error: unknown): string {
  if (error instanceof TypeError) return UNANSWERED;
  if (!(error instanceof ApiError)) return messageOf(error);
  const { code = '', errors } = problemOf(error);
  const known = byCode[code];
  if (known) return known;
  if (errors) return [...new Set(errors.map(({ property, detail }) => aboutProperty(property, detail)))].join(' ');
  if (error.status === 0) return UNANSWERED;
  if (error.status === 404) return GONE;
  if (error.status === 409 && /^(Session|Batch) /.test(error.message)) return OVERTAKEN;
  return error.message;
}
