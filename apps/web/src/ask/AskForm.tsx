import type { Session } from '@footnote/client';
import { count } from '../format.ts';
import { useSession } from '../hooks/useSession.ts';
import { links } from '../links.ts';
import { setParams } from '../state/address.ts';
import { useStored } from '../state/stored.ts';
import { Pending } from '../ui/Notice.tsx';
import { FieldsEditor } from './FieldsEditor.tsx';
import { OptionsEditor } from './OptionsEditor.tsx';
import { defaultOptions, describeOptions, draftOf, optionsRequest } from './options.ts';
import { QuestionForm } from './QuestionForm.tsx';

/** The form, filled in as it was for an earlier question. */
export function AskAgainForm({ id }: { id: string }) {
  const earlier = useSession(id);
  return earlier.value || earlier.gone ? <AskForm earlier={earlier.value} /> : <Pending {...earlier} />;
}

export function AskForm({ earlier }: { earlier?: Session | undefined }) {
  const blank = earlier ? { query: earlier.query, ...draftOf(earlier) } : { query: '', ...defaultOptions };
  const { draft, update, clear } = useStored(`question:${earlier?.id ?? ''}`, blank);
  const parent = useSession(earlier?.parentId);
  const named = draft.fields.filter(({ name }) => name.trim()).length;

  function request() {
    const options = optionsRequest(draft);
    if (!earlier) return options;
    const { safeSearch, topK, parentId } = earlier;
    // A follow-up takes its parent's sites unless it is given others, or none.
    const { includeDomains = [], excludeDomains = [] } = options;
    return { ...options, includeDomains, excludeDomains, safeSearch, topK, parentId: parent.gone ? null : parentId };
  }

  function started({ id }: Session, isShown: boolean) {
    clear();
    // Back then finds the form as it was sent, while the header's link gives an empty one.
    if (isShown) setParams({ from: id });
  }

  return (
    <QuestionForm
      label="Question"
      placeholder="What do you want to know?"
      submitLabel="Research"
      query={draft.query}
      onInput={(query) => update({ query })}
      options={request}
      onStarted={started}
      focused
    >
      {earlier && (
        <p class="hint">
          {parent.value ? `This follows up on “${parent.value.query}”. ` : ''}
          {(parent.value?.since || parent.value?.language) && 'A language or date left blank is taken from it. '}
          The <a href={links.session(earlier.id)}>earlier answer</a> is kept. Or <a href={links.ask}>start afresh</a>.
        </p>
      )}
      <OptionsEditor
        options={draft}
        onChange={update}
        note={named > 0 && count(named, 'field')}
        startsOpen={earlier && describeOptions(draft).length + named > 0}
      >
        <p class="hint">Fields are typed values to find, each with its own quotes.</p>
        <FieldsEditor fields={draft.fields} onChange={(fields) => update({ fields })} />
      </OptionsEditor>
    </QuestionForm>
  );
}
