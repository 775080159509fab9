import type { SessionBrief } from '@footnote/client';

/** Why the research failed. A webhook fails only after it. */
export const causeOf = ({ errors }: SessionBrief) => errors.findLast(({ stage }) => stage !== 'webhook')?.message;

/** A fault in the question or row itself would only come again. */
export const canRetry = ({ errors }: SessionBrief) => errors.every(({ stage }) => stage !== 'input');
