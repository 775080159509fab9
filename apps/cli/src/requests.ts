import { existsSync } from 'node:fs';
import type { OptionsRequest } from '@footnote/contract';
import { limits, messageOf, Outcome, RetryBatchRequest, SessionStatus, statesOf } from '@footnote/contract';
import type { z } from 'zod';
import { refusal } from './exitStatus.ts';
import { readInput } from './files/readInput.ts';
import type { ResearchFlags, RetryFlags, SearchFlags } from './flags.ts';

/** How the user spelled each request property whose flag is not simply its name. */
const SPELLINGS: Record<string, string> = {
  query: 'The question',
  description: 'The description',
  parentId: '--follow',
  maxIterations: '--iterations',
  topK: '--top-k',
  includeDomains: '--include-domain',
  excludeDomains: '--exclude-domain',
  webhookUrl: '--webhook',
  urls: '--url',
  siteColumn: '--site',
  batchId: '--batch',
  q: '--contains',
};

/** Checks a request by the API's own schema, before anything is started, and names the flag at fault. */
export function checked<Schema extends z.ZodType>(schema: Schema, request: z.input<Schema>): z.output<Schema> {
  const result = schema.safeParse(request);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => {
    const property = String(path[0]);
    return `${SPELLINGS[property] ?? `--${property}`} ${message}.`;
  });
  throw refusal([...new Set(faults)].join(' '));
}

export function searchOptions({ language, topK, safeSearch, includeDomain, excludeDomain, fresh }: SearchFlags) {
  return { language, topK, safeSearch, includeDomains: includeDomain, excludeDomains: excludeDomain, fresh };
}

export async function researchOptions(flags: ResearchFlags): Promise<OptionsRequest> {
  return {
    ...searchOptions(flags),
    maxIterations: flags.iterations,
    effort: flags.effort,
    since: flags.since,
    urls: flags.url,
    search: flags.search,
    report: flags.report,
    webhookUrl: flags.webhook,
    fields: flags.fields && (await readFields(flags.fields)),
  };
}

export async function readFields(spec: string): Promise<NonNullable<OptionsRequest['fields']>> {
  if (!/\.json$/i.test(spec) && !(/[./\\]/.test(spec) && existsSync(spec))) return spec;
  const text = await (await readInput(spec)).text();
  try {
    return JSON.parse(text);
  } catch (error) {
    throw refusal(`${spec} is not valid JSON: ${messageOf(error)}. --fields takes a JSON Schema file.`);
  }
}

function rowNumbers(ranges: string[]): number[] {
  const numbers = new Set<number>();
  for (const range of ranges) {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(range) ?? [];
    const [from, to] = [Number(first), Number(last)];
    if (!(from >= 1 && from <= to && to <= limits.rows))
      throw refusal(`--rows takes row numbers from 1 and ranges, such as 3,10-20, and not "${range}".`);
    for (let row = from; row <= to; row++) numbers.add(row);
  }
  return [...numbers];
}

export function retryRequest({ include, status, outcome, contains, rows, ...others }: RetryFlags): RetryBatchRequest {
  if (!RetryBatchRequest.safeParse({ include }).success)
    throw refusal('--include takes partial, not_found, or both with a comma between them.');
  const statuses = SessionStatus.extract(['completed', 'failed', 'cancelled']).array().optional().safeParse(status);
  if (!statuses.success) throw refusal('--status takes completed, failed or cancelled, with commas between them.');
  const outcomes = Outcome.array().optional().safeParse(outcome);
  if (!outcomes.success) throw refusal('--outcome takes answered, partial or not_found, with commas between them.');
  // Outcomes say which of the completed rows.
  const ofStatuses = (statuses.data ?? []).filter((each) => !outcome || each !== 'completed').flatMap(statesOf);
  const state = status || outcome ? [...new Set([...ofStatuses, ...(outcomes.data ?? [])])] : undefined;
  const request = { ...others, include, state, q: contains, rows: rows && rowNumbers(rows) };
  return checked(RetryBatchRequest, request as RetryBatchRequest);
}
