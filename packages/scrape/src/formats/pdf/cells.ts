import { type Box, boxAround, median, middleOf, overlapOf, type Run, rightOf } from './page.ts';

export interface Cell extends Box {
  text: string;
  runs: Run[];
  /** It marks its line as a row of its own, as a figure does. Other lines may be headers or wrapped text. */
  isValue: boolean;
}

export type Line = Cell[];

/** What `flat` does, several times as fast. */
export const joinedLines = (lines: Line[]): Cell[] => {
  const cells: Cell[] = [];
  for (const line of lines) for (const cell of line) cells.push(cell);
  return cells;
};
export const levelOf = (line: Line) => median(line.map(middleOf));
export const heightOf = (line: Line) => median(line.map(({ height }) => height));
export const valuesOf = (line: Line) => line.slice(1).filter(({ isValue }) => isValue);
export const startsSmall = (text = '') => /^[\p{Ll}(]/u.test(text);

/** Accounts set a currency sign or a closing bracket apart from its figure, and a range may be drawn in two halves. */
export function cellsOf(line: Run[]): Line {
  const cells: Line = [];
  for (const run of line) {
    const cell = cells.at(-1);
    const isNear = cell !== undefined && run.x - rightOf(cell) < run.height;
    const closes = isNear && /^(\)|%|%\)|\)%)$/.test(run.text);
    const goesOn = /^[A-Z]{0,2}\p{Sc}$/u.test(cell?.text ?? '') || (isNear && /\d ?[-–]$/.test(cell.text));
    if (cell && (closes || (goesOn && /^[-–—(\d.]/.test(run.text)))) {
      cell.text += closes ? run.text : ` ${run.text}`;
      cell.width = rightOf(run) - cell.x;
      cell.runs.push(run);
    } else {
      cells.push({
        x: run.x,
        y: run.y,
        width: run.width,
        height: run.height,
        text: run.text,
        runs: [run],
        isValue: false,
      });
    }
  }
  return cells;
}

/** The fullest lines come first, so that a cell across two columns does not join them. */
export function columnsOf(lines: Line[]): Box[] {
  const columns: Box[] = [];
  for (const line of lines.toSorted((a, b) => b.length - a.length)) {
    for (const cell of line) {
      const [only, another] = columns.filter((column) => overlapOf(column, cell) > 0);
      if (!only) columns.push(boxAround([cell]));
      else if (!another) Object.assign(only, boxAround([only, cell]));
    }
  }
  return columns.sort((a, b) => a.x - b.x);
}

export function cellsIn(column: Box, lines: Line[]): Cell[] {
  return joinedLines(lines).filter((cell) => overlapOf(cell, column) > 0);
}

/** A column with nothing under its header is a column still, or the header would label its neighbour's figures. */
export function withHeaderColumns(columns: Box[], lines: Line[]): Box[] {
  const all = [...columns];
  for (const line of lines.filter(({ length }) => length > 1)) {
    for (const cell of line) {
      const nearest = all[nearestOf(all, cell)];
      if (!nearest || overlapOf(nearest, cell) > 0) continue;
      const isTaken = line.some(
        (other) => overlapOf(nearest, other) > overlapOf(nearest, cell) && all[nearestOf(all, other)] === nearest,
      );
      if (isTaken) all.push(boxAround([cell]));
    }
  }
  return all.sort((a, b) => a.x - b.x);
}

export function nearestOf(boxes: Box[], box: Box): number {
  const overlaps = boxes.map((other) => overlapOf(other, box));
  return overlaps.indexOf(Math.max(...overlaps));
}
