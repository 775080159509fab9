// The longest stall of the event loop while large made-up documents are fetched and parsed. `npm run bench -- stall`
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeDocx, makePdf } from '../packages/scrape/test/support/files.ts';
import { openReader } from '../packages/scrape/test/support/reader.ts';
import { send, startSite } from '../packages/scrape/test/support/site.ts';

const targetMs = 100;
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const sentence = (n: number) =>
  `In week ${n} the mill ground ${n % 97} tons of rye, and sent the flour down the river.`;

const documents: [name: string, type: string, body: Buffer][] = [
  ['first page of a process, which loads undici', 'text/html', Buffer.from(`<p>${sentence(0)}</p>`)],
  [
    'long page',
    'text/html',
    Buffer.from(times(42_000, (n) => `<div><p>${sentence(n)} <a href="/${n}">Ledger</a></p></div>`).join('')),
  ],
  [
    'long table',
    'text/html',
    Buffer.from(
      `<table>${times(100_000, (n) => `<tr><td>${n}</td><td>Rye</td><td>${n % 97} tons</td></tr>`).join('')}`,
    ),
  ],
  ['300-page PDF', 'application/pdf', makePdf(times(300, (page) => times(48, (line) => sentence(page * 48 + line))))],
  [
    '300-page Word file',
    'application/octet-stream',
    makeDocx(times(14_400, (n) => `<w:p><w:r><w:t>${sentence(n)}</w:t></w:r></w:p>`).join('')),
  ],
];

const site = await startSite(
  Object.fromEntries(documents.map(([, type, body], index) => [`/${index}`, send(type, body)])),
);
const reader = openReader();
for (const [index, [name, , body]] of documents.entries()) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  await sleep(10);
  const startedAt = performance.now();
  const { text } = await reader.read(`${site.url}/${index}`);
  const seconds = (performance.now() - startedAt) / 1000;
  await sleep(10);
  delays.disable();
  const stallMs = delays.max / 1e6;
  const sizes = `${(body.length / 1e6).toFixed(1)} MB, ${text.length} characters of text`;
  console.log(
    `${name} (${sizes}): ${seconds.toFixed(2)} s, longest stall ${stallMs.toFixed(0)} ms${stallMs > targetMs ? ', MISSED' : ''}`,
  );
}
await Promise.all([reader.close(), site.close()]);
