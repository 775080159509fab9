import { STATUS_CODES } from 'node:http';
import type { Problem, RefusalFacts } from '@footnote/contract';
import { Failure, Refusal } from '@footnote/contract';
import type { Runtime } from '@footnote/runtime';
import type { ErrorRequestHandler } from 'express';

/** A refusal that only HTTP has a word for. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

const REFUSAL_STATUS = { invalid: 400, not_found: 404, conflict: 409, too_large: 413 };

function asHttpError(error: unknown): HttpError | null {
  if (error instanceof HttpError) return error;
  if (error instanceof Refusal) return new HttpError(REFUSAL_STATUS[error.reason], error.message);
  if (error instanceof Failure) {
    return error.kind === 'permanent'
      ? new HttpError(502, error.message)
      : new HttpError(503, error.message, { 'retry-after': '2' });
  }
  // Express and its body parsers mark the client's mistakes with a status.
  const { status = 500, message = '', type, limit = 0 } = Object(error) as Partial<Error> & BodyError;
  if (type === 'entity.too.large')
    return new HttpError(413, `The body is larger than ${limit / 2 ** 20} MB: send less.`);
  return status >= 400 && status < 500 ? new HttpError(status, message) : null;
}

function factsOf(error: unknown): RefusalFacts {
  if (error instanceof Refusal) return error.facts;
  return error instanceof Failure ? { code: error.code } : {};
}

interface BodyError {
  status?: number;
  type?: string;
  limit?: number;
}

/** Answers every error with an RFC 9457 problem document. */
export function problems({ observer, redact }: Runtime): ErrorRequestHandler {
  return (error: unknown, _request, response, _next) => {
    if (response.destroyed) return;
    const known = asHttpError(error);
    if (!known) observer.error(error);
    // A download that fails halfway must not look whole.
    if (response.headersSent) return void response.destroy();
    const { status, message, headers } =
      known ?? new HttpError(500, "Something went wrong. The server's log has the cause.");
    const problem: Problem = {
      type: 'about:blank',
      title: STATUS_CODES[status] ?? 'Error',
      status,
      detail: redact(message),
      ...factsOf(error),
    };
    response.removeHeader('content-disposition');
    response.status(status).set(headers).type('application/problem+json').json(problem);
  };
}
