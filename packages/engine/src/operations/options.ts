import { fileURLToPath } from 'node:url';
import type { OptionsRequest, ResearchOptions } from '@footnote/contract';
import { limits, Refusal } from '@footnote/contract';
import { checkJsonSize, parseFields } from '@footnote/contract/input';
import { defaultOptions, WEB_SOURCE } from '@footnote/research/records';
import type { Engine } from './engine.ts';

/** Fills in what the request leaves out. */
export function optionsOf(request: OptionsRequest, defaults: ResearchOptions = defaultOptions): ResearchOptions {
  const { safeSearch = defaults.safeSearch, fields } = request;
  const metadata = request.metadata ?? defaults.metadata;
  checkJsonSize(metadata, limits.metadataChars, 'metadata');
  return {
    maxIterations: request.maxIterations ?? defaults.maxIterations,
    language: request.language ?? defaults.language,
    safeSearch: typeof safeSearch === 'boolean' ? (safeSearch ? 'strict' : 'off') : safeSearch,
    topK: request.topK ?? defaults.topK,
    includeDomains: request.includeDomains ?? defaults.includeDomains,
    excludeDomains: request.excludeDomains ?? defaults.excludeDomains,
    urls: request.urls ?? defaults.urls,
    search: request.search ?? defaults.search,
    since: request.since ?? defaults.since,
    effort: request.effort ?? defaults.effort,
    report: request.report ?? defaults.report,
    fieldSpecs: fields ? parseFields(fields) : defaults.fieldSpecs,
    fresh: request.fresh ?? defaults.fresh,
    metadata,
  };
}

/** Work stays with its source, so that a question asked of private files never reaches a search engine. */
export function requireSource(engine: Engine, work: { id: string; source: string }): void {
  if (work.source === engine.sourceName) return;
  const [was, fix] =
    work.source === WEB_SOURCE
      ? ['the web', 'without --docs']
      : ['a folder', `with --docs ${fileURLToPath(work.source)}`];
  throw new Refusal('conflict', `${work.id} was asked of ${was}. Only Footnote started ${fix} can carry it on.`, {
    code: 'other_source',
  });
}

export function requireWebFor({ sourceName }: Engine, { urls, search }: ResearchOptions, siteColumn?: string): void {
  if (sourceName === WEB_SOURCE || (urls.length === 0 && search && !siteColumn)) return;
  const fix = 'Leave those options out, or research the web.';
  throw new Refusal(
    'invalid',
    `A folder is researched, so there are no sites to start from, and search stays on. ${fix}`,
  );
}
