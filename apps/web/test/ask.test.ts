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
  await page.locator('.parent').getByRole('link', { name: parent.query }).click();
  const followUps = page.getByRole('list', { name: 'Follow-ups' });
  await followUps.waitFor();
  expect(await followUps.getByRole('link').allTextContents()).toEqual([followUp.query]);
  await followUps.getByRole('link').click();
  await page.getByRole('heading', { name: followUp.query }).waitFor();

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

const question = () => app.page.getByRole('textbox', { name: 'Question', exact: true });
const sessionId = () => app.page.url().split('/').at(-1);

test('the form outlasts reloads and other pages, shows its limits with the answer, and can be asked again', async () => {
  const { page, client } = app;
  const query = `When was ${company(6).name} founded?`;
  await app.open('/');
  await question().fill(query);
  await page.getByText('Options').click();
  await page.getByLabel('Never these sites').fill('https://www.a.example/x,y?z; b.example;c.example');
  await page.getByLabel('Iterations').fill('99');
  await button(page, 'Articles').click();
  await page.reload();
  await page.getByRole('link', { name: 'API' }).click();
  await page.waitForURL(/docs$/);
  await page.goBack();
  expect(await question().inputValue()).toBe(query);

  await page.getByText('Check “Iterations”').waitFor();
  await button(page, 'Research').click();
  expect(await page.getByRole('alert').textContent()).toBe(
    'Under Options, “Iterations” must be a whole number from 1 to 10.',
  );
  await page.locator('summary').click();
  await page.getByLabel('Iterations').fill('1');
  await button(page, 'Research').click();
  const limits = page.getByRole('list', { name: 'Options' });
  expect(await limits.textContent()).toContain('Never a.example, b.example, c.example');
  const { fieldSpecs } = await client.sessions.get(sessionId());
  expect(fieldSpecs).toContainEqual(expect.objectContaining({ name: 'authors', list: true }));

  await page.goBack();
  expect(await question().inputValue()).toBe(query);
  await page.goForward();
  await page.getByRole('link', { name: 'Edit and ask again' }).click();
  await page.getByLabel('Never these sites').fill('d.example');
  await page.reload();
  await button(page, 'Research').click();
  await limits.waitFor();
  expect(await limits.getByRole('listitem').allTextContents()).toEqual(['Never d.example', 'At most 1 iteration']);
  expect(await client.sessions.get(sessionId())).toMatchObject({ query, fieldSpecs });

  await page.getByRole('link', { name: 'Ask', exact: true }).click();
  expect(await question().inputValue()).toBe('');
});

