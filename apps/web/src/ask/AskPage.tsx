import { useState } from 'preact/hooks';
import { RecentQuestions } from '../history/RecentQuestions.tsx';
import { links } from '../links.ts';
import { useService } from '../shell/service.ts';
import { Page } from '../ui/Page.tsx';
import { placeOf } from '../ui/Source.tsx';
import { FieldsEditor } from './FieldsEditor.tsx';
import { OptionsEditor } from './OptionsEditor.tsx';
import { defaultOptions, optionsRequest } from './options.ts';
import { QuestionForm } from './QuestionForm.tsx';
import { QuotesNotice } from './QuotesNotice.tsx';

export function AskPage() {
  const [options, setOptions] = useState(defaultOptions);
  const source = useService().value?.source ?? 'web';

  return (
    <Page title="Ask" width="narrow">
      <div class="hero">
        <h1>
          Answers you can check.<sup aria-hidden="true">1</sup>
        </h1>
        <p class="hero-note">
          <sup aria-hidden="true">1</sup> Each statement points at a quote, copied word for word from{' '}
          {source === 'web' ? 'its source' : `a file in the folder “${placeOf(source)}”`}. Many questions?{' '}
          <a href={links.newBatch}>Bring a spreadsheet</a>.
        </p>
      </div>
      <QuestionForm
        label="Question"
        placeholder="What do you want to know?"
        submitLabel="Research"
        options={() => optionsRequest(options)}
        focused
      >
        <OptionsEditor options={options} onChange={setOptions}>
          <p class="hint">Fields are typed values to find, each with its own quotes.</p>
          <FieldsEditor fields={options.fields} onChange={(fields) => setOptions({ ...options, fields })} />
        </OptionsEditor>
      </QuestionForm>
      <QuotesNotice />
      <RecentQuestions />
    </Page>
  );
}
