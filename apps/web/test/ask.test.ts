import { readFile } from 'node:fs/promises';
import { company, sampleCorpus } from '@footnote/testbed';
import { expect } from '@jest/globals';
import { button, expectAccessible, reaches, test, useApp } from './app.ts';

const markup = '<img src=x onerror=alert(1)> <a href="javascript:alert(1)">click</a> [link](javascript:alert(1))';
const hostile = `Vexmoor Kilns was founded in 1931 by ${markup} and partners.`;

const corpus = sampleCorpus();
corpus.pages.push({ id: 'hostile', title: 'Vexmoor Kilns <script>alert(1)</script>', lang: 'en', text: hostile });
const app = useApp({ corpus });

async function ask(question) {
  await app.open('/');
  await app.page.getByRole('textbox', { name: 'Question' }).fill(question);
  await app.page.keyboard.press('Enter');
}

const answer = () => app.page.getByRole('region', { name: 'Answer' });

test('a question shows its query and pages while it runs, and then its answer', async () => {
  const { page, testbed } = app;
  const { name, founded } = company(0);
  testbed.faults.model = 'down';
  await ask(`When was ${name} founded?`);

  await page.getByText('Waiting:').waitFor();
  expect(await page.getByRole('list', { name: 'Queries' }).textContent()).toContain(name);
  expect(await page.locator('.trail').getByRole('link', { name }).getAttribute('href')).toBe(
    testbed.pageUrl('company-0'),
  );

  delete testbed.faults.model;
  await reaches(page, 'Answered');
  expect(await answer().textContent()).toContain(`founded in ${founded}`);
});

test('with the keyboard, a mark opens its quote, source and date, and a finding opens its passage', async () => {
  const { page, testbed } = app;
  const { name, town } = company(1);
  await ask(`Which river runs past the headquarters of ${name}?`);

  await button(page, 'Quote 1').press('Enter');
  const quote = page.getByRole('dialog', { name: 'Quote 1' });
  expect(await quote.textContent()).toContain(`${name} has its headquarters in ${town}.`);
  expect(await quote.getByRole('link', { name }).getAttribute('href')).toBe(testbed.pageUrl('company-1'));
  expect(await quote.locator('time').textContent()).toMatch(/^read .*\d{4}/);
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await quote.waitFor({ state: 'hidden' });

  await button(page, /^passage \d+$/)
    .first()
    .press('Enter');
  const given = page.getByRole('dialog', { name: 'What the model was given in iteration 1' });
  expect(await given.locator('[aria-current="true"]').textContent()).toContain(`headquarters in ${town}`);
  await page.keyboard.press('Escape');
  await given.waitFor({ state: 'detached' });
  expect(await page.locator(':focus').textContent()).toMatch(/^passage/);
});

test('an answer is exported as Markdown, followed up and deleted', async () => {
  const { page, client, testbed } = app;
  const { name, founded, employees } = company(2);
  const parent = await client.ask({ query: `When was ${name} founded?` });
  await app.open(`/#/sessions/${parent.id}`);

  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export Markdown').click()]);
  const markdown = await readFile(await download.path(), 'utf8');
  expect(markdown).toContain(`founded in ${founded}`);
  expect(markdown).toContain(`(${testbed.pageUrl('company-2')})`);

  await page.getByLabel('Follow-up question').fill(`How many employees does ${name} have?`);
  await button(page, 'Follow up').click();
  await answer().getByText(`${employees} employees`).waitFor();
  const followUp = await client.sessions.get(page.url().split('/').at(-1));
  expect(followUp.parentId).toBe(parent.id);

  await button(page, 'Delete').click();
  await button(page, 'Yes, delete').click();
  await page.waitForURL(/history$/);
  await app.open(`/#/sessions/${followUp.id}`);
  expect(await page.getByRole('alert').textContent()).toContain('has been deleted');
});

test('markup in a question, a page or a model’s reply stays text, in an answer and in a report', async () => {
  const { page, client, testbed } = app;
  testbed.model.reply = (call, ideal) => {
    const passage = /\[(\d+)\][^\n]*founded in 1931/.exec(call.prompt)?.[1];
    return passage && { ...ideal, findings: [{ statement: hostile, passages: [Number(passage)] }], complete: true };
  };
  const query = 'When was <i>Vexmoor Kilns</i> founded?';

  for (const report of [false, true]) {
    const session = await client.ask({ query, report });
    await app.open(`/#/sessions/${session.id}`);
    await page
      .locator(report ? '.answer h2' : '.answer p')
      .first()
      .waitFor();
    expect(await page.getByRole('heading', { level: 1 }).textContent()).toBe(query);
    expect(await answer().textContent()).toContain('<img src=x onerror=alert(1)>');
    expect(await page.getByRole('list', { name: 'Quotes' }).textContent()).toContain(markup);
    expect(await page.locator('main :is(img, script, h1 i, a:not([href^="http"], [href^="/#/"]))').count()).toBe(0);
  }
});

test('a failure is shown with its cause, and a retry completes the question', async () => {
  const { page, testbed } = app;
  testbed.faults.model = 401;
  await ask(`When was ${company(3).name} founded?`);
  await reaches(page, 'Failed');
  expect(await page.getByRole('alert').textContent()).toMatch(/The research failed\..*refused the credentials/);

  delete testbed.faults.model;
  await button(page, 'Retry').click();
  await reaches(page, 'Answered');
});

test('a question that the sources do not answer says so, and is no failure', async () => {
  await ask('When was Umbrafax Kites founded?');
  await reaches(app.page, 'Not found');
  expect(await answer().textContent()).toContain('Umbrafax Kites');
  expect(await app.page.getByRole('alert').count()).toBe(0);
});

test('leaving a running question ends its stream, and it can be cancelled on return', async () => {
  const { page, testbed } = app;
  testbed.faults.model = 'hang';
  const opened = page.waitForResponse(/\/events$/);
  await ask(`When was ${company(4).name} founded?`);
  await opened;

  const ended = page.waitForEvent('requestfailed', (request) => request.url().endsWith('/events'));
  await page.getByRole('link', { name: 'Status' }).click();
  expect((await ended).failure().errorText).toBe('net::ERR_ABORTED');

  await page.goBack();
  await button(page, 'Cancel').click();
  await reaches(page, 'Cancelled');
});

test('options reach the server, and one that it refuses is explained with the question kept', async () => {
  const { page, client } = app;
  const query = `When was ${company(5).name} founded?`;
  await app.open('/');
  await page.getByRole('textbox', { name: 'Question' }).fill(query);
  await page.getByText('Options').click();
  await page.getByLabel('Iterations').fill('1');
  await page.getByLabel('Language code').fill('in English');
  await page.getByLabel('Never these sites').fill('a.example, b.example');
  await button(page, 'Research').click();
  expect(await page.getByRole('alert').textContent()).toContain('language code');
  await expectAccessible(page);

  await page.getByLabel('Language code').fill('en');
  await button(page, 'Research').click();
  await reaches(page, 'Answered');
  expect(await client.sessions.get(page.url().split('/').at(-1))).toMatchObject({
    query,
    maxIterations: 1,
    language: 'en',
    excludeDomains: ['a.example', 'b.example'],
  });
});
