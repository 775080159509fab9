import { company, generateCorpus } from '@footnote/testbed';
import { expect } from '@jest/globals';
import { startServer } from '../../../test/support/footnote.ts';
import { scratchFolder } from '../../../test/support/processes.ts';
import { button, download, expectAccessible, reaches, test, useApp } from './app.ts';

const app = useApp({ corpus: generateCorpus(100) });
const template = 'When was {company} founded?';
const names = (count, from = 0) => Array.from({ length: count }, (_, index) => company(from + index).name);
const startBatch = (companies, options = {}) =>
  app.client.batches.create({ template, rows: companies.map((name) => ({ company: name })), ...options });
const cell = (name) => app.page.getByRole('gridcell', { name }).first();
const panel = () => app.page.getByRole('complementary', { name: 'Evidence' });
const choose = (name, option) => app.page.getByRole('combobox', { name }).selectOption(option);

/** Waits until the table holds just these rows, in this order. */
const showsRows = (...numbers) =>
  app.page.waitForFunction(
    (wanted) => [...document.querySelectorAll('td.column-index')].map((td) => td.textContent).join() === wanted,
    numbers.join(),
  );

/** Waits until that cell is the open one. */
async function opens(row, field) {
  await panel().getByText(`Row ${row}`, { exact: true }).waitFor();
  await panel().getByRole('heading', { name: field, exact: true }).waitFor();
}

/** The model gives these values for the companies. The check refuses a wrong year, and doubts words of its own. */
function misread(values, ...companies) {
  app.testbed.model.reply = ({ prompt }, ideal) => {
    if (!companies.some((name) => /^Question:.*/m.exec(prompt)?.[0].includes(name))) return undefined;
    const fields = Object.entries(ideal.fields).map(([name, claims]) => [
      name,
      claims?.map((claim) => ({ ...claim, value: values[name] ?? claim.value })),
    ]);
    return { ...ideal, fields: Object.fromEntries(fields) };
  };
}

const filter = (name) => button(app.page.getByRole('group', { name: 'Show rows' }), name);

test('rows filter by outcome, and a field’s cell opens its own evidence', async () => {
  const { page } = app;
  const { name, town, founded } = company(10);
  const batch = await startBatch([name, '', 'Umbrafax Kites'], { fields: 'founded:integer,town' });
  await app.open(`/#/batches/${batch.id}`);
  await reaches(page, 'Completed');

  await filter('Failed 1').click();
  await cell(/is empty/).waitFor();
  expect(await page.getByRole('row').count()).toBe(2);
  expect(await button(page, /^Retry/).count()).toBe(0);
  await filter('Not found 1').click();
  await page.reload();
  await cell('Umbrafax Kites').waitFor();
  expect(await page.getByRole('row').count()).toBe(2);
  await page.goBack();
  await cell(/is empty/).waitFor();
  await filter('All 3').click();
  await cell(name).waitFor();
  await expectAccessible(page);

  await cell(new RegExp(`^${town}`)).click();
  await page.reload();
  expect(await panel().locator('mark').textContent()).toBe(town);
  expect(await panel().getByRole('link', { name: 'Open source' }).getAttribute('href')).toContain('#:~:text=');
  await page.context().grantPermissions(['clipboard-read']);
  await cell(name).waitFor();
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ControlOrMeta+c');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(String(founded));
  await page.keyboard.press('Escape');
  await panel().waitFor({ state: 'hidden' });
  expect(await cell(new RegExp(`^${founded}`)).innerText()).toBe(String(founded));

  await button(page, 'Summary').click();
  const filled = page.getByRole('dialog', { name: 'Summary' }).locator('dl').first();
  expect(await filled.innerText()).toBe('founded\n1 of 3 rows\ntown\n1 of 3 rows');
  const steps = await page.evaluate(() => navigation.currentEntry.index);
  await button(page, 'Close').click();
  await page.waitForFunction((before) => navigation.currentEntry.index === before - 1, steps);
});

