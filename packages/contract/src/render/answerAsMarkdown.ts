import type { FieldValue } from '../fields.ts';
import type { Citation, SessionBrief } from '../session.ts';
import { citationMarks, escapeMarkdown, markdownLink } from './escape.ts';
import { type Block, type Inline, parseAnswer } from './parseAnswer.ts';
import { bySource, placeInSource } from './sources.ts';
import { unitOf, type Value, valueText } from './valueText.ts';

/** A session as a document: the question, the answer, its fields, and numbered sources with their quotes. */
export function answerAsMarkdown(session: SessionBrief): string {
  const blocks = answerBlocks(session);
  const fields = Object.entries(session.fields ?? {});
  if (fields.length > 0)
    blocks.push(fields.map(([name, field]) => fieldLine(name, field, unitOf(session, name))).join('\n'));
  if (session.citations.length > 0) blocks.push('## Sources', ...bySource(session.citations).flatMap(sourceBlocks));
  return `${blocks.join('\n\n')}\n`;
}

function answerBlocks(session: SessionBrief): string[] {
  const heading = `# ${escapeMarkdown(session.query)}`;
  if (session.finalAnswer === null) {
    const cause = session.status === 'failed' ? session.errors.at(-1)?.message : undefined;
    return [heading, `No answer: the session is ${session.status}. ${escapeMarkdown(cause ?? '')}`.trim()];
  }
  const blocks = session.report
    ? [session.finalAnswer]
    : [heading, ...parseAnswer(session.finalAnswer, false).map(blockText)];
  if (session.outcome !== 'partial') return blocks;
  const isQuoted = session.answerMode === 'quotes';
  return [...blocks, isQuoted ? '*Quotes from the sources, not a written answer.*' : '*This answer is partial.*'];
}

function blockText(block: Block): string {
  if ('content' in block) return inlineText(block.content);
  if ('items' in block) {
    return block.items
      .map((item, at) => `${block.kind === 'steps' ? `${at + 1}.` : '-'} ${inlineText(item)}`)
      .join('\n');
  }
  const [header = [], ...rows] = block.rows.map((row) => row.map(inlineText));
  return [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

function inlineText(content: Inline[]): string {
  const escaped = (line: string) =>
    line.startsWith('- ') ? `- ${escapeMarkdown(line.slice(2))}` : escapeMarkdown(line);
  const parts = content.map((part) =>
    typeof part === 'number' ? `[${part}]` : part.split('\n').map(escaped).join('\n'),
  );
  // A mark followed by a parenthesis or a colon would be a link.
  return parts
    .filter(Boolean)
    .join(' ')
    .replace(/(?<=\[\d+\]) (?=\[\d|\n)/g, '')
    .replace(/(?<=\d\] ?)[(:]/g, '\\$&');
}

function fieldLine(
  name: string,
  { value, citations, reason, confidence, candidate }: FieldValue,
  unit?: string,
): string {
  const text = (given: Value) => escapeMarkdown(valueText(given, unit));
  const shown = value === null ? `*${(reason ?? 'not_found').replaceAll('_', ' ')}*` : text(value);
  const refused = candidate && `${text(candidate.value)} ${citationMarks(candidate.citations)}`;
  const parts = [shown, citationMarks(citations), confidence && `*${confidence} confidence*`, refused];
  return `- **${escapeMarkdown(name)}:** ${parts.filter(Boolean).join(' ')}`;
}

function sourceBlocks(citations: [Citation, ...Citation[]]): string[] {
  const [{ sourceTitle, sourceUrl, publishedAt }] = citations;
  const quotes = citations.map((citation) => {
    const place = escapeMarkdown(placeInSource(citation));
    return `> [${citation.index}] ${place && `*${place}:* `}${escapeMarkdown(citation.excerpt)}`;
  });
  return [`${markdownLink(sourceTitle, sourceUrl)}${publishedAt ? `, ${escapeMarkdown(publishedAt)}` : ''}`, ...quotes];
}
