import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { scratchFolder } from '../../../test/support/processes.ts';
import { button, expectAccessible, test, useApp } from './app.ts';

const key = 'a-made-up-key-for-these-tests';
const folder = scratchFolder();
await writeFile(join(folder, 'kiln notes.txt'), 'The Vexmoor kiln was first fired in 1931, and has not cooled since.');

// A server with a key, no model, and a folder in place of the web.
const app = useApp({ env: { FOOTNOTE_API_KEYS: key, FOOTNOTE_MODEL: 'none' }, args: ['--docs', folder] });

async function signIn(typed) {
  await app.page.getByLabel('API key').fill(typed);
  await app.page.keyboard.press('Enter');
}

const keptFiles = () =>
  app.page.evaluate(async () => {
    const settled = (request) =>
      new Promise((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await settled(indexedDB.open('footnote'));
    return settled(database.transaction('files').objectStore('files').count());
  });

test('a visitor signs in, lands where they were going, and signs out', async () => {
  const { page, url } = app;
  await app.open('/#/status');
  expect(page.url()).toBe(`${url}/sign-in#/status`);
  await signIn('another key');
  expect(await page.getByRole('alert').textContent()).toMatch(/key/);
  await expectAccessible(page);

  await signIn(key);
  await page.getByRole('heading', { name: 'Pools' }).waitFor();
  expect(await page.evaluate(() => JSON.stringify([document.cookie, localStorage, sessionStorage]))).toBe('["",{},{}]');

  await page.getByRole('link', { name: 'Batch', exact: true }).click();
  await page
    .locator('input[type=file]')
    .setInputFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from('Why?') });
  await button(page, 'Start 1 row').waitFor();
  expect(await keptFiles()).toBe(1);

  await button(page, 'Sign out').click();
  await page.waitForURL(/sign-in$/);
  expect(await keptFiles()).toBe(0);
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
  await app.open('/');
  expect(page.url()).toBe(`${url}/sign-in`);
});

test('signing in leads on to a deep link, and a link from another site does not ask again', async () => {
  const { page, url } = app;
  await app.open('/admin/queues/queue/llm?status=failed');
  const asked = page.waitForRequest(`${url}/admin/queues/queue/llm?status=failed`);
  await signIn(key);
  await asked;
  // One process has no Bull Board, and Status shows its pools.
  await page.getByRole('heading', { name: 'Pools' }).waitFor();

  await page.goto(`data:text/html,<a href="${url}/%23/history?q=kiln">Look</a>`);
  await page.getByRole('link').click();
  expect(await page.getByRole('searchbox').inputValue()).toBe('kiln');

  await app.open('/sign-in?next=https://elsewhere.invalid/');
  await page.waitForURL(`${url}/`);

  await app.open('/docs');
  await page.locator('.opblock').first().waitFor();
  await page.context().clearCookies();
  await page.getByLabel('API key').waitFor();
  await signIn(key);
  await page.waitForURL(`${url}/docs`);
});

test('a page whose sign-in has lapsed goes to sign in again', async () => {
  const { page, url } = app;
  await app.open('/');
  await signIn(key);
  await button(page, 'Sign out').waitFor();
  await page.context().clearCookies();
  await page.getByRole('link', { name: 'History', exact: true }).click();
  await page.getByLabel('API key').waitFor();
  expect(page.url()).toBe(`${url}/sign-in#/history`);
});

test('without a model the answer is labelled as quotes, and a file is named but not linked', async () => {
  const { page } = app;
  await app.open('/');
  await signIn(key);
  await page.getByRole('textbox', { name: 'Question' }).fill('When was the Vexmoor kiln first fired?');
  await page.keyboard.press('Enter');

  const quotes = page.getByRole('list', { name: 'Quotes' });
  expect(await quotes.textContent()).toContain('first fired in 1931');
  expect(await quotes.textContent()).toContain('kiln notes.txt');
  expect(await page.locator('a[href^="file:"]').count()).toBe(0);
  expect(await page.locator('.session .notice').textContent()).toMatch(/answers are quotes.*ollama pull/);
});
