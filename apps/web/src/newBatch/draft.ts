import type { BatchInput, BatchPreview } from '@footnote/client/index';
import { useState } from 'preact/hooks';
import { defaultOptions, type OptionsDraft, optionsRequest } from '../ask/options.ts';

export interface Draft {
  file: File | null;
  sheet: string;
  encoding: string;
  /** What the server read in the file. */
  preview: BatchPreview | null;
  template: string;
  subject: string;
  options: OptionsDraft;
  /** The batch that tried the first rows. */
  trialId: string | null;
}

export const emptyDraft: Draft = {
  file: null,
  sheet: '',
  encoding: '',
  preview: null,
  template: '',
  subject: '',
  options: defaultOptions,
  trialId: null,
};

export interface DraftProps {
  draft: Draft;
  update: (change: Partial<Draft>) => void;
}

// Outlives the page, so that a look at a trial row's research loses nothing.
let kept = emptyDraft;

export function useDraft(): DraftProps {
  const [draft, setDraft] = useState(kept);
  function update(change: Partial<Draft>) {
    kept = { ...kept, ...change };
    setDraft(kept);
  }
  return { draft, update };
}

export function uploadOf(file: File, { sheet, encoding }: Pick<Draft, 'sheet' | 'encoding'>) {
  return { file, filename: file.name, sheet: sheet.trim() || undefined, encoding: encoding.trim() || undefined };
}

export function batchInput(file: File, draft: Draft): BatchInput {
  return {
    ...uploadOf(file, draft),
    ...optionsRequest(draft.options),
    template: draft.template.trim() || undefined,
    subject: draft.subject || undefined,
  };
}
