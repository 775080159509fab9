import { Readable, type Writable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import { SheetWriter } from '../xlsx/sheetWriter.ts';
import { Styles } from '../xlsx/styles.ts';
import { sheetPaths, type WrittenSheet, workbookParts } from '../xlsx/workbookParts.ts';
import { inChunks } from './inChunks.ts';
import type { Sheet } from './outputCell.ts';

type Part = [path: string, content: AsyncIterable<string> | Iterable<string>];

/** What Excel holds below a header. */
const MAX_SHEET_LINES = 1_048_575;

export async function writeWorkbook(workbook: Sheet[], out: Writable): Promise<void> {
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

async function* parts(workbook: Sheet[]): AsyncGenerator<Part> {
  const styles = new Styles();
  const written: WrittenSheet[] = [];
  /** Lines that do not fit in a sheet go on in another. */
  async function* sheets({ name, columns, lines }: Sheet): AsyncGenerator<Part> {
    try {
      let next = await lines.next();
      async function* sheetful(): Sheet['lines'] {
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

  for (const sheet of workbook) yield* sheets(sheet);
  yield* workbookParts(written, styles);
}
