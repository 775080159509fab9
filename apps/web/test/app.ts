import { readFile } from 'node:fs/promises';
import { AxeBuilder } from '@axe-core/playwright';
import { startTestbed } from '@footnote/testbed';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test as jestTest } from '@jest/globals';
import { startServer } from '../../../test/support/footnote.ts';
import { chromiumPath, launchBrowser } from './launchBrowser.ts';

export const test = chromiumPath ? jestTest : jestTest.skip;

/**
 * A real server and testbed for the file, and a new page for each test. A test fails if its page throws, breaks the
 * content security policy or asks anything of another origin.
 */
export function useApp({ corpus = undefined, env = {}, args = [] } = {}) {
  const app = { open: (path) => app.page.goto(app.url + path) };
  let faults = [];

  beforeAll(async () => {
    app.testbed = await startTestbed({ corpus });
    const [browser, { url, client }] = await Promise.all([
      launchBrowser(),
      startServer({ ...app.testbed.env, ...env }, ['serve', ...args]),
    ]);
    Object.assign(app, { browser, url, client });
  });

  beforeEach(async () => {
    faults = [];
    const context = await app.browser.newContext({ viewport: { width: 1280, height: 800 }, reducedMotion: 'reduce' });
    await context.exposeFunction('reportViolation', (directive) => faults.push(`Blocked by ${directive}`));
    await context.addInitScript(() =>
      addEventListener('securitypolicyviolation', (event) => reportViolation(event.violatedDirective)),
    );
    app.page = await context.newPage();
    app.page.on('pageerror', (error) => faults.push(error.message));
    app.page.on(
      'request',
      (request) => request.url().startsWith(app.url) || request.url().startsWith('data:') || faults.push(request.url()),
    );
  });

  afterEach(async () => {
    await app.page.context().close();
    for (const controls of [app.testbed.faults, app.testbed.latencyMs]) {
      for (const name of Object.keys(controls)) delete controls[name];
    }
    delete app.testbed.model.reply;
    delete app.testbed.model.check;
    expect(faults).toEqual([]);
  });

  afterAll(async () => {
    await app.browser?.close();
    await app.testbed.close();
  });

  return app;
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: typeof name === 'string' });

/** Waits until the session or batch on the page is in that state. */
export const reaches = (page, state) => page.locator('.page-head .badge', { hasText: state }).waitFor();

/** Takes one of the files in the Download menu. */
export async function download(page, name) {
  const link = page.getByRole('link', { name });
  if (!(await link.isVisible())) await button(page, 'Download').click();
  const [file] = await Promise.all([page.waitForEvent('download'), link.click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), 'utf8') };
}

/** Checks the page as it stands with axe, in light and in dark, and that a phone's screen can hold it. */
export async function expectAccessible(page, skipped = []) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    for (const selector of skipped) axe.exclude(selector);
    // Only colours differ between the two.
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
  }
  const size = page.viewportSize();
  await page.setViewportSize({ width: 320, height: 640 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await page.setViewportSize(size);
}
