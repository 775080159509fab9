// A real model as the check, on labelled claims:
// `npm run bench -- claims --data DIR --set pages|wice --host HOST --model NAME --journal FILE [--limit N]`.
// A scripted model gives each claim as its whole answer, and the llm stage keeps it or not.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createModel } from '@footnote/llm';
import type { LanguageModel } from '@footnote/research/ports';
import { sample } from './peers/sample.ts';
import { answerFrom } from './realModel/inProcess.ts';
import { openRealModel, realModelOptions } from './support/realModel.ts';

interface Claim {
  id: string;
  question: string;
  title: string;
  passage: string;
  statement: string;
  right: boolean;
  kind: string;
}

const text = { type: 'string' } as const;
const { values } = parseArgs({ options: { data: text, set: text, limit: text, ...realModelOptions } });
const real = await openRealModel(values);
if (!values.data || !real) throw new Error('Give --data, --host, --model and --journal.');
const lines = readFileSync(join(values.data, 'claims', `${values.set ?? 'pages'}.jsonl`), 'utf8')
  .trim()
  .split('\n');
const all = lines.map((line, at): Claim => ({ id: String(at), ...JSON.parse(line) }));
const claims = sample(all, Number(values.limit ?? Infinity), 'claims');
const checkModel = createModel(real.options);

function stating(statement: string): LanguageModel {
  const text = JSON.stringify({ findings: [{ statement, passages: [1] }], complete: true });
  return {
    ...checkModel,
    name: 'scripted',
    generate: async () => ({ text, cutOff: false, promptTokens: 0, outputTokens: 0 }),
  };
}

const kept = new Set<Claim>();
for (const claim of claims) {
  const { question, title, passage, statement, right, kind } = claim;
  const { outcome } = await answerFrom(question, { title, text: passage }, { model: stating(statement), checkModel });
  if (outcome !== 'not_found') kept.add(claim);
  if (kept.has(claim) !== right) console.log(`${right ? 'refused' : 'kept'} (${kind}): ${statement}`);
}
await real.close();

const [right = 0, wrong = 0] = [true, false].map((label) => {
  const group = claims.filter((claim) => claim.right === label);
  const count = group.filter((claim) => kept.has(claim)).length;
  console.log(`${label ? 'Right' : 'Wrong'} claims kept: ${count} of ${group.length}`);
  return count / group.length;
});
console.log(`Balanced accuracy: ${((right + 1 - wrong) / 2).toFixed(3)}`);
console.log(`Model seconds a claim: ${(real.spent().seconds / claims.length).toFixed(1)}`);
