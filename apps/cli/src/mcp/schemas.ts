import { SessionRequest } from '@footnote/contract';
import { z } from 'zod';
import { JsonObject } from './results.ts';

export const batchId = z.string().min(1).describe('From start_batch');
export const fields = z.union([z.string(), JsonObject]).describe(SessionRequest.shape.fields.description ?? '');

export const reads = { readOnlyHint: true, openWorldHint: false };
export const researches = { destructiveHint: false, openWorldHint: true };

/**
 * The SDK labels every schema as draft-07, which clients that validate as 2020-12 refuse, while older clients refuse
 * the label 2020-12. Without a label both kinds read it, and the protocol takes it as 2020-12.
 */
export function unlabelled<Schema extends z.ZodObject>(schema: Schema): Schema {
  return schema.meta({ $schema: undefined });
}
