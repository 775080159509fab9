// A real model on the question corpus, through the built command:
// `npm run bench -- realModel --data DIR --host HOST --model NAME --journal FILE [--questions N] [--out FILE.jsonl]`.
import { writeFile } from 'node:fs/promises';
import { parseArgs } from 'node:util';
import { startTestbed } from '@footnote/testbed';
import { corpusQuestions } from './support/questionSets.ts';
import { openRealModel, realModelOptions } from './support/realModel.ts';
import { runBatch } from './support/work.ts';

const text = { type: 'string' } as const;
const options = {
  data: text,
  out: text,
  questions: { ...text, default: '80' },
  seed: { ...text, default: 'realModel' },
};
const { values } = parseArgs({ options: { ...options, ...realModelOptions } });
const model = await openRealModel(values);
if (!values.data || !model) throw new Error('Give --data, --host, --model and --journal.');
const { web, questions } = await corpusQuestions(values.data, Number(values.questions), values.seed);

const testbed = await startTestbed(web);
const sessions = await runBatch(
  questions.map(({ question }) => ({ question })),
  [],
  { ...testbed.env, ...model.env },
);
await Promise.all([testbed.close(), model.close()]);

const results = sessions.map((session, at) => {
  const { kind: set, question, gold, isRight } = questions[at] as (typeof questions)[number];
  const isGiven = session.outcome === 'answered' || session.outcome === 'partial';
  return { set, question, gold, session, isRight: isGiven && isRight(session.finalAnswer ?? '') };
});
if (values.out) await writeFile(values.out, results.map((result) => `${JSON.stringify(result)}\n`).join(''));
for (const { set, question, gold, session, isRight } of results) {
  if (isRight || (set === 'none' && session.outcome === 'not_found')) continue;
  const given = session.outcome === 'not_found' ? '' : session.finalAnswer;
  console.log(`${set}: ${question} (${gold ?? 'no answer'}) -> ${session.outcome ?? session.status} ${given}`);
}

type Result = (typeof results)[number];
const share = (among: (result: Result) => boolean, holds: (result: Result) => boolean) =>
  `${results.filter(among).filter(holds).length} of ${results.filter(among).length}`;
const isRight = (result: Result) => result.isRight;
const mean = (name: 'promptTokens' | 'outputTokens' | 'modelCalls') =>
  (sessions.reduce((sum, { usage }) => sum + usage[name], 0) / sessions.length).toFixed(1);
console.table({
  'answerable, right': share(({ set }) => set !== 'none', isRight),
  '  single': share(({ set }) => set === 'single', isRight),
  '  multi': share(({ set }) => set === 'multi', isRight),
  'none, not found': share(
    ({ set }) => set === 'none',
    ({ session }) => session.outcome === 'not_found',
  ),
  'marked answered, right': share(({ session }) => session.outcome === 'answered', isRight),
  'prompt tokens a question': mean('promptTokens'),
  'output tokens a question': mean('outputTokens'),
  'calls a question': mean('modelCalls'),
  'model seconds a right answer': (model.spent().seconds / results.filter(isRight).length).toFixed(1),
});
