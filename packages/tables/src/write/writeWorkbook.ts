import { Readable, type Writable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import type { Change, SessionBrief } from '@footnote/contract';
import { ZipFile } from 'yazl';
import { SheetWriter } from '../xlsx/sheetWriter.ts';
import { Styles } from '../xlsx/styles.ts';
import { sheetPaths, type WrittenSheet, workbookParts } from '../xlsx/workbookParts.ts';
import { changesSheet } from './changes.ts';
import { Evidence, evidenceColumns } from './evidence.ts';
import { inChunks } from './inChunks.ts';
import type { OutputCell, OutputColumn } from './outputCell.ts';
import type { ResultLayout } from './resultLayout.ts';

type Rows = () => AsyncIterable<SessionBrief>;

export interface WorkbookContent {
  layout: ResultLayout;
  rows: Rows;
  hasEvidence: boolean;
  changes?: AsyncIterable<Change>;
}

type Lines = AsyncGenerator<OutputCell[]>;
type Part = [path: string, content: AsyncIterable<string> | Iterable<string>];

/** What Excel holds below a header. */
const MAX_SHEET_LINES = 1_048_575;

export async function writeWorkbook(workbook: WorkbookContent, out: Writable): Promise<void> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  let content: Readable | undefined;
  const fill = async () => {
    // One part at a time: what a part holds depends on those before it.
    for await (const [path, text] of parts(workbook)) {
      if (output.destroyed) return;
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

async function* parts({ layout, rows, hasEvidence, changes }: WorkbookContent): AsyncGenerator<Part> {
  const styles = new Styles();
  const written: WrittenSheet[] = [];
  /** Lines that do not fit in a sheet go on in another. */
  async function* sheets(name: string, columns: OutputColumn[], lines: Lines): AsyncGenerator<Part> {
    try {
      let next = await lines.next();
      async function* sheetful(): Lines {
        for (let taken = 0; taken < MAX_SHEET_LINES && !next.done; taken++, next = await lines.next()) yield next.value;
      }
      for (let number = 1; number === 1 || !next.done; number++) {
        const sheet = new SheetWriter(columns, styles);
        const paths = sheetPaths(written.length + 1);
        yield [paths.cells, sheet.xml(sheetful())];
        written.push({ name: number === 1 ? name : `${name} ${number}`, filterRange: sheet.filterRange });
        if (sheet.hasLinks) yield [paths.links, sheet.linksXml()];
      }
    } finally {
      await lines.return(undefined);
    }
  }

  const evidence = new Evidence(layout);
  yield* sheets('Results', layout.columns, resultLines(layout, rows, evidence));
  if (hasEvidence) yield* sheets('Evidence', evidenceColumns, evidence.lines(rows));
  if (changes) {
    const { columns, lines } = changesSheet(layout, changes, hasEvidence);
    yield* sheets('Changes', columns, lines);
  }
  yield* workbookParts(written, styles);
}

async function* resultLines(layout: ResultLayout, rows: Rows, evidence: Evidence): Lines {
  for await (const session of rows()) {
    evidence.noteWritten(session);
    yield layout.cellsOf(session);
  }
}
