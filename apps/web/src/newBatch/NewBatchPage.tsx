import { FieldsEditor } from '../ask/FieldsEditor.tsx';
import { OptionsEditor } from '../ask/OptionsEditor.tsx';
import { QuotesNotice } from '../ask/QuotesNotice.tsx';
import { readingOf, useDraft, withColumnsOf } from './draft.ts';
import { FileStep } from './FileStep.tsx';
import { OwnSite } from './OwnSite.tsx';
import { QuestionStep, SubjectPicker } from './QuestionStep.tsx';
import { RunStep } from './RunStep.tsx';
import { usePreview } from './usePreview.ts';
import { Stage, Wizard } from './Wizard.tsx';

export function NewBatchPage() {
  const { draft: stored, update, clear } = useDraft();
  const reading = usePreview('rows', stored.file, readingOf(stored));
  const { preview } = reading;
  const editing = { draft: withColumnsOf(preview, stored), update };
  const { file, options } = stored;

  return (
    <Wizard start="newBatch" notice={<QuotesNotice />}>
      <Stage title="Rows" hint="Each row becomes one question.">
        <FileStep {...editing} reading={reading} />
        {preview && <OwnSite {...editing} preview={preview} />}
      </Stage>
      <Stage
        title="Question"
        hint={`${editing.draft.siteColumn ? 'Optional, with fields. ' : ''}A column’s name in braces stands for its cell.`}
      >
        {preview && <QuestionStep {...editing} preview={preview} />}
      </Stage>
      <Stage title="Fields" hint="Optional. Each is a new column of typed values, with their quotes.">
        {preview && (
          <>
            <FieldsEditor fields={options.fields} onChange={(fields) => update({ options: { ...options, fields } })} />
            <OptionsEditor options={options} onChange={(changed) => update({ options: changed })}>
              <SubjectPicker {...editing} preview={preview} />
            </OptionsEditor>
          </>
        )}
      </Stage>
      <Stage title="Run" hint="It carries on when you close this tab.">
        {file && preview && <RunStep {...editing} clear={clear} file={file} preview={preview} />}
      </Stage>
    </Wizard>
  );
}