test('a running batch shows its time left, and is paused, resumed, cancelled and retried', async () => {
  const { page, testbed } = app;
  testbed.latencyMs.model = 1_000;
  const batch = await startBatch(names(60, 20));
  await app.open(`/#/batches/${batch.id}`);
  await page.getByText(/^Ends about/).waitFor();
  expect(await page.getByText('left at this pace').textContent()).toMatch(/^[\d.]+ (s|min)/);
  await cell(/was founded in/).waitFor();

  // However slow the machine, the batch cannot end before it is cancelled.
  testbed.faults.model = 'hang';
  await button(page, 'Pause').dblclick({ delay: 100 });
  await reaches(page, 'Paused');
  await button(page, 'Resume').click();
  await reaches(page, 'Running');
  await button(page, 'Cancel').click();
  await button(page, 'Yes, cancel').dblclick({ delay: 100 });
  await reaches(page, 'Cancelled');
  expect(await page.getByRole('dialog').count()).toBe(0);

  delete testbed.latencyMs.model;
  delete testbed.faults.model;
  await button(page, /^Retry \d+ rows$/).click();
  await filter('Answered 60').waitFor();
});

test('a retry in a paused batch runs the rows in view, and leaves the others waiting', async () => {
  const { page, client } = app;
  const { id } = await startBatch(['Umbrafax Kites', ...names(5_000, 20_000)]);
  await app.open(`/#/batches/${id}?q=umbrafax`);
  await cell('Not found').waitFor();
  await client.batches.pause(id);
  for await (const _ of client.batches.watch(id));
  const { queued } = (await client.batches.get(id)).counts;

  await button(page, 'Retry 1 row').click();
  await Promise.all([page.waitForResponse('**/retry'), button(page, 'Yes, retry 1 row').click()]);
  for await (const _ of client.batches.watch(id));
  expect(queued).toBeGreaterThan(0);
  expect(await client.batches.get(id)).toMatchObject({ status: 'paused', counts: { queued } });
  expect((await client.batches.rows(id, { limit: 1 })).items[0].revision.number).toBe(2);
});

test('a long table draws few rows, and the keyboard reaches the last one and its evidence', async () => {
  const { page, client } = app;
  const batch = await startBatch(names(5_000, 100));
  await client.batches.cancel(batch.id);
  const last = company(5_099).name;
  await app.open(`/#/batches/${batch.id}`);
  await cell(company(100).name).waitFor();

  await page.getByRole('grid').press('End');
  const bounds = await cell(last).boundingBox();
  const frame = await page.locator('.rows').boundingBox();
  expect(Math.abs(bounds.y + bounds.height - (frame.y + frame.height))).toBeLessThan(3);
  expect(await page.getByRole('row').count()).toBeLessThan(40);

  await page.keyboard.press('Enter');
  await page.waitForURL(/row=5000/);
  await page.reload();
  await panel().getByRole('heading', { name: last }).waitFor();
  await cell(last).waitFor();
  await button(page, 'Close').press('Enter');
  await page.keyboard.press('Home');
  await cell(company(100).name).waitFor();
});

test('rows that fail to load are an error, not an empty table', async () => {
  const { page } = app;
  const batch = await startBatch(names(1));
  await page.route('**/rows?*', (route) => route.abort());
  await app.open(`/#/batches/${batch.id}`);
  await reaches(page, 'Completed');
  expect(await page.getByRole('alert').textContent()).toContain('Footnote did not answer');

  await page.unroute('**/rows?*');
  await button(page, 'Try again').click();
  await cell(company(0).name).waitFor();
});

test('doubtful cells are stepped through, accepted, corrected and put back by keyboard', async () => {
  const { page, client } = app;
  const companies = names(4, 80);
  misread({ founded: 1850 }, companies[0], companies[2], companies[3]);
  const { id } = await startBatch(companies, { fields: 'founded:integer,town' });
  const years = async () => (await client.batches.rows(id)).items.map(({ fields }) => fields.founded.value);
  await app.open(`/#/batches/${id}`);
  await reaches(page, 'Completed');
  await button(page, 'Review 3 doubtful rows').click();
  await opens(1, 'founded');
  expect(await panel().locator('blockquote').textContent()).toContain(`founded in ${company(80).founded}`);
  await expectAccessible(page);

  await page.keyboard.press('j');
  await opens(3, 'founded');
  await page.keyboard.press('K');
  await opens(1, 'founded');
  await page.keyboard.press('a');
  await opens(3, 'founded');
  await showsRows(3, 4);
  await page.keyboard.press('u');
  await opens(1, 'founded');
  await showsRows(1, 3, 4);
  await page.keyboard.press('a');
  await opens(3, 'founded');

  await page.keyboard.press('e');
  await page.keyboard.type('a while ago\n');
  expect(await panel().getByRole('alert').textContent()).toContain('whole number');
  await page.getByLabel('Correct founded').fill('1999');
  await page.reload();
  await page.getByLabel('Correct founded').press('Enter');
  await opens(4, 'founded');
  await button(page, 'Accept the candidate').click();
  await page.getByText('No doubtful cells here').waitFor();
  expect(await years()).toEqual([1850, company(81).founded, 1999, 1850]);

  await button(page, 'Clear filters').click();
  await showsRows(1, 2, 3, 4);
  expect(await page.locator('td[title=Corrected]').allTextContents()).toEqual(['1850', '1999', '1850']);
  await cell(/^1999/).click();
  await opens(3, 'founded');
  await page.keyboard.press('r');
  await cell('1850?').waitFor();
  expect(await years()).toEqual([1850, company(81).founded, null, 1850]);
});

