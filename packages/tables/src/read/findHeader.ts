import {
  cellText,
  endsAsQuestion,
  foldName,
  isQuestionHeader,
  placeholdersOf,
  readsAsQuestion,
  webAddressOf,
} from '@footnote/contract/input';
import { type GridLine, isFilled } from './grid.ts';

/** How many lines are looked at to tell a file's layout. */
export const TOP_LINES = 50;
/** How many lines may stand above the header. */
export const TITLE_LINES = 10;

/** The index of the header among lines that are not empty, or -1 for a list of questions without one. */
export function findHeader(lines: GridLine[], template?: string): number {
  const top = lines.slice(0, TOP_LINES);
  const named = findNamedHeader(top, template);
  if (named !== -1) return named;
  const widths = top.map((line) => textsOf(line).length);
  const usualWidth = widths.toSorted((a, b) => a - b)[Math.floor(widths.length / 2)] ?? 0;
  if (usualWidth > 1) return top.findIndex((line, at) => !isTitle(line, top[at + 1], usualWidth));
  return isOneColumn(lines) ? findListHeader(top) : 0;
}

/** The line that names the columns which the questions need, or -1. Of "Questions" and "id, question", the wider. */
export function findNamedHeader(lines: GridLine[], template?: string): number {
  const wanted = placeholdersOf(template ?? '').map(foldName);
  let best = { at: -1, width: 0 };
  for (const [at, line] of lines.slice(0, TITLE_LINES + 1).entries()) {
    const texts = textsOf(line).map(foldName);
    const names = wanted.length > 0 ? wanted.every((name) => texts.includes(name)) : texts.some(isQuestionHeader);
    if (names && texts.length > best.width) best = { at, width: texts.length };
    // No header follows a question.
    if (texts.length === 1 && texts.some(endsAsQuestion)) break;
  }
  return best.at;
}

function isTitle(line: GridLine, next: GridLine | undefined, usualWidth: number): boolean {
  const width = textsOf(line).length;
  // pandas and R leave the header of their index column blank.
  const lacksOnlyFirst = !isFilled(line.cells[0]) && isFilled(next?.cells[0]) && width === usualWidth - 1;
  if (lacksOnlyFirst) return false;
  return width <= usualWidth / 2 || (width < usualWidth && hasGap(line, next));
}

function findListHeader([first, second]: GridLine[]): number {
  const [firstText = '', secondText = ''] = [first, second].map((line) => line && textsOf(line)[0]);
  // A list of sites often has no header, and its first site must not be lost as one.
  if (webAddressOf(firstText) && webAddressOf(secondText || firstText)) return -1;
  if (!first || !readsAsQuestion(firstText)) return 0;
  const isTitled = !endsAsQuestion(firstText) && hasGap(first, second) && !readsAsQuestion(secondText);
  return isTitled ? 1 : -1;
}

function isOneColumn(lines: GridLine[]): boolean {
  const position = lines[0]?.cells.findIndex(isFilled);
  return lines.every(({ cells }) => cells.every((cell, at) => at === position || !isFilled(cell)));
}

function hasGap(line: GridLine, next: GridLine | undefined): boolean {
  return next !== undefined && next.number > line.number + 1;
}

function textsOf(line: GridLine): string[] {
  return line.cells.filter(isFilled).map(cellText);
}
