import type { Table } from '@footnote/research/table';
import { findDialect, ONE_COLUMN } from './findDialect.ts';
import { findNamedHeader } from './findHeader.ts';
import { Grid } from './grid.ts';
import { parseDelimited } from './readDelimited.ts';
import { takeTurns } from './takeTurns.ts';
import { textLines } from './textLines.ts';

/** Reads a question a line, or the tab-separated table that Excel saves as "Text" or "Unicode Text". */
export async function readPlainText(content: string, template?: string): Promise<Table> {
  // A tab that only indents or pads a line separates nothing.
  const dialect = /\S\t+\S/.test(content) ? findDialect(content, ['\t'], template) : ONE_COLUMN;
  if (dialect !== ONE_COLUMN) return (await parseDelimited(content, dialect)).toTable(template);

  const grid = new Grid('Line');
  await takeTurns(textLines(content), ({ number, text }) => grid.add({ number, cells: [text] }));
  return grid.tableBelow(findNamedHeader(grid.lines, template));
}
