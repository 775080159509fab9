// Reads 300-page PDFs with this build and with an older one, turn by turn, each time in a new process.
// `npm run bench -- pdf --against CHECKOUT [--runs 3] [FILE.pdf ...]`. The checkout must be installed and built.
// Each FILE is repeated to 300 pages, and read after two made-up documents.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { init } from '@embedpdf/pdfium';
import { makePdf } from '../packages/scrape/test/support/files.ts';
import { percentile } from './support/measure.ts';

interface Reading {
  cpu: number;
  wall: number;
  characters: number;
}

const PAGES = 300;
const { values, positionals } = parseArgs({
  options: { against: { type: 'string' }, runs: { type: 'string', default: '3' } },
  allowPositionals: true,
});
const ours = fileURLToPath(new URL('../dist/parseThread.js', import.meta.url));
const theirs = resolve(values.against ?? '', 'dist/parseThread.js');
if (!values.against || !existsSync(theirs)) {
  console.error('Give --against the folder of an older checkout, after `npm install` and `npm run build` there.');
  process.exit(2);
}

const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, at) => make(at));
const sentence = (n: number) =>
  `In week ${n} the mill ground ${n % 97} tons of rye, and sent the flour down the river.`;
const prose = (page: number, lines: number) => times(lines, (line) => sentence(page * lines + line));
const table = (page: number) =>
  times(20, (row) => [`Store ${row + 1}`, ...times(4, (column) => String((page + 7) * (row + 3) * (column + 11)))])
    .toSpliced(0, 0, ['Place', 'Rye', 'Oats', 'Wheat', 'Barley'])
    .flatMap((cells, row) => cells.map((text, column) => ({ text, x: 50 + 100 * column, y: 380 - 14 * row })));

async function repeated(path: string): Promise<Uint8Array> {
  const api = await init({
    wasmBinary: new Uint8Array(readFileSync(new URL(import.meta.resolve('@embedpdf/pdfium/pdfium.wasm')))).buffer,
  });
  api.PDFiumExt_Init();
  const heap = () => (api.pdfium as unknown as { HEAPU8: Uint8Array }).HEAPU8;
  const bytes = readFileSync(path);
  const input = api.pdfium.wasmExports.malloc(bytes.length);
  heap().set(bytes, input);
  const [source, copy] = [api.FPDF_LoadMemDocument(input, bytes.length, ''), api.FPDF_CreateNewDocument()];
  const numbers = times(PAGES, (at) => 1 + (at % api.FPDF_GetPageCount(source)));
  if (!source || !api.FPDF_ImportPages(copy, source, numbers.join(), 0)) throw new Error(`Could not copy ${path}`);
  const writer = api.PDFiumExt_OpenFileWriter();
  api.PDFiumExt_SaveAsCopy(copy, writer);
  const size = api.PDFiumExt_GetFileWriterSize(writer);
  const output = api.pdfium.wasmExports.malloc(size);
  api.PDFiumExt_GetFileWriterData(writer, output, size);
  return heap().slice(output, output + size);
}

/** Loading the parser counts, and so does the work of every thread. */
const READ = `
  const [, threadFile, path] = process.argv;
  const bytes = new Uint8Array(fs.readFileSync(path));
  const [cpuBefore, startedAt] = [process.cpuUsage(), performance.now()];
  const thread = new worker_threads.Worker(threadFile, { execArgv: [] });
  thread.postMessage({ bytes, type: 'pdf' });
  thread.on('message', ({ document, message }) => {
    if (!document) throw new Error(message);
    const { user, system } = process.cpuUsage(cpuBefore);
    const wall = (performance.now() - startedAt) / 1e3;
    console.log(JSON.stringify({ cpu: (user + system) / 1e6, wall, characters: document.text.length }));
    thread.terminate();
  });`;

function read(threadFile: string, path: string): Reading {
  return JSON.parse(execFileSync(process.execPath, ['-e', READ, threadFile, path], { encoding: 'utf8' }));
}

const documents = new Map<string, Uint8Array>([
  ['prose', makePdf(times(PAGES, (page) => prose(page, 48)))],
  ['prose and tables', makePdf(times(PAGES, (page) => [...prose(page, 24), ...table(page)]))],
]);
for (const path of positionals) documents.set(basename(path), await repeated(path));

const folder = mkdtempSync(join(tmpdir(), 'footnote-pdf-'));
try {
  for (const [name, bytes] of documents) {
    const path = join(folder, 'document.pdf');
    writeFileSync(path, bytes);
    const runs = times(Number(values.runs), () => ({ older: read(theirs, path), now: read(ours, path) }));
    const median = (build: 'older' | 'now', key: keyof Reading) =>
      percentile(
        runs.map((run) => run[build][key]),
        0.5,
      );
    const compared = (key: 'cpu' | 'wall') => {
      const [now, older] = [median('now', key), median('older', key)];
      return `${now.toFixed(2)} s against ${older.toFixed(2)} s (${(older / now).toFixed(2)} times as fast)`;
    };
    const characters = `${median('now', 'characters')} characters against ${median('older', 'characters')}`;
    console.log(`${name}: CPU ${compared('cpu')}; clock ${compared('wall')}; ${characters}`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
