import type { FieldSpec } from '@footnote/contract';
import { citationMarks } from '@footnote/contract/render';
import { withoutMarks, wordsOf } from '@footnote/text';
import { mergeClaims, mergeFindings } from '../answers/merge.ts';
import type { Reply } from '../prompts/reply.ts';
import { findingLabel } from '../prompts/requests.ts';
import { currentIteration, type Draft, missingFields } from '../stages/draft.ts';
import { citedBy, numbered, type Passage, type Topic } from '../work.ts';
import { type Checker, isSure } from './checker.ts';
import {
  asSentence,
  checkAnswer,
  checkFindings,
  leavesOutItems,
  withDirectAnswer,
  withFirstStep,
  withoutPadding,
  withSumsRedone,
} from './findings.ts';
import { quotesOf } from './literals.ts';
import { checkValue } from './values.ts';

/** A claim that failed the check. */
interface Refused {
  claim: string;
  reason: string;
  passages: number[];
  field?: string;
}

/** Ends a topic that has no sure answer. Findings that the model never called complete are kept as a part of the answer only if they are one. */
export async function checkUnfinished(draft: Draft, topic: Topic, checker: Checker): Promise<void> {
  if (topic.doubtful) return void Object.assign(topic, topic.doubtful);
  if (topic.findings.length === 0 || topic.state === 'interrupted' || draft.fieldSpecs) return;
  const { refusal } = await checkAnswer(inFull(draft, topic), topic, draft.work.passages, checker, true);
  if (refusal) dropAnswer(draft, topic, topic, refusal);
}

/** Adds what passes the check to the session's work, and gives what fails it. */
export async function keepWhatHolds(draft: Draft, topic: Topic, reply: Reply, shown: Passage[], checker: Checker) {
  const specs = missingFields(draft).filter(({ name }) => Object.hasOwn(reply.fields, name));
  const refused = [
    ...(await keepFindings(draft, topic, reply, shown, checker)),
    ...(await keepValues(draft, specs, reply, shown, checker)),
  ];
  if (!currentIteration(draft).llmAnalysis) note(draft, `The passages do not answer: ${withoutMarks(topic.question)}`);
  return refused;
}

async function keepFindings(draft: Draft, topic: Topic, reply: Reply, shown: Passage[], checker: Checker) {
  const { question } = topic;
  const refused: Refused[] = [];
  const given = draft.report ? reply.findings : withoutPadding(reply, question);
  // A report's sub-question is the model's own, so what it names proves nothing.
  const checked = await checkFindings(given, shown, draft.report ? draft.query : inFull(draft, topic), checker);
  for (const { finding, refusal: reason } of checked) {
    if (reason) refused.push({ claim: finding.statement, reason, passages: finding.passages });
    note(
      draft,
      reason ? `Refused: ${finding.statement} (${reason})` : `${finding.statement} ${citationMarks(finding.passages)}`,
    );
  }
  const held = checked.flatMap(({ finding, refusal }) => (refusal ? [] : finding));
  const outdated = topic.findings.find((_, position) => findingLabel(position) === reply.replaces);
  topic.findings = mergeFindings(topic.findings, held, outdated);
  if (held.length > 0) topic.shape = reply.shape;
  if (!reply.complete || reply.answer === null || (draft.fieldSpecs && !draft.report)) return refused;
  if (refused.length > 0) return (await keepsAnswerAlone(draft, topic, reply, refused, shown, checker)) ? [] : refused;

  const answer = withSumsRedone(reply.answer ?? '', reply.findings.map(({ statement }) => statement).join(' '));
  const direct = withDirectAnswer(answer, topic.findings, shown, question);
  const isFact = answer !== '' && reply.shape === 'fact';
  const findings = isFact ? withFirstStep(direct, shown, question) : direct;
  if (findings.length === 0) return [];
  // The topic gets it only once it is checked, since the check itself may fail.
  const proposed = { ...topic, findings, shortAnswer: answer || undefined };
  const verdict = await checkAnswer(inFull(draft, topic), proposed, draft.work.passages, checker);
  if (verdict.refusal) return [dropAnswer(draft, topic, proposed, verdict.refusal)];
  if (isSure(verdict, checked))
    Object.assign(topic, proposed, { state: leavesOutItems(proposed, shown) ? 'closed' : 'answered' });
  else if (!isFact || topic.doubtful) Object.assign(topic, proposed, topic.doubtful, { state: 'closed' });
  else Object.assign(topic, { doubtful: { findings, shortAnswer: answer }, leads: citedBy(findings), findings: [] });
  return [];
}

/** A small model spoils a right answer with a sentence that adds to it. Its few words may hold without that. */
async function keepsAnswerAlone(
  draft: Draft,
  topic: Topic,
  { answer, shape }: Reply,
  refused: Refused[],
  shown: Passage[],
  checker: Checker,
): Promise<boolean> {
  if (!answer || shape !== 'fact' || topic.findings.length > 0 || draft.effort === 'low') return false;
  const { question } = topic;
  const quotes = quotesOf(answer, numbered(citedBy(refused), shown), shown, question);
  if (!quotes.some(({ excerpt }) => wordsOf(excerpt).join(' ').includes(wordsOf(answer).join(' ')))) return false;
  const findings = [{ statement: asSentence(answer), passages: quotes.map(({ index }) => index) }];
  const proposed = { ...topic, findings, shortAnswer: answer };
  const verdict = await checkAnswer(inFull(draft, topic), proposed, shown, checker);
  if (verdict.refusal || !isSure(verdict, [])) return false;
  Object.assign(topic, proposed, { state: 'answered' });
  return true;
}

/** "Where was she born?" cannot be checked without the question before it. */
function inFull({ work }: Draft, { question }: Topic): string {
  return work.parent ? `(After "${work.parent.question}") ${question}` : question;
}

function dropAnswer(draft: Draft, topic: Topic, { findings, shortAnswer }: Topic, reason: string): Refused {
  const claim = shortAnswer ?? findings.map(({ statement }) => statement).join(' ');
  note(draft, `Refused as the answer: ${claim} (${reason})`);
  topic.leads = [...new Set(citedBy(findings))];
  topic.findings = [];
  return { claim, reason, passages: topic.leads };
}

async function keepValues(draft: Draft, specs: FieldSpec[], reply: Reply, shown: Passage[], checker: Checker) {
  const { work } = draft;
  const about = withoutMarks(draft.subject ?? `"${draft.query}"`);
  const checks = specs.flatMap((spec) =>
    (reply.fields[spec.name] ?? []).flatMap(({ value, passages }) =>
      [value]
        .flat()
        .map((given) => checkValue({ spec, given, cited: numbered(passages, shown), shown, about }, checker)),
    ),
  );
  const isExact = (name: string) => specs.some((spec) => spec.name === name && (spec.list || spec.enum));
  const refused: Refused[] = [];
  for (const { claim, refusal: reason } of (await Promise.all(checks)).filter((checked) => checked !== null)) {
    const { field, value, passages } = claim;
    const line = `${withoutMarks(field)}: ${value}`;
    note(draft, reason ? `Refused: ${line} (${reason})` : `${line} ${citationMarks(passages)}`);
    if (!reason) work.claims = mergeClaims(work.claims, [claim], isExact);
    else {
      work.candidates = mergeClaims(work.candidates ?? [], [claim], isExact);
      refused.push({ claim: line, reason, passages, field });
    }
  }
  return refused;
}

function note(draft: Draft, line: string): void {
  const iteration = currentIteration(draft);
  iteration.llmAnalysis = iteration.llmAnalysis ? `${iteration.llmAnalysis}\n${line}` : line;
}
