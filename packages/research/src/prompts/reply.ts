import { z } from 'zod';

const STATEMENT_CHARS = 2_000;
const MOST_ITEMS = 40;

/** The items that fit `item`. One bad item does not cost the others. */
function lenientList<T extends z.ZodType>(item: T) {
  return z.array(z.unknown()).transform((items) =>
    items.slice(0, MOST_ITEMS).flatMap((each): z.output<T>[] => {
      const parsed = item.safeParse(each);
      return parsed.success ? [parsed.data] : [];
    }),
  );
}

const asList = (value: unknown) => (value === null || value === undefined ? [] : [value].flat());

const PassageNumber = z.union([z.int(), z.string().transform((text) => Number(/\d+/.exec(text)?.[0] ?? 0))]);
const Passages = z.preprocess(asList, lenientList(PassageNumber)).default([]);

const Value = z.union([
  z.object({ value: z.unknown(), passages: Passages }),
  z.union([z.string(), z.number(), z.boolean()]).transform((value) => ({ value, passages: [] })),
]);

const Reply = z.object({
  findings: z
    .array(
      z.object({
        statement: z.string().transform((text) => text.slice(0, STATEMENT_CHARS)),
        passages: Passages,
      }),
    )
    .transform((findings) => findings.filter(({ statement }) => statement.trim() !== '').slice(0, MOST_ITEMS)),
  replaces: z.string().catch(''),
  fields: z.record(z.string(), z.preprocess(asList, lenientList(Value))).catch({}),
  complete: z.boolean().catch(false),
  nextQueries: lenientList(z.string()).catch([]),
});
export type Reply = z.output<typeof Reply>;

/** The reply in a model's text, or null. It may be wrapped in prose, a code fence or thinking, or be cut off. */
export function parseReply(text: string, cutOff: boolean): Reply | null {
  const answer = text.trimStart().startsWith('{') ? text : (text.split('</think>').at(-1) ?? '');
  const json = answer.slice(Math.max(0, answer.indexOf('{')), answer.lastIndexOf('}') + 1);
  // Cut off among its findings or its fields, a reply still has those that it finished.
  for (const ending of cutOff ? ['', ']}', ']}}'] : ['']) {
    const parsed = Reply.safeParse(parseJson(json + ending));
    if (parsed.success) return parsed.data;
  }
  return null;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
