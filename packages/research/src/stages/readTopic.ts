import { keywordsOf, languageOf } from '@footnote/text';
import type { Checker } from '../check/checker.ts';
import { newNamesIn } from '../check/findings.ts';
import { keepWhatHolds } from '../check/keep.ts';
import type { ModelClient } from '../prompts/modelClient.ts';
import { answerRequest, type Brief } from '../prompts/requests.ts';
import { citedBy, type Finding, numbered, passagesNumbered, type Topic } from '../work.ts';
import { currentIteration, type Draft, missingFields } from './draft.ts';

/**
 * Has the model read a topic's new passages, and keeps what passes the check. What fails goes back to it once, with
 * its passages and the reason. Gives the queries that may find what is still missing.
 */
export async function readTopic(draft: Draft, topic: Topic, client: ModelClient, checker: Checker): Promise<string[]> {
  const brief = await briefFor(draft, topic);
  const { reply, passages } = await client.askWithPassages(brief, answerRequest);
  const numbers = passages.map(({ index }) => index);
  showPassages(draft, numbers);
  topic.shown = [...new Set([...topic.shown, ...numbers])];
  topic.offered = [];

  const refused = await keepWhatHolds(draft, topic, reply, passages, checker);
  const fields = missingFields(draft).filter(({ name }) => refused.some(({ field }) => field === name));
  const again = refused.filter(({ field }) => !field || fields.some(({ name }) => name === field));
  if (citedBy(again).length > 0 && !topic.wasSentBack && draft.effort !== 'low') {
    topic.wasSentBack = true;
    const second = await client.askWithPassages(
      {
        ...brief,
        findings: topic.findings,
        passages: numbered([...citedBy(again), ...citedBy(topic.findings)], passages),
        fields,
        fieldsOnly: again.every(({ field }) => field),
        refused: again.map(({ claim, reason }) => `- "${claim}" was refused, because ${reason}.`),
      },
      answerRequest,
    );
    // A model that only drops a statement has not made the answer whole.
    const isNew = ({ statement }: Finding) => !topic.findings.some((held) => held.statement === statement);
    const complete = reply.complete && second.reply.complete && second.reply.findings.some(isNew);
    const { answer, shape } =
      topic.findings.length > 0 && reply.shape !== 'fact' ? { ...reply, answer: '' } : second.reply;
    await keepWhatHolds(draft, topic, { ...second.reply, complete, answer, shape }, second.passages, checker);
  }
  if (draft.fieldSpecs && !draft.report) topic.state = missingFields(draft).length > 0 ? 'open' : 'answered';
  // An answer that was refused or doubted is often the first of two steps.
  const step = topic.doubtful ? newNamesIn(topic.doubtful.findings, topic.question).join(' ') : '';
  const lead = topic.leads && (step || reply.answer);
  return [lead ? `${lead} ${keywordsOf(topic.question).join(' ')}` : [], reply.nextQueries].flat();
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

async function briefFor(draft: Draft, topic: Topic): Promise<Brief> {
  const { work, query, language, subject, fieldSpecs, report } = draft;
  const { parent } = work;
  const carried = [...citedBy(topic.findings), ...(topic.leads ?? []), ...citedBy(parent?.findings ?? [])];
  const fields = missingFields(draft);
  // Unless it is told, a small model answers in the language of the passages.
  const asked = language ? null : await languageOf(query);
  return {
    question: query,
    ...(subject && work.site && !query.includes(subject) && { about: subject }),
    language: language ?? (asked === 'en' ? null : asked),
    today: new Date().toISOString().slice(0, 10),
    ...(topic.question !== query && { subQuestion: topic.question }),
    ...(parent && { parent }),
    findings: topic.findings,
    // The order is that of importance: the last are left out if the context is small.
    passages: passagesNumbered(work, [...topic.offered.slice(0, 3), ...carried, ...topic.offered]),
    fields,
    fieldsOnly: subject !== null && fieldSpecs !== null && !report && fields.length > 0 && !draft.beganWithoutFields,
    refused: [],
  };
}
