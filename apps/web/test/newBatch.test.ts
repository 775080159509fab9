import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { company, generateCorpus } from '@footnote/testbed';
import { expect } from '@jest/globals';
import writeExcelFile from 'write-excel-file/node';
import { scratchFolder } from '../../../test/support/processes.ts';
import { button, download, expectAccessible, reaches, test, useApp } from './app.ts';

const app = useApp({ corpus: generateCorpus(12) });
const template = 'When was {company} founded?';
const names = (count) => Array.from({ length: count }, (_, index) => company(index).name);
const cell = (name) => app.page.getByRole('gridcell', { name }).first();
const shownBatch = () => app.client.batches.get(app.page.url().split('/').at(-1));
const fileInput = () => app.page.locator('input[type=file]');
const choose = (name, content) =>
  fileInput().setInputFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });

async function drop(name, text) {
  const dataTransfer = await app.page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([file.text], file.name));
      return transfer;
    },
    { name, text },
  );
  await app.page.getByText('Drop a spreadsheet here').dispatchEvent('drop', { dataTransfer });
}

test('a dropped spreadsheet is previewed, tried and researched, and no reload or Back loses it', async () => {
  const { page } = app;
  await app.open('/#/batches/new');
  const lines = names(11).map((name) => `${name};<b>hi</b>\n`);
  await drop('Müller & Söhne, Q1.csv', `company;note\n${lines.join('')};no name\n`);
  await page.getByText('12 rows, 2 columns').waitFor();
  expect(await page.getByRole('cell', { name: '<b>hi</b>' }).count()).toBe(3);

  const questions = page.locator('#first-questions');
  await page.getByLabel('Question template').fill('When was {firm} founded?');
  await questions.getByText('{firm} is not a column').waitFor();
  expect(await button(page, 'Start 12 rows').isDisabled()).toBe(true);
  await page.getByLabel('Question template').fill('When was ');
  await button(page, '{company}').click();
  await page.keyboard.type(' founded?');
  await questions.getByText(`When was ${company(4).name} founded?`).waitFor();
  await page.getByText('1 of 12 rows will not be researched. 1 row has an empty cell').waitFor();

  await button(page, 'Add a field').click();
  await page.keyboard.type('founded');
  await page.getByLabel('Type').selectOption('Whole number');
  await page.reload();
  await button(page, 'Try five rows').click();
  await cell(new RegExp(`^${company(4).founded}`)).click();
  expect(await page.getByRole('grid').getAttribute('aria-rowcount')).toBe('6');
  await expectAccessible(page);

  await page.getByRole('link', { name: 'See how it was researched' }).click();
  await reaches(page, 'Answered');
  await page.goBack();
  await page
    .getByRole('complementary')
    .getByText(`${company(4).name} was founded in`)
    .waitFor();
  const outdated = page.getByText('This trial is out of date.');
  await page.getByLabel('Question template').fill('Who founded {company}?');
  await outdated.waitFor();
  await page.getByLabel('Question template').fill(template);
  await outdated.waitFor({ state: 'hidden' });

  await app.open('/healthz');
  await page.goBack();
  await button(page, 'Start 12 rows').click();
  await reaches(page, 'Completed');
  expect(await shownBatch()).toMatchObject({
    name: 'Müller & Söhne, Q1.csv',
    template,
    counts: { completed: 11, failed: 1 },
    options: { fieldSpecs: [{ name: 'founded', type: 'integer', list: false }] },
  });

  const source = app.testbed.pageUrl('company-7');
  expect(await download(page, 'CSV .csv')).toEqual({
    name: 'Müller & Söhne, Q1-results.csv',
    text: expect.stringContaining(source),
  });
  await button(page, 'Download').click();
  await page.getByLabel('Values alone').check();
  const { text: values } = await download(page, 'CSV .csv');
  expect(values).toContain(String(company(7).founded));
  expect(values).not.toContain(source);
});