test('a question whose reply was lost is not asked twice, and lists and other tabs follow its fate', async () => {
  const { page, client, testbed } = app;
  const query = `Where does ${company(7).name} have its headquarters?`;
  testbed.faults.model = 'down';
  await page.route('**/v1/sessions', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await ask(query);
  await page.getByText('Footnote is answering again').waitFor();
  await page.reload();
  await button(page, 'Research').click();
  await reaches(page, 'Running');
  expect((await client.sessions.list({ q: query })).items).toHaveLength(1);

  const other = await page.context().newPage();
  await other.goto(page.url());
  // A slow double click, whose second half finds Retry or Delete in the place of Cancel.
  await button(page, 'Cancel').click();
  await reaches(page, 'Cancelled');
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await reaches(other, 'Cancelled');
  expect(await page.getByRole('dialog').count()).toBe(0);

  expect((await client.sessions.get(sessionId())).status).toBe('cancelled');

  await button(page, 'Retry').click();
  await page.getByRole('link', { name: 'Ask', exact: true }).click();
  const entry = page.locator('.entry', { hasText: query });
  await entry.getByText('Running').waitFor();
  delete testbed.faults.model;
  await entry.getByText('Answered').waitFor();

  await button(other, 'Delete').dblclick();
  await button(other, 'Yes, delete').click();
  await entry.waitFor({ state: 'detached' });
  await page.goBack();
  await page.getByRole('heading', { name: 'There is no such question' }).waitFor();
});

test('a short answer, steps, a table and fields are shown, and copy as they read', async () => {
  const { page, client } = app;
  const asked = await client.ask({ query: `How many employees does ${company(8).name} have?` });
  const json = {
    ...asked,
    shortAnswer: '120',
    finalAnswer:
      '120 [1] It pays $5 * 2. [1]\n\n1. Mix. [1]\n2. Fire. [1]\n\n| A | B |\n| --- | --- |\n| x [1] | y [1] |',
    citations: [{ ...asked.citations[0], excerpt: 'It has 120 staff in Paris, Texas.', publishedAt: '2024-03' }],
    fields: {
      staff: { value: 120, citations: [1], confidence: 'low' },
      listed: { value: true, citations: [1] },
      towns: { value: ['Paris, Texas', 'Lyon'], citations: [1] },
      chief: { value: null, citations: [], reason: 'refused', candidate: { value: 'Ada', citations: [1] } },
    },
  };
  await page.route(`**/v1/sessions/${asked.id}`, (route) => route.fulfill({ json }));
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await app.open(`/#/sessions/${asked.id}`);

  expect(await answer().locator('p').allTextContents()).toEqual(['120', ' It pays $5 * 2.']);
  expect(await answer().locator('ol li').allTextContents()).toEqual(['Mix.', 'Fire.']);
  expect(await answer().getByRole('columnheader').allTextContents()).toEqual(['A', 'B']);
  const quotes = page.getByRole('list', { name: 'Quotes' });
  expect(await quotes.locator('mark').allTextContents()).toEqual(['120', 'Paris, Texas']);
  expect(await quotes.textContent()).toContain('published Mar 2024');
  expect(await page.locator('.facts').textContent()).toMatch(/Low confidence.*AdaOnly a candidate/);
  await expectAccessible(page);

  const pasted = () => page.evaluate(() => navigator.clipboard.readText());
  const values = [];
  for (const value of await page.locator('.value').all()) {
    await value.selectText();
    await page.keyboard.press('ControlOrMeta+C');
    values.push(await pasted());
  }
  expect(values).toEqual(['120', 'Yes', 'Paris, Texas; Lyon']);
  await button(page, 'Copy').click();
  await button(page, 'Copied').waitFor();
  expect(await pasted()).toMatch(/It pays \$5 \* 2\..*listed: Yes \[1\]/s);

  await page.setViewportSize({ width: 320, height: 640 });
  const { width, height } = await button(page, 'Quote 1').first().boundingBox();
  expect(Math.min(width, height)).toBeGreaterThanOrEqual(24);
});

test('“Open source” scrolls the page to the quote', async () => {
  const { page, client } = app;
  const { id, citations } = await client.ask({ query: `When was ${company(9).name} founded?` });
  await app.open(`/#/sessions/${id}`);
  const body = `<p style="height:5000px">Above</p><p>${citations[0].excerpt}</p>`;
  await page.context().route(citations[0].sourceUrl, (route) => route.fulfill({ contentType: 'text/html', body }));
  const link = page.getByRole('list', { name: 'Quotes' }).getByRole('link', { name: 'Open source' }).first();
  const [source] = await Promise.all([page.context().waitForEvent('page'), link.click()]);
  await source.waitForFunction(() => scrollY > 0);
  expect(await source.evaluate(() => scrollY)).toBeGreaterThan(4000);
});

test('search being down is told once, with what to do about it', async () => {
  const { page, testbed } = app;
  testbed.faults.search = 'down';
  await ask('Who makes tide gauges?');
  const notice = page.locator('.notice', { hasText: 'Waiting:' });
  expect(await notice.innerText()).toMatch(/^Waiting: Search cannot be reached\. Check [^:]+Technical details$/);
  await page.getByRole('link', { name: 'Status' }).click();
  const providers = page.locator('.card', { hasText: 'None of them answers.' });
  expect(await providers.innerText()).toMatch(/^Search providers\s+None of them answers\. Check/);
  await page.goBack();
  await button(page, 'Cancel').click();
  await reaches(page, 'Cancelled');
});
