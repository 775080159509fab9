import { citationMarks, escapeMarkdown, LIST_SEPARATOR, oneLine, valueText } from '@footnote/contract/render';
import { withoutMarks } from '@footnote/text';
import { asksForNews } from '../passages/dates.ts';
import type { Draft } from '../stages/draft.ts';
import { type Finding, hasEvidence, passagesNumbered, startsWithShortAnswer, type Topic, type Work } from '../work.ts';
import { disagree } from './disagree.ts';
import type { Cell } from './fieldValues.ts';
import { phrasesFor } from './phrases.ts';

type Escape = (text: string) => string;

/** More statements than this are set as a list, whatever the question. */
const MOST_IN_A_PARAGRAPH = 3;
const ITEM_MARKER = /^(?:[-*•]|(?:Step )?\d{1,3}[.):]) /;

/** The answer as plain text in the shape of its question, with a citation mark after every statement. */
export async function answerText(draft: Draft, cells: Cell[]): Promise<string> {
  if (!hasEvidence(draft.work)) return notFound(draft, oneLine);
  const [topic] = draft.work.topics;
  const findings = topic?.findings ?? [];
  const written = findings.filter(({ quoted }) => !quoted);
  const quotes = findings.filter(({ quoted }) => quoted).map((quote) => cited(quote, oneLine));
  const fields = await fieldLines(draft, cells, oneLine, findings.length === 0);
  const shaped = topic ? await inShape(draft, { ...topic, findings: written }) : [];
  return [...shaped, ...quotes, fields.join('\n'), await dateLine(draft)].filter(Boolean).join('\n\n');
}

/** The answer as a Markdown report: a summary, then a section for each sub-question. */
export async function reportText(draft: Draft, cells: Cell[], summary: Finding[]): Promise<string> {
  const phrases = await phrasesFor(draft);
  const { topics } = draft.work;
  const heading = (level: string, text: string) => `${level} ${escapeMarkdown(withoutMarks(text))}`;
  if (!hasEvidence(draft.work)) return `${heading('#', draft.query)}\n\n${await notFound(draft, escapeMarkdown)}`;

  // Without a summary of the model's that holds, each section's first finding stands for it.
  const firsts = topics.flatMap(({ findings }) => findings.slice(0, 1));
  const leading = summary.length > 0 ? summary : [...new Map(firsts.map((each) => [each.statement, each])).values()];
  const blocks = [
    heading('#', draft.query),
    heading('##', phrases.summary),
    (await statements(draft, leading, escapeMarkdown)).join(' '),
    bullets(await fieldLines(draft, cells, escapeMarkdown, leading.length === 0)),
    await dateLine(draft),
  ];
  for (const { question, findings, state } of topics) {
    const items = bullets(await statements(draft, findings, escapeMarkdown));
    blocks.push(heading('##', question), items || (state === 'interrupted' ? phrases.unfinished : phrases.notFound));
  }
  return blocks.filter(Boolean).join('\n\n');
}

async function inShape(draft: Draft, topic: Topic): Promise<string[]> {
  const { findings, shape = 'fact' } = topic;
  const lead = findings.slice(0, Number(startsWithShortAnswer(topic))).map((finding) => cited(finding, oneLine));
  const rest = findings.slice(lead.length);
  const table = shape === 'comparison' && comparisonTable(rest, draft.work);
  if (table) return [...lead, table];
  const isList = rest.length > (shape === 'list' || shape === 'steps' ? 1 : MOST_IN_A_PARAGRAPH);
  if (!isList) return [[...lead, ...(await statements(draft, rest, oneLine))].join(' ')];
  const items = rest.map((item) => cited({ ...item, statement: item.statement.replace(ITEM_MARKER, '') }, oneLine));
  return [...lead, shape === 'steps' ? items.map((item, at) => `${at + 1}. ${item}`).join('\n') : bullets(items)];
}

