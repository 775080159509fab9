import type { FieldValue, SessionBrief } from '@footnote/client';
import { unitOf } from '@footnote/contract/render';
import { confidences } from '../batch/view.ts';
import { fieldText } from '../format.ts';
import { Facts } from '../ui/Facts.tsx';
import { Value } from '../ui/Value.tsx';
import { Mark } from './citations.tsx';

export function Fields({ session }: { session: SessionBrief }) {
  const { fields } = session;
  if (!fields) return null;
  return (
    <Facts
      facts={Object.entries(fields).map(([name, field]) => [
        name,
        <Field key={name} field={field} unit={unitOf(session, name)} />,
      ])}
    />
  );
}

function Field({ field, unit }: { field: FieldValue; unit: string | undefined }) {
  const { value, citations } = field.value === null && field.candidate ? field.candidate : field;
  const note = noteOn(field);
  return (
    <div class="field-value">
      <span class={field.value === null ? 'blank' : 'value'}>
        {value === null ? fieldText(field) : <Value value={value} unit={unit} />}
        {citations.map((index) => (
          <Mark key={index} index={index} />
        ))}
      </span>
      {note && <small class="hint">{note}</small>}
    </div>
  );
}

function noteOn({ value, candidate, corrected, confidence }: FieldValue): string | null {
  if (corrected) return 'Set by hand';
  if (value === null) return candidate ? 'Only a candidate: the check did not confirm it' : null;
  return confidence ? `${confidences[confidence]} confidence` : null;
}
