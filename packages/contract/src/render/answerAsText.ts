import type { FieldValue } from '../fields.ts';
import type { Citation, SessionBrief } from '../session.ts';
import { citationMarks, oneLine } from './escape.ts';
import { type Block, type Inline, parseAnswer } from './parseAnswer.ts';
import { bySource, placeInSource } from './sources.ts';
import { unitOf, valueText } from './valueText.ts';

/** The answer less the lines that only repeat a field, for a view that shows the fields themselves. */
export function answerBesideFields({ finalAnswer, fields, report }: SessionBrief): string {
  if (!finalAnswer || !fields || report) return finalAnswer ?? '';
  const starts = Object.keys(fields).map((name) => `${name}: `);
  return finalAnswer
    .split('\n')
    .filter((line) => !starts.some((start) => line.startsWith(start)))
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** A session as plain text, to paste anywhere: the question, the answer, its fields, and the sources with their quotes. */
export function answerAsText(session: SessionBrief): string {
  const fields = Object.entries(session.fields ?? {}).map(
    ([name, field]) => `${name}: ${fieldText(field, unitOf(session, name))}`,
  );
  const caveat =
    session.answerMode === 'quotes' ? 'Quotes from the sources, not a written answer.' : 'This answer is partial.';
  return [
    session.query,
    ...parseAnswer(answerBesideFields(session), session.report).map(blockText),
    fields.join('\n'),
    session.outcome === 'partial' && caveat,
    ...bySource(session.citations).map(sourceText),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function inlineText(content: Inline[]): string {
  return content
    .map((part, at) => (typeof part === 'string' ? part : `${content[at - 1] ? ' ' : ''}[${part}]`))
    .join('');
}

function blockText(block: Block): string {
  if ('content' in block) return inlineText(block.content);
  // Tabs, so that a table lands in a spreadsheet's cells.
  if ('rows' in block) return block.rows.map((row) => row.map(inlineText).join('\t')).join('\n');
  return block.items.map((item, at) => `${block.kind === 'steps' ? `${at + 1}.` : '•'} ${inlineText(item)}`).join('\n');
}

function fieldText({ value, citations, reason = 'not_found' }: FieldValue, unit: string | undefined): string {
  if (value === null) return `(${reason.replaceAll('_', ' ')})`;
  return `${valueText(value, unit)} ${citationMarks(citations)}`.trimEnd();
}

function sourceText(citations: [Citation, ...Citation[]]): string {
  const [{ sourceTitle, sourceUrl, publishedAt }] = citations;
  const quotes = citations.map((citation) => {
    const place = placeInSource(citation);
    return `[${citation.index}] “${oneLine(citation.excerpt)}”${place && ` (${place})`}`;
  });
  return [...quotes, [oneLine(sourceTitle), publishedAt].filter(Boolean).join(', '), sourceUrl]
    .filter(Boolean)
    .join('\n');
}
