// A real model on Ollama, inside Footnote and given the top five whole pages.
import { appendFileSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createModel } from '@footnote/llm/createModel';
import { DEFAULT_CONTEXT_TOKENS } from '@footnote/llm/options';
import type { LanguageModel, ModelReply } from '@footnote/research/ports';
import { loadCorpus, type Question } from '@footnote/testbed/corpus';
import { sample } from './peers/sample.ts';
import { corpusSource, neverAborted, research } from './realModel/inProcess.ts';
import { printComparison, type Result, summarise } from './realModel/results.ts';
import { answerFromWholePages } from './realModel/wholePages.ts';

/** Sets take turns, so a run that is stopped early has the same mix. */
const MIX = ['single', 'multi', 'single', 'none', 'single', 'multi'];
const WHOLE_PAGES = 5;

const { values } = parseArgs({
  options: {
    data: { type: 'string' },
    host: { type: 'string' },
    model: { type: 'string' },
    out: { type: 'string' },
    context: { type: 'string', default: String(DEFAULT_CONTEXT_TOKENS) },
    questions: { type: 'string', default: '60' },
    seed: { type: 'string', default: 'realModel' },
  },
});
const { data, host, model: name, out, seed } = values;
if (!data || !host || !name || !out) {
  console.error(
    'Usage: realModel --data DIR --host HOST --model NAME --out FILE [--context N] [--questions N] [--seed S]',
  );
  process.exit(2);
}

const corpus = await loadCorpus(data);
const { index, ports } = corpusSource(corpus);
const shuffled = sample(corpus.questions, corpus.questions.length, seed);
const bySet = new Map(MIX.map((set) => [set, shuffled.filter((question) => question.set === set)]));
const questions = Array.from({ length: Number(values.questions) }).flatMap(
  (_, turn) => bySet.get(MIX[turn % MIX.length] as string)?.shift() ?? [],
);

const ollama = createModel({ provider: 'ollama', model: name, baseUrl: host, contextTokens: Number(values.context) });
// Loading the model is charged to neither arm.
await ollama.generate({ instructions: '', prompt: 'Hi', schema: { type: 'object' }, maxOutputTokens: 1 }, neverAborted);
const setup = `${ollama.name}, context ${ollama.contextTokens}`;

const ARMS: Record<string, (question: string, model: LanguageModel) => Promise<string | null>> = {
  async Footnote(question, model) {
    const { outcome, finalAnswer } = await research(question, { ...ports, model, embedder: null });
    return outcome === 'not_found' ? null : finalAnswer;
  },
  'whole pages': (question, model) => answerFromWholePages(question, index.search(question, WHOLE_PAGES), model),
};

async function measure(arm: string, question: Question): Promise<Result> {
  const replies: ModelReply[] = [];
  const generate: LanguageModel['generate'] = async (request, signal) => {
    const reply = await ollama.generate(request, signal);
    replies.push(reply);
    return reply;
  };
  const start = performance.now();
  const answer = (await ARMS[arm]?.(question.question, { ...ollama, generate })) ?? null;
  return { setup, arm, question, answer, replies, seconds: (performance.now() - start) / 1000 };
}

const lines = readFileSync(out, { encoding: 'utf8', flag: 'a+' }).split('\n').filter(Boolean);
const saved = lines.map((line): Result => JSON.parse(line)).filter((result) => result.setup === setup);
const results: Result[] = [];
// The arms take turns at each question, so that the machine's load falls on both alike.
for (const [position, question] of questions.entries()) {
  for (const arm of Object.keys(ARMS)) {
    let result = saved.find((earlier) => earlier.arm === arm && earlier.question.id === question.id);
    if (!result) {
      result = await measure(arm, question);
      appendFileSync(out, `${JSON.stringify(result)}\n`);
      console.error(`${position + 1} of ${questions.length}, ${arm}: ${result.seconds.toFixed(0)} s`);
    }
    results.push(result);
  }
}

console.log(setup);
const resultsOf = (arm: string) => results.filter((result) => result.arm === arm);
printComparison(Object.fromEntries(Object.keys(ARMS).map((arm) => [arm, summarise(resultsOf(arm))])));
