import { BatchChanges, ChangesQuery, CorrectionRequest, RetryBatchRequest, RowNumber } from '@footnote/contract';
import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { z } from 'zod';
import type { Api } from '../connect.ts';
import { Answer, answerOf, BatchState, toolResult } from './results.ts';
import { batchId, fields, reads, researches, unlabelled } from './schemas.ts';

const CHANGED_ROWS_A_PAGE = 50;

/** What is done to a batch that has results. */
export function addRevisionTools(server: McpServer, { client: { batches } }: Api): void {
  server.registerTool(
    'retry_rows',
    {
      title: 'Research some rows again',
      description:
        'Runs the rows that meet every condition, and returns at once. Their earlier results stand until new ones ' +
        'replace them. Without a condition, it runs the rows that failed or were cancelled.',
      inputSchema: unlabelled(RetryBatchRequest.omit({ include: true }).extend({ id: batchId })),
      outputSchema: unlabelled(BatchState),
      annotations: researches,
    },
    async ({ id, ...choice }) => toolResult(BatchState.parse(await batches.retry(id, choice))),
  );

  server.registerTool(
    'add_fields',
    {
      title: 'Add columns to a batch',
      description:
        'Researches more fields for a batch that has ended, first on the pages that its rows read, and returns at ' +
        'once. Other cells stay as they are. Follow it with get_batch.',
      inputSchema: unlabelled(z.strictObject({ id: batchId, fields })),
      outputSchema: unlabelled(BatchState),
      annotations: researches,
    },
    async ({ id, ...request }) =>
      toolResult(BatchState.parse(await batches.addFields(id, { ...request, resume: true }))),
  );

  server.registerTool(
    'correct_cell',
    {
      title: 'Correct a cell',
      description:
        "Puts the user's value in a cell, accepts its candidate, or removes its correction. Exports mark it as a " +
        "person's value, so use this only for what the user has decided.",
      inputSchema: unlabelled(
        CorrectionRequest.extend({
          id: batchId,
          row: RowNumber.describe('Counts from 1'),
          field: z.string().min(1),
          remove: z.boolean().optional().describe('In place of a value: bring back the researched one'),
        }),
      ),
      outputSchema: unlabelled(Answer),
      annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
    },
    async ({ id, row, field, remove, ...request }) => {
      if (remove && (request.value !== undefined || request.acceptCandidate))
        throw new Error('Give one of value, acceptCandidate and remove.');
      const corrected = remove ? batches.removeCorrection(id, row, field) : batches.correct(id, row, field, request);
      return toolResult(answerOf(await corrected));
    },
  );

  server.registerTool(
    'rerun_batch',
    {
      title: 'Run a batch again',
      description:
        'Starts a new batch of the same rows on fresh pages, and returns it at once. Follow it with get_batch, and ' +
        'then get_batch_diff.',
      inputSchema: unlabelled(z.strictObject({ id: batchId })),
      outputSchema: unlabelled(BatchState),
      annotations: researches,
    },
    async ({ id }) => toolResult(BatchState.parse(await batches.rerun(id, { resume: true }))),
  );

  server.registerTool(
    'get_batch_diff',
    {
      title: 'Get what a rerun changed',
      description: 'Gives a page of the cells that differ from the previous batch, each with its old and new quote.',
      inputSchema: unlabelled(ChangesQuery.extend({ id: batchId.describe('From rerun_batch') })),
      outputSchema: unlabelled(
        BatchChanges.extend({ status: BatchState.shape.status.describe('More may change until it has ended') }),
      ),
      annotations: reads,
    },
    async ({ id, offset, limit = CHANGED_ROWS_A_PAGE }, { signal }) => {
      const { status } = await batches.get(id, { signal });
      return toolResult({ ...(await batches.changes(id, { offset, limit }, { signal })), status });
    },
  );
}
