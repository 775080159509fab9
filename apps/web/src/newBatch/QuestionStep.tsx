import type { BatchPreview } from '@footnote/client';
import { limits, messageOf } from '@footnote/contract';
import { placeholderFor, placeholdersOf, questionMaker, type RowQuestion } from '@footnote/contract/input';
import { useRef } from 'preact/hooks';
import { Options } from '../ui/Options.tsx';
import { type Draft, type DraftProps, questionOptions } from './draft.ts';

export const FIRST_ROWS = 5;

/** The first rows' questions, or why there are none yet. */
export function firstQuestions(preview: BatchPreview, draft: Draft): { questions: RowQuestion[]; problem?: string } {
  try {
    return { questions: preview.rows.slice(0, FIRST_ROWS).map(questionMaker(preview.columns, questionOptions(draft))) };
  } catch (refusal) {
    const missing = draft.siteColumn
      ? 'Type a question, or add fields below.'
      : 'Type a question, and put a column in it.';
    return { questions: [], problem: draft.template.trim() ? messageOf(refusal) : missing };
  }
}

export function QuestionStep({ draft, update, preview }: DraftProps & { preview: BatchPreview }) {
  const input = useRef<HTMLInputElement>(null);
  const { questions, problem } = firstQuestions(preview, draft);

  function insert(column: string) {
    const box = input.current;
    if (!box) return;
    box.setRangeText(placeholderFor(column), box.selectionStart ?? 0, box.selectionEnd ?? 0, 'end');
    box.focus();
    update({ template: box.value });
  }

  return (
    <>
      <input
        ref={input}
        type="text"
        class="template"
        dir="auto"
        aria-label="Question template"
        aria-keyshortcuts="/"
        aria-describedby="first-questions"
        placeholder={
          draft.siteColumn ? 'What does it sell?' : `Who founded ${placeholderFor(preview.columns[0]?.name ?? '')}?`
        }
        maxLength={limits.questionChars}
        value={draft.template}
        onInput={(event) => update({ template: event.currentTarget.value })}
      />
      <fieldset class="chips" aria-label="Insert a column">
        {preview.columns.map(({ name }) => (
          <button key={name} type="button" onClick={() => insert(name)}>
            {placeholderFor(name)}
          </button>
        ))}
      </fieldset>
      <div id="first-questions" class="first-questions">
        <p class="hint" role="status">
          {problem ?? 'The first questions'}
        </p>
        {problem && placeholdersOf(draft.template).length > 0 && draft.template !== draft.headerTemplate && (
          <button type="button" class="link" onClick={() => update({ headerTemplate: draft.template })}>
            Look for a header with these columns
          </button>
        )}
        <ol>
          {questions.map(({ query, flag }, index) => (
            <li key={index}>
              <bdi>{query}</bdi> {flag && <small class="failure">{flag.message}</small>}
            </li>
          ))}
        </ol>
      </div>
    </>
  );
}

export function SubjectPicker({ draft, update, preview }: DraftProps & { preview: BatchPreview }) {
  return (
    <label class="field">
      The column that a page must name to count for a row
      <select value={draft.subject} onChange={(event) => update({ subject: event.currentTarget.value })}>
        <option value="">The template’s first</option>
        <option value="none">None</option>
        <Options names={preview.columns.map(({ name }) => name)} />
      </select>
    </label>
  );
}