test('a file outlasts leaving while it is read and being edited, and a lost reply starts it once', async () => {
  const { page, client } = app;
  const path = join(scratchFolder(), 'once.csv');
  await writeFile(path, `question\nWhen was ${company(0).name} founded?\n`);
  await app.open('/#/batches/new');
  await page.route('**/preview', () => {}, { times: 1 });
  await Promise.all([page.waitForRequest('**/preview'), fileInput().setInputFiles(path)]);
  await page.getByRole('link', { name: 'Earlier batches' }).click();
  await writeFile(path, 'question\nOne?\nTwo?\n');
  await page.goBack();

  // The server gets the request, and the page hears nothing of it.
  await page.evaluate(() => {
    const send = fetch;
    window.fetch = async (url, init) => {
      const response = await send(url, init);
      if (init.method === 'POST' && String(url).endsWith('/v1/batches')) throw new TypeError('Failed to fetch');
      return response;
    };
  });
  await button(page, 'Start 1 row').click();
  await page.getByRole('alert').waitFor();
  await page.reload();
  await button(page, 'Start 1 row').click();
  await reaches(page, 'Completed');
  expect((await client.batches.list({ q: 'once.csv' })).items).toMatchObject([{ total: 1 }]);
});

test('a file that cannot be read is explained in the page’s own words, and read with another encoding', async () => {
  const { page } = app;
  await app.open('/#/batches/new');
  await choose('empty.csv', '');
  expect(await page.getByRole('alert').textContent()).toMatch(/empty|no rows/);
  await choose('nul.csv', 'city,n\nAshmerrow\0,1\nDunwhistle,2\n');
  expect(await page.getByRole('alert').filter({ hasText: 'UTF-16' }).textContent()).not.toContain('--');

  await choose('cities.csv', Buffer.from('city,n\n\xcc\xee\xf1\xea\xe2\xe0,1\n', 'latin1'));
  await page.getByText('1 row, 2 columns').waitFor();
  await page.getByText('Read it with another encoding').click();
  await page.getByLabel('Encoding').selectOption('koi8-r');
  await page.getByRole('cell', { name: 'лНЯЙБЮ' }).waitFor();
  await page.getByLabel('Encoding').selectOption('windows-1251');
  await page.getByRole('cell', { name: 'Москва' }).waitFor();

  await choose('export.csv', `Exported,Monday\ncompany,town\n${company(0).name},Ashmerrow\n`);
  await page.getByText('2 rows, 2 columns').waitFor();
  await page.getByLabel('Question template').fill(template);
  await button(page, 'Look for a header with these columns').click();
  expect(await page.locator('#first-questions li').textContent()).toContain(`When was ${company(0).name} founded?`);
});

test('a workbook’s sheet is chosen from a list, and any header makes a chip that works', async () => {
  const { page } = app;
  const South = [
    ['Company\nname', 'Year {est.}'],
    [company(1).name, 'founded'],
  ];
  const sheets = Object.entries({ North: [['company'], ['Apex'], ['Arle']], South });
  await app.open('/#/batches/new');
  await choose('regions.xlsm', await writeExcelFile(sheets.map(([sheet, data]) => ({ sheet, data }))).toBuffer());
  await page.getByText('This workbook has several sheets. Choose the one').waitFor();
  await page.getByRole('combobox', { name: 'Sheet' }).selectOption('North');
  await page.getByText('Sheet “North”: 2 rows').waitFor();
  await page.getByRole('combobox', { name: 'Sheet' }).selectOption('South');
  await page.reload();
  await page.getByText('Sheet “South”: 1 row').waitFor();

  await page.getByLabel('Question template').fill('When was ');
  await button(page, '{Company name}').click();
  await page.keyboard.type(' ');
  await button(page, '{Year \\{est.\\}}').click();
  await page.keyboard.type('?');
  await page.getByText(`When was ${company(1).name} founded?`).waitFor();
  await button(page, 'Start 1 row').click();
  await cell(/was founded in/).waitFor();
  expect(await page.getByRole('columnheader').count()).toBe(5);
});

