// The memory that a server takes when every row of a batch reads a very long page. Linux only.
// npm run bench -- longPages [ROWS] [MEGABYTES]
import { generateCorpus, startTestbed } from '@footnote/testbed';
import { startServer } from '../test/support/footnote.ts';
import { cpuSeconds, peakMegabytes, runBatch } from './support/measure.ts';
import { companyQuestions } from './support/work.ts';

const [rows = 16, megabytes = 4] = process.argv.slice(2).map(Number);
const corpus = generateCorpus(rows);
const sentence = (at: number) =>
  `Order ${at} left the yard on day ${at % 365} with ${at % 97} crates.${at % 5 ? ' ' : '\n\n'}`;
const filler = Array.from({ length: (megabytes * 2 ** 20) / 52 }, (_, at) => sentence(at)).join('');

const testbed = await startTestbed({ corpus, onSearch: (_, hits) => hits.slice(0, 1) });
for (const { id, text } of corpus.pages) {
  testbed.routes[`/pages/${id}`] = ({ response }) =>
    response.writeHead(200, { 'content-type': 'text/plain' }).end(`${text}\n\n${filler}`);
}
const { client, child } = await startServer(testbed.env);
const { outcomes } = await runBatch(client, companyQuestions(rows));
console.log(
  `${rows} pages of ${megabytes} MB: ${outcomes.answered} answered, ${peakMegabytes(child.pid)} MB at the peak, ${cpuSeconds(child.pid)} s of CPU`,
);
process.exit(0);
