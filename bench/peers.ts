import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { loadCorpus } from '@footnote/testbed';
import { footnote } from './peers/footnote.ts';
import { gptResearcher } from './peers/gptResearcher.ts';
import { localDeepResearch } from './peers/localDeepResearch.ts';
import { LATENCY_MS, METER, measure } from './peers/measure.ts';
import { scoreOnRealModel } from './peers/onRealModel.ts';
import { sample } from './peers/sample.ts';
import { printHeading, printRow } from './peers/table.ts';
import { corpusQuestions, everydayQuestions } from './support/questionSets.ts';
import { openRealModel, realModelOptions } from './support/realModel.ts';

const USAGE = `npm run bench -- peers --data DIR [--questions N] [--seed TEXT] [--only NAME] [--python PATH]
  On a real model: --host HOST --model NAME --journal FILE [--set questions|everyday] [--out FILE.jsonl]`;

const text = { type: 'string' } as const;
const { values } = parseArgs({
  options: {
    data: text,
    questions: text,
    seed: { ...text, default: '1' },
    only: { ...text, default: '' },
    python: { ...text, default: 'python3.12' },
    set: { ...text, default: 'questions' },
    out: text,
    ...realModelOptions,
  },
});
const { data, seed } = values;
const count = Number(values.questions ?? (values.host ? 40 : 100));
if (!data || !Number.isInteger(count) || count < 1) throw new Error(`Usage: ${USAGE}`);

const contenders = [footnote, ...gptResearcher(values.python), ...localDeepResearch(values.python)];
const chosen = contenders.filter(({ name }) => name.includes(values.only));
if (chosen.length === 0) throw new Error(`--only takes part of: ${contenders.map(({ name }) => name).join('; ')}`);
for (const contender of chosen) await contender.install?.();

const model = await openRealModel(values);
if (model) {
  const set = await (values.set === 'everyday' ? everydayQuestions(data, count) : corpusQuestions(data, count, seed));
  const answerable = set.questions.filter(({ gold }) => gold !== null).length;
  console.log(`${set.questions.length} questions, ${answerable} with an answer. Tokens and seconds are means for one.`);
  for (const contender of chosen)
    console.table({ [contender.name]: await scoreOnRealModel(contender, set, model, values.out) });
  await model.close();
} else {
  const corpus = await loadCorpus(join(data, 'questions'));
  const questions = sample(corpus.questions, count, seed);
  const answerable = questions.filter(({ evidence }) => evidence.length > 0).length;
  console.log(`${questions.length} questions, ${answerable} with an answer. The model is a stand-in: an ideal reader.
Assumed: ${METER.slots} slots, each ${METER.promptTokensPerSecond} prompt and ${METER.outputTokensPerSecond} output \
tokens a second; ${LATENCY_MS.search} ms a search and ${LATENCY_MS.web} ms a page.
Searches, pages, calls, tokens and model seconds are means for one question.
`);
  printHeading();
  for (const contender of chosen) printRow(contender.name, await measure(contender, corpus, questions));
}