test('rows are filtered and sorted, and a retry runs just those in view', async () => {
  const { page, client } = app;
  const companies = names(4, 84);
  misread({ founded: 1850, product: 'sundry wares' }, companies[1]);
  const { id } = await startBatch(companies, { fields: 'founded:integer,employees:integer,product' });
  await app.open(`/#/batches/${id}`);
  await reaches(page, 'Completed');

  const bySize = [1, 2, 3, 4].sort((a, b) => company(83 + a).employees - company(83 + b).employees);
  await choose('Sort by', 'employees');
  await showsRows(...bySize);
  await button(page, 'employees').click();
  await page.reload();
  await showsRows(...bySize.toReversed());
  await page.getByLabel('Find in the rows').fill(companies[2].split(' ').reverse().join(' ').toUpperCase());
  await showsRows(3);
  await page.goBack();
  await showsRows(...bySize.toReversed());
  expect(await page.getByLabel('Find in the rows').inputValue()).toBe('');

  await choose('Confidence', 'Low');
  await page.getByText('1 of 4 rows').waitFor();
  expect(await page.locator('td[title="Low confidence"]').allTextContents()).toEqual(['sundry wares']);
  await choose('Field', 'founded');
  await page.getByText('No such rows now').waitFor();
  await choose('Confidence', 'Any');
  await choose('Cells', 'With a candidate');
  await showsRows(2);

  delete app.testbed.model.reply;
  await button(page, 'Retry 1 row').click();
  await button(page, 'Yes, retry 1 row').click();
  await button(page, 'Clear filters').click();
  await cell(new RegExp(`^${company(85).founded}`)).waitFor();
  expect((await client.batches.rows(id)).items.map(({ revision }) => revision.number)).toEqual([1, 2, 1, 1]);
});

test('a column is added, the sheet is run again, and what changed is shown with both quotes', async () => {
  const { page, client, testbed } = app;
  const { name, town, employees } = company(91);
  const { id } = await startBatch(names(2, 90), { fields: 'town', name: 'Söhne.csv' });
  await app.open(`/#/batches/${id}`);
  await button(page, 'Add a column').click();
  await page.getByLabel('Name').waitFor();
  await page.keyboard.type('town');
  await button(page, 'Fill in 2 rows').click();
  expect(await page.getByRole('dialog').getByRole('alert').textContent()).not.toContain(id);
  await page.getByLabel('Name').fill('employees');
  await page.getByLabel('Type').selectOption('Whole number');
  await page.reload();
  await button(page, 'Fill in 2 rows').click();
  await cell(new RegExp(`^${employees}`)).waitFor();
  await reaches(page, 'Completed');

  const story = `${name} was founded in ${company(91).founded}. ${name} has its headquarters in ${town}.`;
  const grown = `${name} has 7777 employees.`;
  testbed.routes['/pages/company-91'] = `<title>${name}</title><article><p>${story}</p><p>${grown}</p></article>`;
  testbed.corpus.questions[91].fields.employees = { value: 7777, quote: grown };
  await button(page, 'Run again').click();
  await button(page, 'Yes, run again').click();
  await page.getByRole('link', { name: 'What changed' }).click();
  await reaches(page, 'Completed');
  await page.reload();
  await page.getByText('1 of 2 rows changed.').waitFor();
  const changes = page.getByRole('list', { name: 'Changes' });
  expect(await changes.locator('mark').allTextContents()).toEqual([String(employees), '7777']);
  await expectAccessible(page);
  const diff = await download(page, 'What changed .jsonl');
  expect(diff.name).toBe('Söhne-changes.jsonl');
  expect(JSON.parse(diff.text)).toMatchObject({ row: 2, before: employees, after: 7777 });
  await changes.getByRole('link', { name: 'Row 2: employees' }).click();
  await opens(2, 'employees');

  await page.getByRole('link', { name: 'The run before' }).click();
  await cell(new RegExp(`^${employees}`)).waitFor();
  await client.batches.delete(id);
  await page
    .getByText(/deleted/)
    .first()
    .waitFor();
  await page.goBack();
  await page.getByRole('link', { name: 'What changed' }).click();
  await page.getByText('1 of 2 rows changed.').waitFor();
});

