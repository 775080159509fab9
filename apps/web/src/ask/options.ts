import type { OptionsRequest } from '@footnote/client';
import { limits, type ResearchOptions } from '@footnote/contract';
import { sinceDate, webAddressOf } from '@footnote/contract/input';
import { aboutProperty } from '../messages/labels.ts';
import { type FieldDraft, fieldsSchema, withFields } from './fields.ts';

const DEFAULT_ITERATIONS = 3;

/** The research options as they stand in the form. Blank text leaves the server's default. */
export interface OptionsDraft {
  maxIterations: string;
  language: string;
  since: string;
  effort: NonNullable<OptionsRequest['effort']>;
  includeDomains: string;
  excludeDomains: string;
  urls: string;
  search: boolean;
  report: boolean;
  fresh: boolean;
  fields: FieldDraft[];
}

export type TypedOption = 'maxIterations' | 'language' | 'since' | 'includeDomains' | 'excludeDomains' | 'urls';

export const defaultOptions: OptionsDraft = {
  maxIterations: '',
  language: '',
  since: '',
  effort: 'normal',
  includeDomains: '',
  excludeDomains: '',
  urls: '',
  search: true,
  report: false,
  fresh: false,
  fields: [],
};

/** Entries stand between spaces, commas or semicolons. Inside a URL's path, those two are part of it. */
function entriesOf(text: string): string[] {
  const words = text.split(/[,;]*(?:\s|$)|[,;](?=https?:\/\/|www\.)/i);
  return words
    .flatMap((word) => (/[^/]\/[^/,;]/.test(word.split(/[,;]/)[0] ?? '') ? word : word.split(/[,;]/)))
    .filter(Boolean);
}

/** The site that a host name, an ending such as `.gov`, or any page's URL stands for. */
function siteOf(entry: string): string | null {
  const address = webAddressOf(entry);
  if (address) return new URL(address).hostname.replace(/^www\.(?=.+\.)/, '');
  return /^(?:\*?\.)?[\p{L}\p{N}][\p{L}\p{N}.-]*$/u.test(entry) ? entry.replace(/^\*?\./, '') : null;
}

function readList(text: string, read: (entry: string) => string | null): string[] | undefined {
  const items = new Set(entriesOf(text).flatMap((entry) => read(entry) ?? []));
  return items.size > 0 ? [...items] : undefined;
}

function listFault(text: string, read: (entry: string) => string | null, most: number, kind: string) {
  const entries = entriesOf(text);
  const unread = entries.find((entry) => read(entry) === null);
  if (unread) return `has “${unread}”, which is not ${kind}`;
  return entries.length > most && `may name ${most} at most`;
}

/** What is wrong with each entry that cannot be sent, as a sentence. */
export function optionFaults(draft: OptionsDraft): Partial<Record<TypedOption, string>> {
  const [iterations, language, since] = [draft.maxIterations.trim(), draft.language.trim(), draft.since.trim()];
  const isInRange = /^\d+$/.test(iterations) && Number(iterations) >= 1 && Number(iterations) <= limits.iterations;
  const faults: Record<TypedOption, string | false> = {
    maxIterations: iterations && !isInRange && `must be a whole number from 1 to ${limits.iterations}`,
    language: language && !/^[a-z]{2,3}(-\w+)*$/i.test(language) && 'must be a language code, such as en or pt-BR',
    since: since && !sinceDate(since, new Date()) && 'must be an age such as 30d, or a date such as 2024-03-01',
    includeDomains: listFault(draft.includeDomains, siteOf, limits.domains, 'a site such as example.org'),
    excludeDomains: listFault(draft.excludeDomains, siteOf, limits.domains, 'a site such as example.org'),
    urls: listFault(draft.urls, webAddressOf, limits.urls, 'a web address such as example.org/about'),
  };
  return Object.fromEntries(
    Object.entries(faults).flatMap(([name, fault]) => (fault ? [[name, aboutProperty(name, fault)]] : [])),
  );
}

/** Throws what the user must mend. */
export function optionsRequest(draft: OptionsDraft): OptionsRequest {
  const faults = Object.values(optionFaults(draft));
  if (faults.length > 0) throw new Error(`Under Options, ${faults.join(' ')}`);
  return {
    maxIterations: Number(draft.maxIterations) || undefined,
    language: draft.language.trim() || undefined,
    since: draft.since.trim() || undefined,
    effort: draft.effort,
    includeDomains: readList(draft.includeDomains, siteOf),
    excludeDomains: readList(draft.excludeDomains, siteOf),
    urls: readList(draft.urls, webAddressOf),
    search: draft.search,
    report: draft.report,
    fresh: draft.fresh,
    fields: fieldsSchema(draft.fields),
  };
}

/** The form as it would stand to ask with these options again. */
export function draftOf(options: ResearchOptions): OptionsDraft {
  const { maxIterations, effort, search, report, fresh } = options;
  return {
    maxIterations: maxIterations === DEFAULT_ITERATIONS ? '' : String(maxIterations),
    language: options.language ?? '',
    since: options.since ?? '',
    includeDomains: options.includeDomains.join(', '),
    excludeDomains: options.excludeDomains.join(', '),
    urls: options.urls.join(' '),
    fields: withFields([], options.fieldSpecs ?? []),
    ...{ effort, search, report, fresh },
  };
}

/** Each option that differs from its default, in a few words. */
export function describeOptions(draft: OptionsDraft): string[] {
  const listed = (text: string, read: (entry: string) => string | null) => readList(text, read)?.join(', ');
  const [only, never] = [listed(draft.includeDomains, siteOf), listed(draft.excludeDomains, siteOf)];
  const pages = listed(draft.urls, webAddressOf);
  const iterations = Number(draft.maxIterations);
  return [
    only && `Only ${only}`,
    never && `Never ${never}`,
    pages && `From ${pages}`,
    !draft.search && 'No search',
    draft.since.trim() && `Pages since ${draft.since}`,
    draft.language.trim() && `Language ${draft.language}`,
    iterations > 0 && `At most ${iterations} ${iterations === 1 ? 'iteration' : 'iterations'}`,
    draft.effort !== 'normal' && `${draft.effort === 'low' ? 'Low' : 'High'} effort`,
    draft.report && 'Report',
    draft.fresh && 'No caches',
  ].flatMap((words) => words || []);
}