/** A column for each side: the name before a statement's colon, or else the page that it quotes. */
function comparisonTable(findings: Finding[], work: Work): string | null {
  const columns = new Map<string, string[]>();
  const cell = (text: string) => oneLine(text).replaceAll('|', '/');
  for (const finding of findings) {
    const [, name, statement = finding.statement] = /^([^:]{1,60}): (.+)/.exec(finding.statement) ?? [];
    const titles = new Set(passagesNumbered(work, finding.passages).map(({ sourceTitle }) => sourceTitle));
    if (!name && titles.size > 1) return null;
    const side = cell(
      name ??
        withoutMarks([...titles].join())
          .split(/ [|–—-] /, 1)
          .join(),
    );
    columns.set(side, [...(columns.get(side) ?? []), cited({ ...finding, statement }, cell)]);
  }
  if (columns.size < 2) return null;
  const sides = [...columns.values()];
  const length = Math.max(...sides.map((side) => side.length));
  const rows = Array.from({ length }, (_, row) => sides.map((side) => side[row] ?? ''));
  return [[...columns.keys()], sides.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}

function cited({ statement, passages, quoted }: Finding, escaped: Escape): string {
  return `${escaped(quoted ? `“${statement}”` : statement)} ${citationMarks(passages)}`;
}

async function notFound(draft: Draft, escaped: Escape): Promise<string> {
  const phrases = await phrasesFor(draft);
  const questions = draft.work.topics.map(({ question }) => escaped(withoutMarks(question)));
  return `${phrases.notFound} ${phrases.searchedFor}\n${bullets(questions)}`;
}

/** Each finding with its marks. Findings of different pages that disagree are brought together, and said to. */
async function statements(draft: Draft, findings: Finding[], escaped: Escape): Promise<string[]> {
  const pagesOf = ({ passages }: Finding) => passagesNumbered(draft.work, passages).map(({ sourceUrl }) => sourceUrl);
  const areRivals = (a: Finding, b: Finding) =>
    !a.quoted && !pagesOf(a).some((url) => pagesOf(b).includes(url)) && disagree(a, b);
  const groups: Finding[][] = [];
  for (const finding of findings) {
    const rivals = groups.find((group) => group.some((other) => areRivals(finding, other)));
    if (rivals) rivals.push(finding);
    else groups.push([finding]);
  }
  const label = groups.length < findings.length ? `${(await phrasesFor(draft)).sourcesDisagree} ` : '';
  return groups.map((group) => (group.length > 1 ? label : '') + group.map((each) => cited(each, escaped)).join(' '));
}

/** The fields whose values conflict; or all that have a value, when there is nothing else to say. */
async function fieldLines(draft: Draft, cells: Cell[], escaped: Escape, showsAll: boolean): Promise<string[]> {
  const lines: string[] = [];
  for (const { name, field, claims } of cells) {
    const values = claims.map(({ value, passages }) => cited({ statement: valueText(value), passages }, escaped));
    const line = `${escaped(withoutMarks(name))}: ${values.join(LIST_SEPARATOR)}`;
    if (field.reason === 'sources_conflict') lines.push(`${(await phrasesFor(draft)).sourcesDisagree} ${line}`);
    else if (showsAll && field.value !== null) lines.push(line);
  }
  return lines;
}

/** An answer about the present says how old its evidence is. */
async function dateLine(draft: Draft): Promise<string> {
  const { topics, passages } = draft.work;
  if (!asksForNews(draft.query) || topics.every(({ findings }) => findings.length === 0)) return '';
  const dates = [...new Set(passages.flatMap(({ publishedAt }) => publishedAt ?? []))].sort();
  const { dated, undated } = await phrasesFor(draft);
  if (dates.length === 0) return `${undated} ${passages[0]?.retrievedAt.slice(0, 10)}.`;
  return `${dated} ${[...new Set([dates[0], dates.at(-1)])].join(' – ')}.`;
}
