import type { BatchOptionsRequest, BatchPreview, Session, UploadRequest } from '@footnote/client';
import type { List } from '@footnote/contract';
import type { QuestionOptions } from '@footnote/contract/input';
import { defaultOptions, draftOf, type OptionsDraft, optionsRequest } from '../ask/options.ts';
import { readStored, useStored, writeStored } from '../state/stored.ts';
import { type ChosenFile, forgetFile, keepFile } from './keptFile.ts';

export interface Draft {
  file: ChosenFile | null;
  sheet: string;
  /** The workbook's sheets, which stay on offer when the chosen one cannot be read. */
  sheets: string[];
  encoding: string;
  /** The template by which the server last looked for the header. */
  headerTemplate: string;
  template: string;
  subject: string;
  siteColumn: string;
  options: OptionsDraft;
  /** The batch that tried the first rows, and what it was asked. */
  trial: { id: string; asked: string } | null;
}

const emptyDraft: Draft = {
  file: null,
  sheet: '',
  sheets: [],
  encoding: '',
  headerTemplate: '',
  template: '',
  subject: '',
  siteColumn: '',
  options: defaultOptions,
  trial: null,
};

const NAME = 'new-batch';
/** Of a list's description, in a file's name and in a template. */
const DESCRIPTION_CHARS = 200;

export const useDraft = () => useStored(NAME, emptyDraft);

/** Fills the form in with a found list, as if it were a file. */
export function draftFromList(session: Session, { items }: List): void {
  const description = session.query.slice(0, DESCRIPTION_CHARS).replace(/[{}\\/\s]+/g, ' ');
  const lines = items.map((item) => `${JSON.stringify(item)}\n`);
  forgetFile(readStored<Draft>(NAME)?.file ?? null);
  writeStored(NAME, {
    file: keepFile(new File(lines, `${description}.jsonl`)),
    template: `{name} (${description})`,
    siteColumn: session.source === 'web' ? 'website' : '',
    options: { ...draftOf(session), maxIterations: '' },
  } satisfies Partial<Draft>);
}

export type DraftProps = Pick<ReturnType<typeof useDraft>, 'draft' | 'update'>;

/** The columns that were chosen hold for a mended file, but not for one that lacks them. */
export function withColumnsOf(preview: BatchPreview | undefined, draft: Draft): Draft {
  const kept = (chosen: string) => (preview?.columns.some(({ name }) => name === chosen) ? chosen : '');
  return {
    ...draft,
    siteColumn: kept(draft.siteColumn),
    subject: draft.subject === 'none' ? 'none' : kept(draft.subject),
  };
}

/** How to read the file. A template tells the server which sheet and which line hold the header. */
export function readingOf({ file, sheet, encoding, headerTemplate }: Draft): UploadRequest {
  return {
    filename: file?.name,
    sheet: sheet || undefined,
    encoding: encoding || undefined,
    template: headerTemplate.trim() || undefined,
  };
}

function askingOf({ template, subject, siteColumn }: Draft): BatchOptionsRequest {
  return { template: template.trim() || undefined, subject: subject || undefined, siteColumn: siteColumn || undefined };
}

/** What decides each row's question, even while other options are half typed. */
export function questionOptions(draft: Draft) {
  const { search, fields } = draft.options;
  const hasFields = fields.some(({ name }) => name.trim());
  return {
    ...askingOf(draft),
    search,
    urls: startPages(draft),
    fields: hasFields ? 'any' : undefined,
  } satisfies QuestionOptions;
}

function startPages({ options: { urls } }: Draft): string[] | undefined {
  try {
    return optionsRequest({ ...defaultOptions, urls }).urls;
  } catch {
    return undefined;
  }
}

/** Throws what the user must mend. `sheet` is the one that was previewed, which another template must not change. */
export function batchRequest(draft: Draft, sheet: string | undefined): UploadRequest {
  return { ...readingOf(draft), sheet, ...optionsRequest(draft.options), ...askingOf(draft) };
}