test('a column of addresses is offered as each row’s site, and ready-made fields need no question', async () => {
  const { page, testbed } = app;
  await app.open('/#/batches/new');
  const lines = names(3).map(
    (name, index) => `${name},Ashmerrow,${index < 2 ? testbed.pageUrl(`company-${index}`) : 'none'}\n`,
  );
  await choose('sites.csv', `company,town,home\n${lines.join('')}`);
  await page.getByText('“home” holds web addresses.').waitFor();
  await button(page, 'Use as each row’s site').click();
  await page.getByText('Type a question, or add fields below.').waitFor();
  await button(page, 'Companies').click();
  await page.getByLabel('Search the web too').uncheck();
  await page.reload();
  await page.getByText('1 row has no web address').waitFor();
  await expectAccessible(page);

  testbed.resetStats();
  await button(page, 'Start 3 rows').click();
  await reaches(page, 'Completed');
  await cell(/holds no web address/).waitFor();
  const batch = await shownBatch();
  expect(batch).toMatchObject({ template: null, siteColumn: 'home', options: { search: false } });
  expect(batch.options.fieldSpecs.map(({ name }) => name)).toContain('headquarters');
  expect(testbed.stats.searches).toBe(0);
});

test('a list is found from a description, and goes on as a batch', async () => {
  const { page, testbed } = app;
  const makers = [0, 5, 10].map((index) => company(index).name);
  testbed.model.check = () => true;
  testbed.model.reply = ({ prompt, schema }) => {
    if (!schema?.properties.fields?.properties.name) return undefined;
    const name = [...prompt.matchAll(/^\[(\d+)\] (\w+ Looms) .*makes/gm)].map(([, number, value]) => ({
      value,
      passages: [Number(number)],
    }));
    return { fields: { name } };
  };
  await app.open('/#/batches/new');
  await page.getByRole('link', { name: 'Find a list' }).click();
  await page.getByLabel('Description').fill('makers of weaving frames');
  await page.getByLabel('The number of rows').fill('many');
  await button(page, 'Find the list').click();
  expect(await page.getByRole('alert').textContent()).toBe('The number of rows must be a whole number from 1 to 500.');
  await page.getByLabel('The number of rows').fill('5');
  await page.reload();
  await page.getByLabel('Description').press('Enter');
  await page.getByText('The search ran out of sources.').waitFor();
  const marks = await page.getByRole('list', { name: 'The list' }).locator('mark').allTextContents();
  expect(new Set(marks)).toEqual(new Set(makers));
  await expectAccessible(page);

  for (const [format, content] of [
    ['xlsx', 'PK'],
    ['csv', makers[0]],
    ['jsonl', makers[0]],
  ]) {
    const { name, text } = await download(page, `.${format}`);
    expect(name.split('.').at(-1)).toBe(format);
    expect(text).toContain(content);
  }

  await page.getByRole('link', { name: 'Research these' }).click();
  await page.getByText(`${makers[0]} (makers of weaving frames)`).waitFor();
  await page.reload();
  await button(page, 'Start 3 rows').waitFor();

  await page.goBack();
  await page.getByRole('link', { name: 'Edit and find again' }).click();
  await button(page, 'Add a field').click();
  await page.keyboard.type('town');
  await button(page, 'Find the list').click();
  await page.getByRole('link', { name: 'Open the sheet of fields' }).click();
  await cell(makers[0]).waitFor();
  await reaches(page, 'Completed');
  expect(await shownBatch()).toMatchObject({ total: 3, options: { fieldSpecs: [{ name: 'town' }] } });
});

test('the site column tells its header from a title', async () => {
  const file = new Blob(['Suppliers\n\nwebsite\napex.example\narle.example\n']);
  const preview = await app.client.batches.preview({ file, filename: 'a.csv', siteColumn: 'website', fields: 'town' });
  expect(preview).toMatchObject({ columns: [{ name: 'website' }], total: 2, problem: null });
});
