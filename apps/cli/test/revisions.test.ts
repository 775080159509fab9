import { company } from '@footnote/testbed';
import { expect, test } from '@jest/globals';
import { companyPages } from '../../../test/support/companyPages.ts';
import { eventually } from '../../../test/support/processes.ts';
import { jsonLines, useWorkbench } from './workbench.ts';

const bench = useWorkbench();
const batches = (...args) => bench.run(['batches', ...args]);

async function sheet() {
  const file = bench.write('firms.csv', ['company', company(0).name, company(1).name].join('\n'));
  const options = ['--template', 'When was {company} founded?', '--fields', 'founded:integer', '--format', 'jsonl'];
  return jsonLines((await bench.run(['batch', file, ...options])).stdout)[0].batchId;
}

test('a sheet gets a column and a correction, and its rerun names the cell that changed', async () => {
  const pages = companyPages(bench.testbed);
  const id = await sheet();
  bench.testbed.model.callMs = 60_000;
  const adding = ['add-fields', id, '--fields', 'employees:integer'];
  const killed = bench.spawn(['batches', ...adding]);
  await eventually(() => bench.testbed.stats.callsInFlight);
  await killed.stop();
  bench.testbed.model.callMs = 0;
  expect(await batches(...adding)).toMatchObject({ status: 0, stderr: expect.stringContaining('employees: 2 of 2') });
  expect(await batches('correct', id, '--row', '1', '--field', 'employees', '--value', '-5')).toMatchObject({
    status: 0,
    stderr: 'Row 1, employees: -5 corrected\n',
  });

  for (const index of [0, 1]) pages.setEmployees(index, 77);
  const rerun = await batches('rerun', id, '--out', 'again.csv');
  expect([rerun.status, bench.read('again.csv')]).toEqual([0, expect.stringMatching(/,-5,.*,77,/s)]);
  const next = rerun.stdout.trim();
  expect(jsonLines((await batches('diff', next, '--format', 'jsonl')).stdout)).toMatchObject([
    { row: 2, field: 'employees', before: company(1).employees, after: 77 },
  ]);
  expect((await batches('diff', next)).stdout).toMatch(/employees: \d+ → 77\n +before: “.*\n +after: “.*77 employees/);
});

test('a retry of one row whose page is gone keeps its answer, and says that it failed', async () => {
  const pages = companyPages(bench.testbed);
  const id = await sheet();
  pages.remove(1);
  expect(await batches('retry', id, '--rows', '2-2', '--outcome', 'answered')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('The redo of 1 row failed'),
  });
  expect((await bench.run(['sessions', 'show', `${id}-00001`])).stdout).toMatch(
    new RegExp(`The redo failed.*founded: ${company(1).founded}`, 's'),
  );
});

test.each([
  [['correct', 'ID', '--row', '0', '--field', 'a', '--value', '1'], '--row must be a whole number'],
  [['correct', 'ID', '--row', '1', '--field', 'a'], 'Give one of --value'],
  [['retry', 'ID', '--rows', '5-2'], '--rows takes row numbers'],
  [['retry', 'ID', '--confidence', 'shaky'], '--confidence must be one or more of high, medium, low'],
  [['retry', 'ID', '--status', 'queued'], '--status takes'],
])('batches %j is refused', async (args, cause) => {
  expect(await batches(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});
