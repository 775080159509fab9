import type { BatchPreview } from '@footnote/client';
import { placeholderFor, placeholdersOf } from '@footnote/contract/input';
import { count, number } from '../format.ts';
import { Notice } from '../ui/Notice.tsx';
import { type Draft, questionOptions, readingOf } from './draft.ts';
import { usePreview } from './usePreview.ts';

const causes: Record<string, string> = {
  empty_cell: 'an empty cell that the question needs',
  no_site: 'no web address, with search off',
  question_too_long: 'a question that is too long',
};

/** Says how many rows of the whole file cannot be researched, before they fail. */
export function UnfitRows({ draft, preview }: { draft: Draft; preview: BatchPreview }) {
  const asked = questionOptions(draft);
  // Only the template's columns count, so typing its words does not send the file again.
  const template = asked.template && `${placeholdersOf(asked.template).map(placeholderFor).join(' ')}?`;
  const request = { ...readingOf(draft), sheet: preview.sheet, ...asked, template };
  const counted = usePreview('unfit', draft.file, request).preview;
  if (!counted?.flagged) return null;

  const { flagged, flaggedBy = {}, total } = counted;
  const sentences = Object.entries(flaggedBy).map(
    ([cause, rows]) => `${count(rows, 'row has', 'rows have')} ${causes[cause] ?? 'a fault'}.`,
  );
  return (
    <Notice tone="warning" title={`${number(flagged)} of ${count(total, 'row')} will not be researched.`}>
      {sentences.join(' ')}
    </Notice>
  );
}
