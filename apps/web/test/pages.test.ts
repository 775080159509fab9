import { company } from '@footnote/testbed';
import { expect } from '@jest/globals';
import { button, expectAccessible, test, useApp } from './app.ts';

const app = useApp();

test('history is empty at first, then lists, pages and searches the work', async () => {
  const { page, client } = app;
  await app.open('/#/history');
  await page.getByText('No questions yet').waitFor();

  const queries = Array.from({ length: 51 }, (_, index) => `Who makes tide gauge no. ${index}?`);
  await client.batches.cancel((await client.batches.create({ name: 'Spring list', queries })).id);
  const { query } = await client.ask({ query: `When was ${company(0).name} founded?` });
  await page.reload();
  await page.getByRole('link', { name: query }).waitFor();
  expect(await page.locator('.entry').count()).toBe(1);
  await expectAccessible(page);

  await page.keyboard.press('/');
  await page.keyboard.type('TIDE gau');
  await button(page, 'Show more').click();
  await page.locator('.entry').nth(50).waitFor();
  expect((await page.locator('.entry a').allTextContents()).sort()).toEqual(queries.sort());

  // The search, its pages and the place outlast a visit to a row, and a reload.
  const last = page.locator('.entry').nth(50);
  await last.getByRole('link').click();
  await page.getByRole('link', { name: /^Row \d+ of Spring list$/ }).waitFor();
  for (const step of [() => page.goBack(), () => page.reload()]) {
    await step();
    await last.waitFor();
    await page.waitForFunction((entry) => entry.getBoundingClientRect().top < innerHeight, await last.elementHandle());
    expect(await page.getByRole('searchbox').inputValue()).toBe('TIDE gau');
  }

  await page.getByRole('link', { name: 'Batches' }).click();
  await page.getByText('No matches').waitFor();
  await page.getByRole('searchbox').fill('spring');
  await page.getByRole('link', { name: 'Spring list' }).waitFor();

  const rows = [{ maker: 'Müller & Söhne', town: 'Zürich' }];
  await client.batches.cancel(
    (await client.batches.create({ name: 'Makers', template: 'Who owns {maker}?', rows })).id,
  );
  await app.open('/#/history?q=zurich+muller');
  const found = page.locator('.entry', { hasText: 'Müller' });
  expect(await found.textContent()).toMatch(/Müller & Söhne · Zürich.*Row 1 of Makers/);
});

test('the status page shows the model, providers, pools, checks and what work waits for', async () => {
  const { page, client, testbed } = app;
  await app.open('/#/status');
  const { model, providers } = await client.status();
  await page.getByText(model, { exact: true }).waitFor();
  expect(await page.getByRole('term').allTextContents()).toEqual(expect.arrayContaining(providers.map((p) => p.name)));
  expect(await page.getByRole('rowheader').allTextContents()).toEqual(['search', 'scrape', 'llm']);
  await button(page, 'Run checks').click();
  await page.locator('.checks').getByText('OK').first().waitFor();
  await page.reload();
  await page.locator('.checks').getByText('OK').first().waitFor();

  testbed.faults.model = 'down';
  const session = await client.sessions.create({ query: `Where does ${company(1).name} have its headquarters?` });
  await page.getByText(/questions? (is|are) waiting/).waitFor();
  await expectAccessible(page);
  await client.sessions.cancel(session.id);

  testbed.faults.model = 401;
  const batch = await client.batches.create({ queries: ['Is this paused?'] });
  await page.getByText('The batch “Is this paused?” is paused.').waitFor();
  expect(await page.getByText('No work is held up').count()).toBe(0);
  await client.batches.delete(batch.id);
});

test('a server that does not answer is an error, not an empty history', async () => {
  const { page } = app;
  await page.route('**/v1/**', (route) => route.abort());
  await app.open('/#/history');
  await page.getByText('This will load when Footnote is back').waitFor();
  expect(await page.getByText('Footnote did not answer').count()).toBe(1);
  expect(await page.getByText('No questions yet').count()).toBe(0);

  await page.unrouteAll();
  await page.getByRole('alert').first().waitFor({ state: 'detached' });
  await page.locator('.entry').first().waitFor();
});

test('with the database down, Status says so once, in plain words, and still offers the checks', async () => {
  const { page } = app;
  const json = { status: 503, code: 'store_unavailable', detail: 'MongoDB cannot be used: ECONNREFUSED' };
  await page.route('**/v1/status', (route) => route.fulfill({ status: 503, json }));
  await app.open('/#/status');
  expect(await page.getByRole('alert').textContent()).toMatch(/^Footnote cannot use its database\. Check/);
  await button(page, 'Run checks').waitFor();
});

test('the theme follows the system until it is switched, and the choice is kept', async () => {
  const { page } = app;
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await page.emulateMedia({ colorScheme: 'dark' });
  await app.open('/');
  const dark = await background();
  await page.emulateMedia({ colorScheme: 'light' });
  expect(await background()).not.toBe(dark);

  await button(page, 'Switch theme').click();
  await page.reload();
  expect(await background()).toBe(dark);
});

test('the reference lists every operation, and a question and an upload can be tried in it', async () => {
  const { page, client } = app;
  const { paths } = await (await fetch(`${app.url}/openapi.json`)).json();
  await app.open('/docs');
  await page.locator('.opblock').first().waitFor();
  expect(await page.locator('.opblock').count()).toBe(Object.values(paths).flatMap(Object.keys).length);
  expect(paths['/v1/status'].get.responses[200].content['application/json'].schema.$ref).toMatch(/ServiceStatus$/);

  async function execute(operation, path) {
    const [reply] = await Promise.all([page.waitForResponse(app.url + path), button(operation, 'Execute').click()]);
    return reply.json();
  }
  const create = page.locator('#operations-Sessions-createSession');
  await create.locator('.opblock-summary-control').click();
  const { id } = await execute(create, '/v1/sessions');
  expect((await client.sessions.get(id)).query).toBe('How deep is Lake Baikal?');
  await create.locator('.curl-command').waitFor();

  const preview = page.locator('#operations-Batches-previewBatch');
  await preview.locator('.opblock-summary-control').click();
  await preview.getByLabel('Request content type').selectOption('multipart/form-data');
  const file = { name: 'firms.csv', mimeType: 'text/csv', buffer: Buffer.from('company\nAcme\n') };
  await preview.locator('input[type="file"]').setInputFiles(file);
  expect((await execute(preview, '/v1/batches/preview')).questions[0].query).toBe('Who founded Acme?');
});
