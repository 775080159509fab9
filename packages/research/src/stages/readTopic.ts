import { checkClaim } from '../evidence/checkClaim.ts';
import { checkFinding, type Evidence } from '../evidence/checkFinding.ts';
import { type LaterFinding, mergeClaims, mergeFindings } from '../evidence/merge.ts';
import { Source } from '../evidence/source.ts';
import { guessLanguage } from '../language/guessLanguage.ts';
import type { Adviser } from '../prompts/adviser.ts';
import type { Reply } from '../prompts/reply.ts';
import { answerRequest, type Brief, findingLabel } from '../prompts/requests.ts';
import { withoutMarks } from '../prompts/withoutMarks.ts';
import { citationMarks } from '../render/escape.ts';
import { type Passage, passagesNumbered, type Topic } from '../work.ts';
import { currentIteration, type Draft } from './draft.ts';
import { missingFields } from './missingFields.ts';

/** One model call on a topic's new passages. Keeps what the passages bear out, and gives the model's next queries. */
export async function readTopic(draft: Draft, topic: Topic, adviser: Adviser): Promise<string[]> {
  const { work } = draft;
  const { parent } = work;
  const carried = topic.findings.flatMap(({ passages }) => passages);
  const inherited = parent?.findings.flatMap(({ passages }) => passages) ?? [];
  const brief: Brief = {
    question: draft.query,
    language: draft.language,
    ...(topic.question !== draft.query && { subQuestion: topic.question }),
    ...(parent && { parent }),
    findings: topic.findings,
    // The order is that of importance: the last are left out if the context is small.
    passages: passagesNumbered(work, [...topic.offered.slice(0, 3), ...carried, ...inherited, ...topic.offered]),
    fields: missingFields(draft),
    searched:
      draft.iterations.length > 1 && !draft.report
        ? draft.iterations.flatMap(({ queries }) => queries).filter((query) => query !== draft.query)
        : [],
  };
  const { reply, passages } = await adviser.askWithPassages(brief, answerRequest);
  const numbers = passages.map(({ index }) => index);
  showPassages(draft, numbers);
  topic.shown = [...new Set([...topic.shown, ...numbers])];
  topic.offered = [];

  const evidence = evidenceOf(draft, passages);
  const allHeld = keepFindings(draft, topic, reply, evidence);
  keepClaims(draft, brief, reply, evidence);
  const hasAllFields = draft.fieldSpecs !== null && !draft.report && missingFields(draft).length === 0;
  const isAnswered = reply.complete && topic.findings.length > 0 && (draft.report || missingFields(draft).length === 0);
  if (hasAllFields && (reply.complete || reply.nextQueries.length === 0)) topic.state = 'answered';
  else if (isAnswered && allHeld !== 'none') topic.state = allHeld === 'all' ? 'answered' : 'closed';
  return reply.nextQueries;
}

export function evidenceOf({ query, language }: Draft, passages: Passage[]): Evidence {
  return {
    question: query,
    language: language?.toLowerCase().split('-')[0] ?? guessLanguage(query),
    sources: passages.map((passage) => new Source(passage)),
  };
}

export function showPassages(draft: Draft, numbers: number[]): void {
  const iteration = currentIteration(draft);
  const added = passagesNumbered(draft.work, numbers)
    .filter(({ index }) => !iteration.passages.some(({ number }) => number === index))
    .map(({ index, sourceUrl, sourceTitle, excerpt }) => ({
      number: index,
      url: sourceUrl,
      title: sourceTitle,
      text: excerpt,
    }));
  iteration.passages = [...iteration.passages, ...added].sort((a, b) => a.number - b.number);
}

/** Says how many of the reply's statements held. With none to check, all did. */
function keepFindings(draft: Draft, topic: Topic, reply: Reply, evidence: Evidence): 'all' | 'some' | 'none' {
  const kept: LaterFinding[] = [];
  const dropped: string[] = [];
  for (const given of reply.findings) {
    const finding = checkFinding(given, evidence);
    const replaces = topic.findings.find((_, position) => findingLabel(position) === given.replaces);
    if (finding) kept.push({ ...finding, ...(replaces && { replaces }) });
    else dropped.push(withoutMarks(given.statement));
  }
  topic.findings = mergeFindings(topic.findings, kept);

  const iteration = currentIteration(draft);
  const lines = [
    iteration.llmAnalysis,
    ...kept.map(({ statement, passages }) => `${statement} ${citationMarks(passages)}`),
    ...dropped.map((statement) => `Dropped, unsupported: ${statement}`),
    reply.findings.length === 0 && `The passages do not answer: ${withoutMarks(topic.question)}`,
  ];
  iteration.llmAnalysis = lines.filter(Boolean).join('\n');
  if (dropped.length === 0) return 'all';
  return kept.length > 0 ? 'some' : 'none';
}

function keepClaims({ work }: Draft, { fields }: Brief, reply: Reply, evidence: Evidence): void {
  const claims = fields.flatMap((spec) =>
    (Object.hasOwn(reply.fields, spec.name) ? (reply.fields[spec.name] ?? []) : []).flatMap(({ value, passages }) =>
      [value].flat().flatMap((each) => checkClaim(spec, { value: each, passages }, evidence) ?? []),
    ),
  );
  work.claims = mergeClaims(work.claims, claims, (name) => fields.some((spec) => spec.name === name && spec.list));
}
