import type { Citation, FieldValue, Redo, SessionBrief } from '@footnote/contract';
import { bySource, citationMarks, placeInSource } from '@footnote/contract/render';
import { prose, table } from '../terminal/layout.ts';
import { paint } from '../terminal/output.ts';
import { oneLine, plain } from '../terminal/plain.ts';

const QUOTES_LABEL = 'Quotes from the sources, not a written answer:';

/** The answer, its fields and its numbered sources; or, when there is no answer, why not. */
export function renderAnswer(session: SessionBrief): string {
  const answer = plain(session.finalAnswer ?? '');
  const fields = Object.entries(session.fields ?? {}).map(([name, field]) => [oneLine(name), renderField(field)]);
  return [
    session.status === 'completed' ? '' : paint('yellow', prose(plain(describeUnfinished(session)))),
    session.redo ? paint('yellow', prose(plain(describeRedo(session.redo)))) : '',
    session.answerMode === 'quotes' && session.citations.length > 0 ? paint('dim', QUOTES_LABEL) : '',
    prose(answer).replace(/(?<=\s)(?:\[\d+\])+/g, (mark) => paint('cyan', mark)),
    table(fields),
    renderSources(session.citations, oneLine(answer)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function renderQuestionAndAnswer(session: SessionBrief): string {
  const position = session.row ? `${session.row.index + 1}. ` : '';
  return `${paint('bold', prose(position + oneLine(session.query)))}\n\n${renderAnswer(session)}`;
}

function describeRedo({ failure }: Redo): string {
  return failure ? `The redo failed, and the earlier values stand. ${failure}` : 'This is the earlier result.';
}

export function describeUnfinished({ status, errors, waitingFor }: SessionBrief): string {
  if (status === 'failed') return `Failed: ${errors.at(-1)?.message ?? 'no reason was recorded.'}`;
  if (status === 'cancelled') return 'Cancelled before it finished.';
  return waitingFor ? `Not finished: waiting for ${waitingFor}` : `Not finished: still ${status}.`;
}

export function renderField({
  value,
  citations,
  reason = 'not_found',
  confidence,
  candidate,
  corrected,
}: FieldValue): string {
  const cited = (shown: FieldValue['value'], numbers: number[]) =>
    `${oneLine([shown].flat().join(', '))} ${numbers.length > 0 ? paint('cyan', citationMarks(numbers)) : ''}`;
  if (corrected)
    return `${value === null ? '(blank)' : cited(value, citations).trimEnd()} ${paint('dim', 'corrected')}`;
  if (value !== null) return cited(value, citations) + (confidence ? paint('dim', ` ${confidence} confidence`) : '');
  const refused = candidate ? `: ${cited(candidate.value, candidate.citations)}` : '';
  return paint('dim', `(${reason.replaceAll('_', ' ')}${refused})`);
}

/** Each page once, with its quotes. A quote that the answer has already shown is left out, but for its place. */
function renderSources(citations: Citation[], answer: string): string {
  const entries = bySource(citations).flatMap((own) => {
    const [{ sourceTitle, sourceUrl, publishedAt }] = own;
    const marks = paint('cyan', citationMarks(own.map(({ index }) => index)));
    const quotes = own.flatMap((citation) => {
      const [place, quote] = [oneLine(placeInSource(citation)), oneLine(citation.excerpt)];
      const text = [place, answer.includes(`“${quote}”`) ? '' : `“${quote}”`].filter(Boolean).join(': ');
      return text ? paint('dim', prose(own.length > 1 ? `[${citation.index}] ${text}` : text, 4)) : [];
    });
    const title = oneLine([sourceTitle, publishedAt].filter(Boolean).join(', '));
    return [`${marks} ${title}`, `    ${oneLine(sourceUrl)}`, ...quotes];
  });
  return entries.join('\n');
}
