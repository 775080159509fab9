import type { Problem } from '@footnote/contract';

/** The server refused a request, or could not be reached (`status` 0). The message says why. */
export class ApiError extends Error {
  override readonly name = 'ApiError';
  /** The server's problem document, if it sent one. */
  readonly problem: Problem | undefined;

  constructor(
    readonly status: number,
    message: string,
    options?: ErrorOptions & { problem?: Problem },
  ) {
    super(message, options);
    this.problem = options?.problem;
  }
}
