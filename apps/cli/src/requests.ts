import { existsSync } from 'node:fs';
import type { OptionsRequest } from '@footnote/contract';
import { messageOf } from '@footnote/contract';
import type { z } from 'zod';
import { refusal } from './exitStatus.ts';
import { readInput } from './files/readInput.ts';
import type { ResearchFlags, SearchFlags } from './flags.ts';

/** How the user spelled each request property whose flag is not simply its name. */
const SPELLINGS: Record<string, string> = {
  query: 'The question',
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

async function readFields(spec: string): Promise<OptionsRequest['fields']> {
  if (!/\.json$/i.test(spec) && !(/[./\\]/.test(spec) && existsSync(spec))) return spec;
  const text = await (await readInput(spec)).text();
  try {
    return JSON.parse(text);
  } catch (error) {
    throw refusal(`${spec} is not valid JSON: ${messageOf(error)}. --fields takes a JSON Schema file.`);
  }
}
