import type { FieldSpec, SessionBrief } from '@footnote/client';
import { valueText } from '@footnote/contract/render';
import { useId } from 'preact/hooks';
import { useStored } from '../state/stored.ts';
import { Icon } from '../ui/Icon.tsx';
import { Key, Shortcut } from './shortcuts.tsx';
import type { Corrections, Edit } from './useCorrections.ts';
import { cellIn } from './view.ts';

interface CorrectionFormProps {
  session: SessionBrief;
  spec: FieldSpec;
  corrections: Corrections;
  focusTable: () => void;
}

function hintFor({ list, type, unit }: FieldSpec): string {
  if (list) return 'One item; another';
  if (type === 'date') return 'Such as 2024-03-01';
  return unit ? `A number, in ${unit}` : 'The right value';
}

/** Accepts a cell as it is, takes a typed value in its place, or removes what a person put there. */
export function CorrectionForm({ session, spec, corrections, focusTable }: CorrectionFormProps) {
  const id = useId();
  const { draft, update, clear } = useStored('correction', { cell: '', text: '' });
  const cellKey = `${session.id}:${spec.name}`;
  const { value = null, candidate, corrected } = cellIn(session, spec.name) ?? {};
  const isTyped = draft.cell === cellKey;
  const text = isTyped ? draft.text : valueText(value ?? '');
  const suggestions = spec.type === 'boolean' ? ['Yes', 'No'] : (spec.enum ?? []);

  async function save(edit: Edit) {
    const isSaved = await corrections.edit(session, spec.name, edit);
    if (isSaved) leave();
  }

  function leave() {
    clear();
    focusTable();
  }

  function submit(event: Event) {
    event.preventDefault();
    // Untouched, a list whose items hold semicolons must not be parted anew.
    save({ value: isTyped ? text.trim() || null : value });
  }

  return (
    <>
      <form class="correction" onSubmit={submit}>
        <input
          type="text"
          dir="auto"
          autocomplete="off"
          aria-label={`Correct ${spec.name}`}
          aria-keyshortcuts="e"
          aria-invalid={isTyped && corrections.error !== null}
          placeholder={hintFor(spec)}
          list={suggestions.length > 0 ? id : undefined}
          value={text}
          onInput={(event) => update({ cell: cellKey, text: event.currentTarget.value })}
          onKeyDown={(event) => event.key === 'Escape' && leave()}
        />
        <Key name="e" />
        <datalist id={id}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
        <button type="submit" class="button">
          {text.trim() ? 'Save' : 'Leave blank'}
        </button>
      </form>
      {corrected ? (
        <Shortcut key="remove" press="r" class="button" onClick={() => save(null)}>
          Remove the correction
        </Shortcut>
      ) : (
        (candidate || value !== null) && (
          <Shortcut
            press="a"
            class="button primary"
            aria-busy={corrections.busy}
            onClick={() => save(candidate ? { acceptCandidate: true } : { value })}
          >
            <Icon name="check" />
            {candidate ? 'Accept the candidate' : 'Accept the value'}
          </Shortcut>
        )
      )}
    </>
  );
}
