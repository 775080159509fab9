import { fileURLToPath } from 'node:url';
import { Refusal } from '@footnote/research/failure';
import { checkJsonSize } from '@footnote/research/input/checkJsonSize';
import { parseFields } from '@footnote/research/input/parseFields';
import { limits } from '@footnote/research/limits';
import { defaultOptions, WEB_SOURCE } from '@footnote/research/newSession';
import type { OptionsRequest } from '@footnote/research/requests';
import type { ResearchOptions } from '@footnote/research/session';
import type { Runtime } from '@footnote/runtime/createRuntime';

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
    report: request.report ?? defaults.report,
    fieldSpecs: fields ? parseFields(fields) : defaults.fieldSpecs,
    fresh: request.fresh ?? defaults.fresh,
    metadata,
  };
}

/** Work stays with its source, so that a question asked of private files never reaches a search engine. */
export function requireSource(runtime: Runtime, work: { id: string; source: string }): void {
  if (work.source === runtime.sourceName) return;
  const [was, fix] =
    work.source === WEB_SOURCE
      ? ['the web', 'without --docs']
      : ['a folder', `with --docs ${fileURLToPath(work.source)}`];
  throw new Refusal('conflict', `${work.id} was asked of ${was}. Only Footnote started ${fix} can carry it on.`);
}
