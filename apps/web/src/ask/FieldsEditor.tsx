import { limits } from '@footnote/contract';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from '../ui/Icon.tsx';
import type { FieldDraft } from './options.ts';

const typeLabels: Record<FieldDraft['type'], string> = {
  string: 'Text',
  integer: 'Whole number',
  number: 'Number',
  boolean: 'Yes or no',
  date: 'Date',
  url: 'Web address',
  email: 'E-mail address',
  phone: 'Phone number',
};

export function FieldsEditor({ fields, onChange }: { fields: FieldDraft[]; onChange: (fields: FieldDraft[]) => void }) {
  const addButton = useRef<HTMLButtonElement>(null);

  function add() {
    const key = (fields.at(-1)?.key ?? 0) + 1;
    onChange([...fields, { key, name: '', type: 'string', list: false, description: '' }]);
  }

  function remove(field: FieldDraft) {
    onChange(fields.filter((other) => other !== field));
    addButton.current?.focus();
  }

  return (
    <div class="fields-editor">
      {fields.map((field, index) => (
        <FieldRow
          key={field.key}
          field={field}
          label={`Field ${index + 1}`}
          onChange={(change) => onChange(fields.with(index, { ...field, ...change }))}
          onRemove={() => remove(field)}
        />
      ))}
      <button ref={addButton} type="button" class="button" disabled={fields.length >= limits.fields} onClick={add}>
        <Icon name="plus" />
        Add a field
      </button>
    </div>
  );
}

interface FieldRowProps {
  field: FieldDraft;
  label: string;
  onChange: (change: Partial<FieldDraft>) => void;
  onRemove: () => void;
}

function FieldRow({ field, label, onChange, onRemove }: FieldRowProps) {
  const nameInput = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (nameInput.current?.value === '') nameInput.current.focus();
  }, []);

  return (
    <fieldset class="field-row" aria-label={label}>
      <input
        ref={nameInput}
        type="text"
        aria-label="Name"
        placeholder="Name"
        value={field.name}
        onInput={(event) => onChange({ name: event.currentTarget.value })}
      />
      <select
        aria-label="Type"
        value={field.type}
        onChange={(event) => onChange({ type: event.currentTarget.value as FieldDraft['type'] })}
      >
        {Object.entries(typeLabels).map(([type, text]) => (
          <option key={type} value={type}>
            {text}
          </option>
        ))}
      </select>
      <input
        type="text"
        aria-label="Description"
        placeholder="What it means (optional)"
        value={field.description}
        onInput={(event) => onChange({ description: event.currentTarget.value })}
      />
      <label class="check">
        <input type="checkbox" checked={field.list} onChange={() => onChange({ list: !field.list })} />
        List
      </label>
      <button type="button" class="button quiet square" aria-label={`Remove ${label.toLowerCase()}`} onClick={onRemove}>
        <Icon name="close" />
      </button>
    </fieldset>
  );
}
