import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify/sync';
import { inChunks } from './inChunks.ts';
import { type OutputCell, partsOf, plainText, readsAsFormula, readsAsPhoneNumber, type Sheet } from './outputCell.ts';

/** Without it, Excel reads the file in the system's old encoding. */
const BYTE_ORDER_MARK = '\ufeff';

export function writeCsv({ columns, lines }: Sheet, out: Writable): Promise<void> {
  const csvLine = (cells: OutputCell[]) =>
    stringify([cells.map((cell, at) => csvText(cell, columns[at]?.isInput))], {
      record_delimiter: '\r\n',
      quoted_match: /[\r\n;\t]/,
    });
  async function* text() {
    yield BYTE_ORDER_MARK + csvLine(columns.map(({ header }) => header));
    for await (const cells of lines) yield csvLine(cells);
  }
  return pipeline(inChunks(text()), out);
}

function csvText(cell: OutputCell, isInput = false): string {
  const { content } = partsOf(cell);
  // pandas takes a NUL for the end of the cell.
  const text = plainText(content).replaceAll('\0', '');
  // A phone number computes nothing, so the user's own go back as they came: a program may match rows by them.
  return readsAsFormula(text) || (!isInput && readsAsPhoneNumber(text)) ? `'${text}` : text;
}
