// Rows and questions on saved real pages, through the built command:
// `npm run bench -- realPages --data DIR --set rows|questions|products [--limit N] [--out FILE.jsonl]`.
// The model is an ideal reader, so this measures what reaches it. `--host`, `--model` and `--journal` use a real one,
// and `--no-model` none. With `--site`, each row is given its page, and search is off.
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import type { Session } from '@footnote/contract';
import { startTestbed } from '@footnote/testbed';
import { scratchFolder } from '../test/support/processes.ts';
import { loadSet, type Question, type Row } from './realPages/data.ts';
import { createPageReader } from './realPages/idealReader.ts';
import { evenSample, savedWeb } from './support/questionSets.ts';
import { openRealModel, realModelOptions } from './support/realModel.ts';
import { runBatch } from './support/work.ts';

interface Cell {
  field: string;
  value: unknown;
  accepted: unknown[];
}

/** DIR/real/score.mjs */
interface Scoring {
  isRight(field: string, value: unknown, accepted: unknown[]): boolean;
  scoreCells(cells: Cell[]): {
    present: number;
    right: number;
    wrong: number;
    precision: number;
    recall: number;
    f1: number;
  };
  isAnswered(question: Question, session: Session): boolean;
}

const text = { type: 'string' } as const;
const flag = { type: 'boolean' } as const;
const { values } = parseArgs({
  options: { data: text, set: text, limit: text, out: text, site: flag, 'no-model': flag, ...realModelOptions },
});
if (!values.data) throw new Error('Give the data folder with --data.');
const data = loadSet(values.data, values.set ?? 'rows');
const scoring: Scoring = await import(pathToFileURL(resolve(values.data, 'real/score.mjs')).href);

const sample = <T>(all: T[]) => evenSample(all, Number(values.limit ?? Infinity));

const realModel = await openRealModel(values);
const testbed = await startTestbed({
  ...savedWeb(data.pages),
  model: { reply: createPageReader(data) },
});
const env = {
  ...testbed.env,
  ...realModel?.env,
  ...(values['no-model'] && { FOOTNOTE_MODEL: 'none' }),
  FOOTNOTE_DATA_DIR: scratchFolder(),
};

async function researchRows(rows: Row[]) {
  const results: { gold: Row; session: Session }[] = [];
  for (const [name, { template, fields }] of Object.entries(data.sheets)) {
    const own = rows.filter(({ sheet }) => sheet === name);
    const file = join(scratchFolder(), 'fields.json');
    await writeFile(file, JSON.stringify(fields));
    const inputs = own.map(({ name, page }) => (values.site ? { url: `${testbed.urls.web}/pages/${page}` } : { name }));
    const how = values.site ? ['--site', 'url', '--no-search'] : ['--template', template];
    const sessions = await runBatch(inputs, [...how, '--fields', file], env);
    results.push(...own.map((gold, at) => ({ gold, session: sessions[at] as Session })));
  }
  return results;
}

async function researchQuestions(questions: Question[]) {
  const inputs = questions.map(({ question }) => ({ question }));
  const sessions = await runBatch(inputs, [], env);
  return questions.map((gold, at) => ({ gold, session: sessions[at] as Session }));
}

const rows = await researchRows(sample(data.rows));
const questions = await researchQuestions(sample(data.questions));
await Promise.all([testbed.close(), realModel?.close()]);
const results = [...rows, ...questions];
if (values.out) await writeFile(values.out, results.map((result) => `${JSON.stringify(result)}\n`).join(''));

function printCells(): void {
  const cells = rows.flatMap(({ gold: { name, gold }, session }) =>
    Object.entries(gold).map(([field, wanted]) => {
      const { value = null, confidence, reason = session.status } = session.fields?.[field] ?? {};
      return { name, field, value, confidence, reason, accepted: wanted?.accept ?? [] };
    }),
  );
  for (const { name, field, value, confidence, reason, accepted } of cells) {
    if (value === null ? accepted.length === 0 : scoring.isRight(field, value, accepted)) continue;
    const given = value === null ? `blank (${reason})` : `WRONG ${JSON.stringify(value)} (${confidence})`;
    console.log(`${name.slice(0, 50)}, ${field}: ${given}, wanted ${JSON.stringify(accepted)}`);
  }
  const groups = new Map([['all', cells]]);
  for (const cell of cells) {
    const names = [cell.field, ...(cell.confidence ? [`confidence ${cell.confidence}`] : [])];
    for (const name of names) groups.set(name, [...(groups.get(name) ?? []), cell]);
  }
  const lines = [...groups].map(([name, group]) => {
    const { present, right, wrong, precision, recall, f1 } = scoring.scoreCells(group);
    const percent = (share: number) => Number((100 * share).toFixed(1));
    return [
      name,
      {
        present,
        right,
        wrong,
        'values found %': percent(recall),
        'filled right %': percent(precision),
        F1: Number(f1.toFixed(3)),
      },
    ];
  });
  console.table(Object.fromEntries(lines));
}

function printQuestions(): void {
  const missed = questions.filter(({ gold, session }) => !scoring.isAnswered(gold, session));
  for (const { gold, session } of missed) {
    const answer = JSON.stringify(session.finalAnswer?.slice(0, 160));
    console.log(`${gold.kind}: ${gold.question} -> ${session.outcome ?? session.status} ${answer}`);
  }
  console.log(`Answered: ${questions.length - missed.length} of ${questions.length}`);
}

if (rows.length > 0) printCells();
else printQuestions();
const mean = (total: number) => Number((total / results.length).toFixed(2));
const costs = (['promptTokens', 'outputTokens', 'modelCalls', 'searches', 'pages'] as const).map((name) => [
  name,
  mean(results.reduce((sum, { session }) => sum + session.usage[name], 0)),
]);
console.table({ mean: { ...Object.fromEntries(costs), modelSeconds: mean(realModel?.spent().seconds ?? 0) } });
