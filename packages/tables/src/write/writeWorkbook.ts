import { Readable, type Writable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import type { SessionBrief } from '@footnote/contract';
import { ZipFile } from 'yazl';
import { SheetWriter } from '../xlsx/sheetWriter.ts';
import { Styles } from '../xlsx/styles.ts';
import { sheetPaths, type WrittenSheet, workbookParts } from '../xlsx/workbookParts.ts';
import { Evidence, evidenceColumns } from './evidence.ts';
import { inChunks } from './inChunks.ts';
import type { OutputCell, OutputColumn } from './outputCell.ts';
import type { ResultLayout } from './resultLayout.ts';

type Rows = () => AsyncIterable<SessionBrief>;

export interface WorkbookContent {
  layout: ResultLayout;
  rows: Rows;
  hasEvidence: boolean;
}

type Part = [path: string, content: AsyncIterable<string> | Iterable<string>];

/** What Excel holds below a header. */
const MAX_SHEET_LINES = 1_048_575;

export async function writeWorkbook(workbook: WorkbookContent, out: Writable): Promise<void> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  let content: Readable | undefined;
  const fill = async () => {
    // One part at a time: what a part holds depends on those before it.
    for (const [path, text] of parts(workbook)) {
      content = Readable.from(inChunks(text), { objectMode: false });
      zip.addReadStream(content, path, { compressionLevel: 3 });
      await finished(content);
    }
    zip.end();
  };
  // yazl passes no failure along, in either direction.
  fill().catch((error) => output.destroy(error));
  zip.on('error', (error) => output.destroy(error));
  await pipeline(output, out).finally(() => content?.destroy());
}

function* parts({ layout, rows, hasEvidence }: WorkbookContent): Generator<Part> {
  const styles = new Styles();
  const written: WrittenSheet[] = [];
  function* sheetParts(name: string, columns: OutputColumn[], lines: AsyncIterable<OutputCell[]>): Generator<Part> {
    const sheet = new SheetWriter(columns, styles);
    const paths = sheetPaths(written.length + 1);
    yield [paths.cells, sheet.xml(lines)];
    written.push({ name, filterRange: sheet.filterRange });
    if (sheet.hasLinks) yield [paths.links, sheet.linksXml()];
  }

  const evidence = new Evidence(layout);
  yield* sheetParts('Results', layout.columns, resultLines(layout, rows, evidence));
  const lines = evidence.lines(rows);
  const sheets = hasEvidence ? Math.max(1, Math.ceil(evidence.maxLines / MAX_SHEET_LINES)) : 0;
  for (let number = 1; number <= sheets; number++) {
    const name = number === 1 ? 'Evidence' : `Evidence ${number}`;
    yield* sheetParts(name, evidenceColumns, number === sheets ? lines : sheetful(lines));
  }
  yield* workbookParts(written, styles);
}

async function* resultLines(layout: ResultLayout, rows: Rows, evidence: Evidence): AsyncGenerator<OutputCell[]> {
  for await (const session of rows()) {
    evidence.noteWritten(session);
    yield layout.cellsOf(session);
  }
}

/** Takes what fits in a sheet, and leaves the rest for the next. */
async function* sheetful(lines: AsyncGenerator<OutputCell[]>): AsyncGenerator<OutputCell[]> {
  let taken = 0;
  try {
    for (; taken < MAX_SHEET_LINES; taken++) {
      const line = await lines.next();
      if (line.done) return;
      yield line.value;
    }
  } finally {
    if (taken < MAX_SHEET_LINES) await lines.return(undefined);
  }
}
