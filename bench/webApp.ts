// Times the web app on a batch of 100,000 rows, in Chromium, against a real server and the testbed.
// The batch keeps running meanwhile, on the stand-in model at one second a call.
import { company, spawnTestbed } from '@footnote/testbed';
import type { Page } from 'playwright';
import { launchBrowser } from '../apps/web/test/launchBrowser.ts';
import { startServer } from '../test/support/footnote.ts';
import { describeTimes } from './support/measure.ts';

const ROWS = 100_000;
const RUNS = 7;
const SCROLLED_FRAMES = 300;
const PIXELS_A_FRAME = 120;

const report = (name: string, times: number[]) => console.log(`${name}: ${describeTimes(times)}`);

// What runs in the page is text, because the benchmarks are typed for Node and not for a browser.

/** The page's clock, which starts with the navigation, at the first frame in which the row has its cells. */
function whenRowShows(page: Page, index: number): Promise<number> {
  return page.evaluate(`(async () => {
    const row = 'tr[aria-rowindex="${index + 2}"][aria-busy="false"]';
    do await new Promise(requestAnimationFrame); while (!document.querySelector(row));
    return performance.now();
  })()`);
}

async function jumpTo(page: Page, index: number): Promise<number> {
  const start = await page.evaluate<number>(`{
    const rows = document.querySelector('.rows');
    rows.scrollTop = (rows.scrollHeight * ${index}) / ${ROWS + 1};
    performance.now();
  }`);
  return (await whenRowShows(page, index)) - start;
}

function scroll(page: Page): Promise<{ ms: number; blank: boolean }[]> {
  return page.evaluate(`(async () => {
    const rows = document.querySelector('.rows');
    const frames = [];
    let last = await new Promise(requestAnimationFrame);
    while (frames.length < ${SCROLLED_FRAMES}) {
      rows.scrollTop += ${PIXELS_A_FRAME};
      const now = await new Promise(requestAnimationFrame);
      frames.push({ ms: now - last, blank: rows.querySelector('[aria-busy="true"]') !== null });
      last = now;
    }
    return frames;
  })()`);
}

const browser = await launchBrowser();

async function open(address: string): Promise<number> {
  const page = await browser.newPage();
  await page.goto(address, { waitUntil: 'commit' });
  const ms = await whenRowShows(page, 0);
  await page.close();
  return ms;
}

const testbed = await spawnTestbed({ companies: 1_000, model: { callMs: 1_000 } });
const server = await startServer(testbed.env);
try {
  const rows = Array.from({ length: ROWS }, (_, index) => ({ company: company(index).name }));
  const template = 'When was {company} founded?';
  const batch = await server.client.batches.create({ rows, template, fields: 'founded:integer,town' });
  const address = `${server.url}/#/batches/${batch.id}`;

  const views = {
    'with an empty browser cache (target 1,000 ms)': '',
    'sorted by a field': '?sortField=founded&order=desc',
    'filtered by text': '?q=optics',
  };
  for (const [name, view] of Object.entries(views)) {
    const times: number[] = [];
    for (let run = 0; run < RUNS; run++) times.push(await open(address + view));
    report(`Opening, ${name}`, times);
  }

  const page = await browser.newPage();
  await page.goto(address);
  await whenRowShows(page, 0);
  const frames = await scroll(page);
  report(
    `A frame, scrolling ${PIXELS_A_FRAME} px in each`,
    frames.map(({ ms }) => ms),
  );
  console.log(`Frames with a row still loading: ${frames.filter(({ blank }) => blank).length} of ${frames.length}`);

  const jumps: number[] = [];
  for (let run = 1; run <= RUNS; run++) jumps.push(await jumpTo(page, Math.floor(((ROWS - 1) * run) / RUNS)));
  report('A jump to a distant row', jumps);
} finally {
  await browser.close();
  await server.stop();
  await testbed.close();
}
