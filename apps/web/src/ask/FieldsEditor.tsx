import { limits } from '@footnote/contract';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from '../ui/Icon.tsx';
import { blankField, type FieldDraft, hasUnit, withFields } from './fields.ts';
import { readyMadeFields } from './readyMadeFields.ts';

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
  const isFull = fields.length >= limits.fields;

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
      <div class="spread">
        <button
          ref={addButton}
          type="button"
          class="button"
          data-repeats
          disabled={isFull}
          onClick={() => onChange(withFields(fields, [blankField]))}
        >
          <Icon name="plus" />
          Add a field
        </button>
        <fieldset class="ready-made" aria-label="Ready-made fields">
          <span class="hint">Ready-made for</span>
          {Object.entries(readyMadeFields).map(([name, set]) => (
            <button
              key={name}
              type="button"
              class="link"
              disabled={isFull}
              onClick={() => onChange(withFields(fields, set))}
            >
              {name}
            </button>
          ))}
        </fieldset>
      </div>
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
      {hasUnit(field) && (
        <input
          type="text"
          class="unit"
          aria-label="Unit"
          placeholder="Unit"
          title="Values are converted to it, such as kg"
          value={field.unit}
          onInput={(event) => onChange({ unit: event.currentTarget.value })}
        />
      )}
      <input
        type="text"
        class="meaning"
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
