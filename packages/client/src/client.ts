import type * as Requests from '@footnote/contract';
import type * as Responses from '@footnote/contract';
import type { Batch, BatchSummary, Session, SessionBrief } from '@footnote/contract';
import { type CallOptions, type Connection, type Send, transport } from './transport.ts';
import { watch } from './watch.ts';

/** Questions or rows, or a .txt, .csv, .tsv, .xlsx or .jsonl file. */
export type BatchInput = Requests.BatchRequest | (Requests.UploadRequest & { file: Blob });

function batchBody(input: BatchInput): object {
  if (!('file' in input)) return input;
  const { file, ...options } = input;
  const form = new FormData();
  form.set('options', JSON.stringify(options));
  form.set('file', file);
  return form;
}

export function createClient(connection: Connection) {
  const send = transport(connection);
  const json = async <T>(...request: Parameters<Send>) => (await (await send(...request)).json()) as T;
  const sessionPath = (id: string) => `/v1/sessions/${encodeURIComponent(id)}`;
  const batchPath = (id: string) => `/v1/batches/${encodeURIComponent(id)}`;
  const cellPath = (id: string, row: number, field: string) =>
    `${batchPath(id)}/rows/${row}/fields/${encodeURIComponent(field)}`;

  const sessions = {
    create: (body: Requests.SessionRequest, call?: CallOptions) =>
      json<Session>('POST', '/v1/sessions', { body, ...call }),
    /** With `wait`, holds for up to that many seconds until the session ends. */
    get: (id: string, { wait, ...call }: CallOptions & { wait?: number } = {}) =>
      json<Session>('GET', sessionPath(id), { query: { wait }, ...call }),
    list: (query: Requests.ListSessionsQuery = {}, call?: CallOptions) =>
      json<Responses.SessionList>('GET', '/v1/sessions', { query, ...call }),
    /** The session now and after each change, until it ends. */
    watch: (id: string, call?: CallOptions) =>
      watch<Session>(() => send('GET', `${sessionPath(id)}/events`, call), call?.signal),
    cancel: (id: string, call?: CallOptions) => json<Session>('POST', `${sessionPath(id)}/cancel`, call),
    retry: (id: string, call?: CallOptions) => json<Session>('POST', `${sessionPath(id)}/retry`, call),
    delete: async (id: string, call?: CallOptions) => void (await send('DELETE', sessionPath(id), call)),
  };

  const batches = {
    create: (input: BatchInput, call?: CallOptions) =>
      json<Responses.StartedBatch>('POST', '/v1/batches', { body: batchBody(input), ...call }),
    preview: (input: BatchInput, call?: CallOptions) =>
      json<Responses.BatchPreview>('POST', '/v1/batches/preview', { body: batchBody(input), ...call }),
    get: (id: string, call?: CallOptions) => json<Batch>('GET', batchPath(id), call),
    list: (query: Requests.ListBatchesQuery = {}, call?: CallOptions) =>
      json<Responses.BatchList>('GET', '/v1/batches', { query, ...call }),
    rows: (id: string, query: Requests.RowsQuery = {}, call?: CallOptions) =>
      json<Responses.BatchRows>('GET', `${batchPath(id)}/rows`, { query, ...call }),
    summary: (id: string, call?: CallOptions) => json<BatchSummary>('GET', `${batchPath(id)}/summary`, call),
    /** Every row, finished or not, as a streamed response. */
    results: (
      id: string,
      format: Requests.ExportFormat,
      { valuesOnly, ...call }: CallOptions & { valuesOnly?: boolean } = {},
    ) => send('GET', `${batchPath(id)}/results`, { query: { format, valuesOnly }, ...call }),
    /** The batch now and after each change, until it ends or is paused with nothing running. */
    watch: (id: string, call?: CallOptions) =>
      watch<Batch>(() => send('GET', `${batchPath(id)}/events`, call), call?.signal),
    pause: (id: string, call?: CallOptions) => json<Batch>('POST', `${batchPath(id)}/pause`, call),
    resume: (id: string, { changeModel, ...call }: CallOptions & Requests.ResumeBatchRequest = {}) =>
      json<Batch>('POST', `${batchPath(id)}/resume`, { body: { changeModel }, ...call }),
    cancel: (id: string, call?: CallOptions) => json<Batch>('POST', `${batchPath(id)}/cancel`, call),
    retry: (id: string, body: Requests.RetryBatchRequest = {}, call?: CallOptions) =>
      json<Batch>('POST', `${batchPath(id)}/retry`, { body, ...call }),
    addFields: (id: string, body: Requests.AddFieldsRequest, call?: CallOptions) =>
      json<Batch>('POST', `${batchPath(id)}/fields`, { body, ...call }),
    /** Puts a person's value in a cell, and gives the row. `row` counts from 1. */
    correct: (id: string, row: number, field: string, body: Requests.CorrectionRequest, call?: CallOptions) =>
      json<SessionBrief>('PUT', cellPath(id, row, field), { body, ...call }),
    removeCorrection: (id: string, row: number, field: string, call?: CallOptions) =>
      json<SessionBrief>('DELETE', cellPath(id, row, field), call),
    /** Gives the new batch. */
    rerun: (id: string, body: Requests.RerunRequest = {}, call?: CallOptions) =>
      json<Batch>('POST', `${batchPath(id)}/rerun`, { body, ...call }),
    /** Every `Change` of a finished rerun, one a line, as a streamed response. */
    diff: (id: string, call?: CallOptions) => send('GET', `${batchPath(id)}/diff`, call),
    /** A page of a rerun's changes so far. */
    changes: (id: string, query: Requests.ChangesQuery = {}, call?: CallOptions) =>
      json<Responses.BatchChanges>('GET', `${batchPath(id)}/changes`, { query, ...call }),
    delete: async (id: string, call?: CallOptions) => void (await send('DELETE', batchPath(id), call)),
  };

  /** A list is a session, so `sessions` gets, watches, cancels, retries and deletes it. */
  const lists = {
    create: (body: Requests.ListRequest, call?: CallOptions) => json<Session>('POST', '/v1/lists', { body, ...call }),
    results: (id: string, format: Requests.ExportFormat, call?: CallOptions) =>
      send('GET', `/v1/lists/${encodeURIComponent(id)}/results`, { query: { format }, ...call }),
  };

  return {
    sessions,
    batches,
    lists,
    /** Researches one question and resolves once its session has ended, whether completed or not. */
    async ask(body: Requests.SessionRequest, call?: CallOptions): Promise<Session> {
      let session = await sessions.create(body, call);
      for await (const latest of sessions.watch(session.id, call)) session = latest;
      return session;
    },
    search: (body: Requests.SearchOnlyRequest, call?: CallOptions) =>
      json<Responses.SearchOnlyResponse>('POST', '/v1/search', { body, ...call }),
    read: (body: Requests.ReadRequest, call?: CallOptions) =>
      json<Responses.ReadResponse>('POST', '/v1/read', { body, ...call }),
    status: (call?: CallOptions) => json<Responses.ServiceStatus>('GET', '/v1/status', call),
    doctor: (call?: CallOptions) => json<Responses.Diagnosis>('POST', '/v1/doctor', call),
    prune: (body: Requests.PruneRequest, call?: CallOptions) =>
      json<Responses.Pruned>('POST', '/v1/prune', { body, ...call }),
    clearCache: (call?: CallOptions) => json<Responses.CacheCleared>('DELETE', '/v1/cache', call),
    webhookSecret: (call?: CallOptions) => json<Responses.WebhookSecret>('GET', '/v1/webhook-secret', call),
    /** In a browser: trades a key for a cookie. */
    signIn: async (key: string) => void (await send('POST', '/v1/sign-in', { body: { key } })),
    signOut: async () => void (await send('POST', '/v1/sign-out')),
  };
}

export type Client = ReturnType<typeof createClient>;
