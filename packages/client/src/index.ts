export type { Batch, BatchStatus, BatchSummary } from '@footnote/research/batch';
export type { FieldSpec, FieldValue } from '@footnote/research/fields';
export type * from '@footnote/research/requests';
export type * from '@footnote/research/responses';
export type { Citation, Iteration, Outcome, Session, SessionBrief, SessionStatus } from '@footnote/research/session';
export { ApiError } from './apiError.ts';
export { type BatchInput, type Client, createClient } from './client.ts';
export type { CallOptions, Connection } from './transport.ts';
