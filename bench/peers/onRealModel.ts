import { appendFile, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startTestbed } from '@footnote/testbed';
import type { QuestionSet } from '../support/questionSets.ts';
import type { RealModel } from '../support/realModel.ts';
import type { Contender } from './contender.ts';
import { runCommand } from './runCommand.ts';

/** The peers have no outcome, so for all of them a decline is told by its words. */
const DECLINES =
  /^not found|^no encontrado|\b(?:not|n't|no|never|cannot|unable to)\b[^.]{0,60}\b(?:information|mention|provide|specif|contain|includ|state|found|find|determin|gather|available|data\b|details)/i;

/** Runs one contender on a real model. The hour is one of the model's time, which saved replies keep. */
export async function scoreOnRealModel(
  contender: Contender,
  { web, questions }: QuestionSet,
  model: RealModel,
  log?: string,
) {
  const testbed = await startTestbed({ ...web, querySnippets: true });
  const folder = await mkdtemp(join(tmpdir(), 'footnote-peers-'));
  const before = model.spent();
  try {
    const out = join(folder, 'answers.jsonl');
    const asked = questions.map(({ question }) => question);
    await runCommand(
      await contender.prepare({ questions: asked, testbedEnv: { ...testbed.env, ...model.env }, folder, out }),
      folder,
    );
    const answers = contender.answersIn(await readFile(out, 'utf8'));
    const scored = questions.map(({ question, gold, isRight }, at) => {
      const answer = answers[at] ?? '';
      // "Not found" repeats the question, which may hold the gold answer's words.
      const isEmpty = answer === '' || /^(?:not found|no encontrado)/i.test(answer);
      const verdict = !isEmpty && isRight(answer) ? 'right' : isEmpty || DECLINES.test(answer) ? 'declined' : 'wrong';
      return { tool: contender.name, question, gold, answer, verdict };
    });
    if (log) await appendFile(log, scored.map((each) => `${JSON.stringify(each)}\n`).join(''));

    const count = (verdict: string) => scored.filter((each) => each.verdict === verdict).length;
    const after = model.spent();
    const mean = (name: keyof typeof after) => Math.round((after[name] - before[name]) / questions.length);
    return {
      right: count('right'),
      wrong: count('wrong'),
      declined: count('declined'),
      'prompt tokens': mean('promptTokens'),
      'output tokens': mean('outputTokens'),
      'model seconds': mean('seconds'),
      'right an hour': Math.round((3600 * count('right')) / (after.seconds - before.seconds)),
    };
  } finally {
    await testbed.close();
    await rm(folder, { recursive: true });
  }
}
