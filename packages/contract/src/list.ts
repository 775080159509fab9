import { z } from 'zod';

export const ListItem = z.object({
  name: z.string(),
  website: z.string().nullable(),
  source: z.string().describe('The page that lists it'),
  quote: z.string(),
});
export type ListItem = z.infer<typeof ListItem>;

export const listColumns = ['name', 'website', 'source', 'quote'] as const satisfies (keyof ListItem)[];

/** The things that fit a description, which is the `query` of the session that finds them. */
export const List = z.object({
  limit: z.int(),
  items: z.array(ListItem).describe('Those found so far'),
  ranOut: z.boolean().describe('The sources ended before the limit was reached'),
  batchId: z.string().nullable().describe("The batch that researches the items' fields, once the list is complete"),
});
export type List = z.infer<typeof List>;
