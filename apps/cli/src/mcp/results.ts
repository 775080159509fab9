import { Batch, BatchSummary, Session, type SessionBrief } from '@footnote/contract';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { describeUnfinished } from '../render/answer.ts';

/** The SDK cannot turn the API's own check for an object into JSON Schema. */
export const JsonObject = z.record(z.string(), z.unknown());

export const BatchState = Batch.omit({ options: true });
export const BatchTotals = BatchSummary.extend({ batch: BatchState });

/** A session without the pages and passages that would fill an assistant's context. */
export const Answer = Session.pick({
  id: true,
  query: true,
  status: true,
  outcome: true,
  answerMode: true,
  shortAnswer: true,
  finalAnswer: true,
  fields: true,
  citations: true,
  redo: true,
}).extend({
  row: z.object({ index: z.int(), cells: JsonObject }).nullable(),
  problem: z.string().nullable().describe('Why there is no answer yet'),
});

export const FoundList = Answer.pick({ id: true, status: true, problem: true }).extend({ list: Session.shape.list });

export function answerOf(session: SessionBrief): z.infer<typeof Answer> {
  return Answer.parse({ ...session, problem: session.status === 'completed' ? null : describeUnfinished(session) });
}

/** The protocol asks for structured content to be repeated as text, for clients that read only that. */
export function toolResult(structuredContent: Record<string, unknown>, isError = false) {
  return { structuredContent, content: [{ type: 'text' as const, text: JSON.stringify(structuredContent) }], isError };
}

export type ToolCall = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** Tells a client that asked for it how its call is going. The protocol requires `progress` to rise each time. */
export function progressReporter({ _meta, sendNotification }: ToolCall) {
  let reported = -1;
  return (update: { progress: number; total?: number; message: string }): void => {
    const progressToken = _meta?.progressToken;
    if (progressToken === undefined || update.progress <= reported) return;
    reported = update.progress;
    // A client that has gone needs no progress.
    sendNotification({ method: 'notifications/progress', params: { progressToken, ...update } }).catch(() => {});
  };
}
