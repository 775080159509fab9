import type { FieldSpec, FieldValue, SessionBrief } from '@footnote/client';
import type { BlankReason } from '@footnote/contract';
import { valueText } from '@footnote/contract/render';
import { day } from '../format.ts';
import { Quote } from '../ui/Quote.tsx';
import { Value } from '../ui/Value.tsx';
import { markingOf, markings } from './columns.tsx';
import { confidences } from './view.ts';

const whyBlank: Record<BlankReason, string> = {
  not_found: 'None of the pages that were read gives it.',
  refused: 'A value was proposed, but no quote bore it out.',
  subject_not_named: 'None of the pages that were found names this row’s subject.',
  sources_conflict: 'The sources disagree. Read their quotes, and type the right value.',
  search_blocked: 'The search was blocked. Research the row again later.',
  pages_unreadable: 'The pages that were found could not be read.',
  no_model: 'It takes a model to read this value. Status says how to add one.',
};

interface FieldEvidenceProps {
  session: SessionBrief;
  spec: FieldSpec;
  cell: FieldValue;
}

/** A cell's value or candidate, how far it can be trusted, and the quotes that it stands in. */
export function FieldEvidence({ session, spec, cell }: FieldEvidenceProps) {
  const marking = markingOf(cell);
  const { value, citations } = (marking === 'candidate' && cell.candidate) || cell;
  const label = marking ? markings[marking] : cell.confidence && `${confidences[cell.confidence]} confidence`;
  const note = noteOn({ session, spec, cell });
  return (
    <div class="stack">
      <div>
        <h3 class="eyebrow" title={spec.description}>
          {spec.name}
        </h3>
        <p class="verdict">
          <strong>
            {value === null ? <span class="blank">Blank</span> : <Value value={value} unit={spec.unit} />}
          </strong>
          {label && (
            <span class="tag" data-marking={marking}>
              {label}
            </span>
          )}
        </p>
        {note && <p class="hint">{note}</p>}
      </div>
      {session.citations
        .filter(({ index }) => citations.includes(index))
        .map((citation) => (
          <Quote key={citation.index} citation={citation} values={value === null ? cell.rivals : [value]} />
        ))}
    </div>
  );
}

function noteOn({ session, spec, cell }: FieldEvidenceProps): string | undefined {
  const correction = session.corrections.find(({ field }) => field === spec.name);
  if (correction) {
    const { researched, correctedAt } = correction;
    const found = researched === null ? 'left it blank' : `found ${valueText(researched, spec.unit)}`;
    return `Set on ${day(correctedAt)}. The research ${found}.`;
  }
  if (cell.candidate) return 'The check was not convinced, so the cell stays blank unless you accept it.';
  return cell.value === null ? whyBlank[cell.reason ?? 'not_found'] : undefined;
}