test('with five fields, a failed row’s reason is on a phone’s screen', async () => {
  const { page } = app;
  const { id } = await startBatch([''], { fields: 'founded:integer,town,product,employees:integer,public:boolean' });
  await page.setViewportSize({ width: 320, height: 640 });
  await app.open(`/#/batches/${id}`);
  const { x, width } = await page.getByText(/is empty/).boundingBox();
  expect(width).toBeGreaterThan(80);
  const frame = await page.locator('.rows').boundingBox();
  expect(x + width).toBeLessThan(frame.x + frame.width);
});

test('on a phone, questions that begin alike show the words that tell them apart', async () => {
  const { page, client } = app;
  const queries = names(2, 73).map((name) => `In which year, by its own account, was ${name} founded?`);
  const { id } = await client.batches.create({ queries });
  await app.open(`/#/batches/${id}`);
  await showsRows(1, 2);
  const shown = () => page.locator('td.column-question').allInnerTexts();
  expect(await shown()).toEqual(queries);
  await page.setViewportSize({ width: 320, height: 640 });
  expect(await shown()).toEqual(names(2, 73).map((name) => `${name} founded?`));
});

test.each([
  ['a field', 'town', company(70).town],
  ['an answer', undefined, /was founded in/],
])('O opens the source of %s at its quote', async (_, fields, shown) => {
  const { page, testbed } = app;
  const { id } = await startBatch(names(1, 70), { fields });
  await app.open(`/#/batches/${id}`);
  await cell(shown).click();
  await panel().getByRole('link', { name: 'Open source' }).first().waitFor();
  const [source] = await Promise.all([page.context().waitForEvent('page'), page.keyboard.press('o')]);
  await source.waitForURL(`${testbed.pageUrl('company-70')}*`);
  expect(await source.evaluate(() => performance.getEntriesByType('navigation')[0].name)).toContain(':~:text=');
});

test('a row that could not be researched again keeps its value, says why, and is retried', async () => {
  const { page, testbed } = app;
  const { town } = company(71);
  const { id } = await startBatch(names(1, 71), { fields: 'town' });
  await app.open(`/#/batches/${id}`);
  await cell(town).click();
  testbed.faults.search = 'hang';
  await button(page, 'Research this row again').click();
  await panel().getByText('This is its earlier value.').waitFor();
  await button(page, 'Cancel').click();
  await button(page, 'Yes, cancel').click();
  const notice = page.getByText('1 row could not be researched again');
  await notice.waitFor();
  await page.reload();
  await page.getByRole('img', { name: 'Its redo failed' }).waitFor();
  expect(await panel().textContent()).toContain(`The earlier result stands. It was cancelled.town${town}`);

  delete testbed.faults.search;
  await button(page, 'Retry 1 row').click();
  await notice.waitFor({ state: 'detached' });
  await reaches(page, 'Completed');
});

test('a batch whose model is gone says so without a command, and goes on in quotes at a press', async () => {
  const { testbed } = app;
  const env = { ...testbed.env, FOOTNOTE_DATA_DIR: scratchFolder() };
  testbed.faults.model = 401;
  const first = await startServer(env);
  const { id } = await first.client.batches.create({ template, rows: [{ company: company(72).name }] });
  for await (const _ of first.client.batches.watch(id));
  await first.stop();

  const second = await startServer({ ...env, FOOTNOTE_MODEL: 'none' });
  const page = await app.browser.newPage();
  await page.goto(`${second.url}/#/batches/${id}`);
  await button(page, 'Resume').click();
  await button(page, 'Go on in quotes').waitFor();
  expect(await page.locator('main').innerText()).not.toMatch(new RegExp(`--change-model|${id}`));
  await button(page, 'Go on in quotes').click();
  await page.getByRole('gridcell', { name: /^Quotes:/ }).waitFor();
  await page.close();
  await second.stop();
});
