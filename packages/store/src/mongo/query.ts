import { searchWords } from '@footnote/engine';
import type { Paging, SessionFilter } from '@footnote/engine/store';
import type { Document, FindOptions, IndexDescription } from 'mongodb';

export const webhookIndex = {
  name: 'webhookDue',
  key: { webhookDueAt: 1 },
  partialFilterExpression: { webhookDueAt: { $gt: '' } },
} satisfies IndexDescription;

/** Conditions that each of the query's words is in one of the fields. */
export function havingWords(fields: string[], query: string | undefined): Document[] {
  return searchWords(query).map((word) => {
    const containing = { $regex: word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), $options: 'i' };
    return { $or: fields.map((field) => ({ [field]: containing })) };
  });
}

/** The conditions that sessions and batches have in common. The client leaves out those that are undefined. */
export function commonQuery(
  filter: Pick<SessionFilter, 'source' | 'text' | 'endedBefore' | 'webhookDueBy'>,
  textFields: string[],
  paging?: Paging,
): Document {
  const words = havingWords(textFields, filter.text);
  return {
    source: filter.source,
    $and: words.length > 0 ? words : undefined,
    completedAt: filter.endedBefore && { $lt: filter.endedBefore },
    webhookDueAt: filter.webhookDueBy && { $gt: '', $lte: filter.webhookDueBy },
    _id: paging?.after ? { [paging.newestFirst ? '$lt' : '$gt']: paging.after } : undefined,
  };
}

export function pageOptions(paging: Paging): FindOptions {
  const { limit, offset, newestFirst } = paging;
  return { sort: { _id: newestFirst ? -1 : 1 }, skip: offset ?? 0, limit, batchSize: limit + 1 };
}
