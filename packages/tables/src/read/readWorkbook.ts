import type { Table } from '@footnote/contract';
import { Refusal } from '@footnote/contract';
import { foldName, listed, quoted } from '@footnote/contract/input';
import { openWorkbook, type Sheet, type Workbook } from '../xlsx/openWorkbook.ts';
import { readSheet } from '../xlsx/readSheet.ts';
import { findNamedHeader, TITLE_LINES } from './findHeader.ts';

export async function readWorkbook(bytes: Buffer, options: { sheet?: string; template?: string }): Promise<Table> {
  const workbook = await openWorkbook(bytes);
  const sheet = options.sheet
    ? namedSheet(workbook.sheets, options.sheet)
    : await findSheet(workbook, options.template);
  const table = await (await readSheet(workbook, sheet)).toTable(options.template);
  return { ...table, sheet: sheet.name, sheets: visibleNames(workbook.sheets) };
}

function namedSheet(sheets: Sheet[], wanted: string): Sheet {
  const sheet =
    sheets.find(({ name }) => name === wanted) ??
    sheets.find(({ name }) => foldName(name) === foldName(wanted)) ??
    sheets[Number(wanted) - 1];
  if (sheet) return sheet;
  const message = `The workbook has no sheet ${quoted(wanted)}. Give --sheet one of: ${namesOf(sheets)}.`;
  throw new Refusal('invalid', message, { code: 'sheet_unknown', choices: visibleNames(sheets) });
}

/** The one visible sheet with the columns that the questions need, or else the one with anything in it. */
async function findSheet(workbook: Workbook, template?: string): Promise<Sheet> {
  const filled: Sheet[] = [];
  const fitting: Sheet[] = [];
  for (const sheet of workbook.sheets.filter(({ hidden }) => !hidden)) {
    const { lines } = await readSheet(workbook, sheet, TITLE_LINES + 1);
    if (lines.length > 0) filled.push(sheet);
    if (findNamedHeader(lines, template) !== -1) fitting.push(sheet);
  }
  const candidates = fitting.length > 0 ? fitting : filled;
  const [sheet] = candidates;
  if (!sheet) throw new Refusal('invalid', 'There are no rows to research: the workbook is empty.');
  if (candidates.length === 1) return sheet;
  const cause = `The workbook has several sheets that could be meant: ${namesOf(candidates)}.`;
  throw new Refusal('invalid', `${cause} Choose one with --sheet, by name or number.`, {
    code: 'sheet_needed',
    choices: visibleNames(filled),
  });
}

function visibleNames(sheets: Sheet[]): string[] {
  return sheets.filter(({ hidden }) => !hidden).map(({ name }) => name);
}

function namesOf(sheets: Sheet[]): string {
  return listed(sheets.map(({ name }) => name));
}
