// What a sheet costs after its first run: an added column, then a rerun with 1% of its pages changed.
// npm run bench -- rerun [--rows 10000] [--store sqlite|mongo]
import { isDeepStrictEqual, parseArgs } from 'node:util';
import type { Batch, Change } from '@footnote/contract';
import { company, generateCorpus, startTestbed } from '@footnote/testbed';
import { companyPages } from '../test/support/companyPages.ts';
import { startServer } from '../test/support/footnote.ts';
import { timed } from './support/measure.ts';
import { emptyStores } from './support/stores.ts';

const { values } = parseArgs({
  options: { rows: { type: 'string', default: '10000' }, store: { type: 'string', default: 'sqlite' } },
});
const indexes = Array.from({ length: Number(values.rows) }, (_, index) => index);
const testbed = await startTestbed({ corpus: generateCorpus(indexes.length) });
let isMet = true;

for await (const { name, env } of emptyStores(values.store)) {
  const pages = companyPages(testbed);
  const { client } = await startServer({ ...testbed.env, ...env });
  async function measure(what: string, start: () => Promise<Batch>) {
    testbed.resetStats();
    const { ms, result: batch } = await timed(async () => {
      let latest = await start();
      for await (latest of client.batches.watch(latest.id));
      return latest;
    });
    const { searches, pages: read, modelCalls } = testbed.stats;
    const cost = `${searches} searches, ${read} pages, ${modelCalls} model calls, ${(ms / 1000).toFixed(1)} s`;
    console.log(`  ${what}: ${batch.outcomes.answered} answered, ${cost}`);
    return { id: batch.id, searches, modelCalls, isWhole: batch.outcomes.answered === indexes.length };
  }

  console.log(`${name}: ${indexes.length} rows`);
  const rows = indexes.map((index) => ({ company: company(index).name }));
  const request = { rows, template: 'When was {company} founded?', fields: 'founded:integer' };
  const first = await measure('first run', () => client.batches.create(request));
  const added = await measure('add-fields', () => client.batches.addFields(first.id, { fields: 'employees:integer' }));

  const changed = indexes.filter((index) => index % 100 === 42);
  for (const index of changed) pages.setEmployees(index, 5_000 + index);
  // As after a month.
  await client.clearCache();
  const rerun = await measure('rerun', () => client.batches.rerun(first.id));
  const lines = (await (await client.batches.diff(rerun.id)).text()).split('\n').filter(Boolean);
  const isExact = isDeepStrictEqual(
    lines.map((line): Change => JSON.parse(line)).map(({ row, field, before, after }) => [row, field, before, after]),
    changed.map((index) => [index + 1, 'employees', company(index).employees, 5_000 + index]),
  );
  const share = rerun.modelCalls / first.modelCalls;
  console.log(`  the rerun made ${(100 * share).toFixed(1)}% of the first run's model calls`);
  console.log(
    `  ${changed.length} pages changed, and the diff has ${isExact ? 'exactly their' : `${lines.length} other`} cells`,
  );
  isMet &&= added.isWhole && added.searches === 0 && share <= 0.02 && isExact;
}
process.exit(isMet ? 0 : 1);
