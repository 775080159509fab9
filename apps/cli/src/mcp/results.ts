import { Citation, Session, type SessionBrief } from '@footnote/research/session';
import { z } from 'zod';
import { describeUnfinished } from '../render/answer.ts';

/** A session without the pages and passages that would fill an assistant's context. */
export const Answer = Session.pick({
  id: true,
  query: true,
  row: true,
  status: true,
  outcome: true,
  answerMode: true,
  finalAnswer: true,
  fields: true,
}).extend({
  citations: z.array(Citation),
  problem: z.string().nullable().describe('Why there is no answer yet'),
});

export function answerOf(session: SessionBrief): z.infer<typeof Answer> {
  return Answer.parse({ ...session, problem: session.status === 'completed' ? null : describeUnfinished(session) });
}

/** The protocol asks for structured content to be repeated as text, for clients that read only that. */
export function toolResult(structuredContent: Record<string, unknown>, isError = false) {
  return { structuredContent, content: [{ type: 'text' as const, text: JSON.stringify(structuredContent) }], isError };
}
