import { limits, RECOMMENDED_MODEL } from '@footnote/contract';
import { client } from '../api.ts';
import { FieldsEditor } from '../ask/FieldsEditor.tsx';
import { OptionsEditor } from '../ask/OptionsEditor.tsx';
import { optionsRequest } from '../ask/options.ts';
import { useAction } from '../hooks/useAction.ts';
import { links } from '../links.ts';
import { Stage, Wizard } from '../newBatch/Wizard.tsx';
import { useService } from '../shell/service.ts';
import { once } from '../state/once.ts';
import { Icon } from '../ui/Icon.tsx';
import { ErrorNotice, Notice } from '../ui/Notice.tsx';
import { useListDraft } from './draft.ts';

export function NewListPage() {
  const { draft, update, clear } = useListDraft();
  const { run, busy, error } = useAction();
  const hasNoModel = useService().value?.model === null;
  const { description, limit, options } = draft;

  async function find() {
    if (!description.trim()) throw new Error('Describe the things to find, such as “coworking spaces in Milwaukee”.');
    const { urls, search, report, ...searching } = optionsRequest(options);
    const request = { ...searching, description, limit: Number(limit) };
    const { id } = await once('new-list', request, (call) => client.lists.create(request, call));
    clear();
    if (location.href.includes(links.newList)) location.assign(links.session(id));
  }

  const notice = hasNoModel && (
    <Notice tone="warning" title="Finding a list needs a model, and none is in use.">
      Start Ollama, run <code>ollama pull {RECOMMENDED_MODEL}</code> and restart Footnote without{' '}
      <code>FOOTNOTE_MODEL=none</code>.
    </Notice>
  );

  return (
    <Wizard start="newList" notice={notice}>
      <Stage title="Things" hint="Footnote reads pages that list them, and checks each against your words.">
        <input
          type="text"
          class="template"
          dir="auto"
          aria-label="Description"
          aria-keyshortcuts="/"
          placeholder="Coworking spaces in Milwaukee"
          maxLength={limits.questionChars}
          value={description}
          onInput={(event) => update({ description: event.currentTarget.value })}
          onKeyDown={(event) => event.key === 'Enter' && !event.isComposing && run(find)}
        />
        <label class="field short">
          The number of rows, up to {limits.listItems}
          <input
            type="text"
            inputMode="numeric"
            value={limit}
            onInput={(event) => update({ limit: event.currentTarget.value })}
          />
        </label>
      </Stage>
      <Stage
        title="Fields"
        hint="Optional. With fields, the list goes on as a batch that starts from each one’s own site."
      >
        <FieldsEditor fields={options.fields} onChange={(fields) => update({ options: { ...options, fields } })} />
        <OptionsEditor options={options} onChange={(changed) => update({ options: changed })} isForList />
      </Stage>
      <Stage title="Run" hint="It carries on when you close this tab.">
        <div class="actions" aria-busy={busy}>
          <button type="button" class="button primary" disabled={hasNoModel} onClick={() => run(find)}>
            Find the list
            <Icon name="arrow" />
          </button>
        </div>
        <ErrorNotice error={error} />
      </Stage>
    </Wizard>
  );
}
