// Finds tables by how their cells line up. Unless each cell is boxed, LiteParse often fuses a table's rows or
// reads it column by column.
import {
  type Cell,
  cellsIn,
  cellsOf,
  columnsOf,
  heightOf,
  joinedLines,
  type Line,
  levelOf,
  nearestOf,
  startsSmall,
  valuesOf,
  withHeaderColumns,
} from './cells.ts';
import {
  type Box,
  bottomOf,
  boxAround,
  centreOf,
  isCrossed,
  isFigure,
  linesOf,
  median,
  overlapOf,
  type PdfPage,
  type Rule,
  type Run,
  rightOf,
} from './page.ts';
import { rowsOf } from './tableRows.ts';

export interface AlignedTable {
  box: Box;
  /** The header first. */
  rows: string[][];
  /** The page's runs that it is made of. */
  runs: Run[];
  /** Lines are drawn between its columns. */
  isRuled: boolean;
}

/** In line heights: the most that may lie between two lines of one table. */
const MAX_LINE_GAP = 2.8;
const MAX_LINES_WITHOUT_VALUES = 5;
const MAX_HEADER_LINES = 6;

const isTerse = ({ text }: Cell) => text.length < 30;

/** Figures are the surest sign of a table, so those tables are found first. */
export function findTables({ runs, rules }: PdfPage): AlignedTable[] {
  const tables: AlignedTable[] = [];
  let cells = joinedLines(linesOf(runs).map(cellsOf));
  for (const findValues of [figuresIn, wordValuesIn]) {
    // A row has a label and a value.
    const lines = linesOf(cells);
    if (lines.every(({ length }) => length < 2)) break;
    const values = new Set(findValues(lines));
    for (const cell of cells) cell.isValue = values.has(cell);
    for (const stack of stacksOf(lines)) {
      const table = tableAround(stack, cells, rules);
      if (!table) continue;
      const taken = new Set(table.runs);
      cells = cells.filter((cell) => !cell.runs.some((run) => taken.has(run)));
      tables.push(table);
    }
  }
  return tables;
}

function figuresIn(lines: Line[]): Cell[] {
  return joinedLines(lines).filter(({ text }) => isFigure(text));
}

/** The cells of lines that have a short label, and line up with the next such line. Columns of prose seldom do. */
function wordValuesIn(lines: Line[]): Cell[] {
  const rows = lines.filter((line) => {
    const [label, value] = line;
    if (!label || !value || !isTerse(label) || !/^[\p{Lu}\p{Lo}\d].*[\p{L}\d][^.,;]?$/u.test(label.text)) return false;
    return line.every(isTerse)
      ? !line.some(({ text }) => /[,;]$/.test(text))
      : line.length === 2 && !startsSmall(value.text);
  });
  const edges = [({ x }: Box) => x, centreOf, rightOf];
  const linesUp = (cell: Cell, other: Line) =>
    other.some((one) => edges.some((edge) => Math.abs(edge(one) - edge(cell)) < 1.5));
  const isPair = (row: Line, other?: Line) =>
    other !== undefined &&
    Math.abs(levelOf(row) - levelOf(other)) < MAX_LINE_GAP * heightOf(row) &&
    (row.every((cell) => linesUp(cell, other)) || other.every((cell) => linesUp(cell, row)));
  return rows.filter((row, at) => isPair(row, rows[at - 1]) || isPair(row, rows[at + 1])).flat();
}

interface Stack {
  lines: Line[];
  /** Of the last line that it passed, with values or without. */
  level: number;
  misses: number;
  foot: Foot;
}

/** A stack's last three lines, which the next must fit. */
interface Foot {
  box: Box;
  values: Cell[];
  size: number;
}

/** Groups the lines that have values one under another, the largest group first. */
function stacksOf(lines: Line[]): Line[][] {
  const stacks: Stack[] = [];
  let open: Stack[] = [];
  for (const line of lines) {
    open = open.filter((stack) => !ends(stack, line));
    const values = valuesOf(line);
    let own = open.find((stack) => cellsUnder(stack, line).some((cell) => values.includes(cell)));
    if (!own && values.length > 0) {
      own = { lines: [], level: 0, misses: 0, foot: footOf([]) };
      open.push(own);
      stacks.push(own);
    }
    if (own) {
      own.lines.push(line);
      own.foot = footOf(own.lines);
    }
    for (const stack of open.filter((stack) => cellsUnder(stack, line).length > 0)) {
      stack.level = levelOf(line);
      stack.misses = stack === own ? 0 : stack.misses + 1;
    }
  }
  return stacks.map(({ lines }) => lines).sort((a, b) => b.flat().length - a.flat().length);
}

function footOf(lines: Line[]): Foot {
  const last = lines.slice(-3);
  const values = joinedLines(last.map(valuesOf));
  return { box: boxAround(joinedLines(last)), values, size: heightOf(values) };
}

function cellsUnder({ foot: { box, size } }: Stack, line: Line): Line {
  const hasLabelInLine = Math.abs((line[0]?.x ?? 0) - box.x) < 1;
  return line.filter((cell) => (hasLabelInLine || overlapOf(cell, box) > 0) && cell.height > 0.75 * size);
}

/** A table ends at a wide gap, at prose across it, or at another's header. */
function ends(stack: Stack, line: Line): boolean {
  const { box, values, size } = stack.foot;
  const gap = (levelOf(line) - stack.level) / size;
  if (gap > MAX_LINE_GAP || stack.misses > MAX_LINES_WITHOUT_VALUES) return true;
  const cells = cellsUnder(stack, line);
  const [first] = cells;
  if (!first || cells.some(({ isValue }) => isValue)) return false;
  const covered = (cell: Cell) => values.filter((value) => overlapOf(value, cell) > 0).length;
  const startsAtEdge = first.x < box.x + 2 * first.height;
  if (!isTerse(first) && startsAtEdge && covered(first) >= values.length / 2) return true;
  return gap > 2 && cells.filter(covered).length > 1;
}

function tableAround(stack: Line[], cells: Cell[], rules: Rule[]): AlignedTable | null {
  const free = new Set(cells);
  // The scale of a chart beside the table is in smaller type.
  const size = heightOf(stack.flatMap(valuesOf));
  const valueLines = stack
    .map((line) => line.filter((cell) => free.has(cell) && cell.height > 0.8 * size))
    .filter((line) => valuesOf(line).length > 0);
  const columns = withoutNeighbours(columnsOf(valueLines), valueLines);
  const counts = columns.slice(1).map((column) => cellsIn(column, valueLines).filter(({ isValue }) => isValue).length);
  if (!counts.some(Boolean)) return null;

  const span = boxAround(columns);
  const own = new Set(valueLines.flatMap(valuesOf));
  const hasValues = (line: Line) => line.some((cell) => own.has(cell));
  const lines = extentOf(linesOf(cells.filter((cell) => overlapOf(cell, span) > 0)), hasValues, {
    columns,
    rules,
    size,
  });

  // Columns of prose in which a few lines happen to line up.
  const isProse = (line: Line) => !hasValues(line) && line.filter((cell) => !isTerse(cell)).length > 1;
  if (lines.filter(isProse).length > valueLines.length / 2) return null;
  // Values that stand under no others make a table only with a header, or as the few short lines of a form.
  const [top = []] = lines;
  const hasHeader = !hasValues(top) && top.length >= columns.length && !startsSmall(top[0]?.text);
  const isForm = valueLines.length > 1 && columns.length <= 4;
  if (!counts.some((count) => count > 1) && !((hasHeader || isForm) && lines.flat().every(isTerse))) return null;

  const box = boxAround(lines.flat());
  const isUpright = ({ x1, x2, y1, y2 }: Rule) =>
    x2 - x1 < 1 && x1 > box.x && x1 < rightOf(box) && y2 > box.y && y1 < bottomOf(box);
  return {
    box,
    rows: rowsOf(lines, withHeaderColumns(columns, lines), hasValues, rules),
    runs: lines.flat().flatMap((cell) => cell.runs),
    isRuled: rules.some(isUpright),
  };
}

/** The lines with values, the header above them, and the rows of words and wrapped cells at either end. */
function extentOf(
  lines: Line[],
  hasValues: (line: Line) => boolean,
  table: { columns: Box[]; rules: Rule[]; size: number },
): Line[] {
  const { columns, rules, size } = table;
  const span = boxAround(columns);
  const [labels = span, second = span] = columns;
  let [first, last] = [lines.findIndex(hasValues), lines.findLastIndex(hasValues)];
  const stepBelow = (at: number) => levelOf(lines[at + 1] ?? []) - levelOf(lines[at] ?? []);
  const isRuleBelow = (at: number) => isCrossed(rules, span, levelOf(lines[at] ?? []), levelOf(lines[at + 1] ?? []));
  const pitch = median(lines.slice(first, last).map((_, at) => stepBelow(first + at))) || 1.2 * size;
  const fits = (cell: Cell) =>
    cell.x > span.x - 6 * size &&
    rightOf(cell) < rightOf(span) + 6 * size &&
    !(overlapOf(cell, labels) > 0 && overlapOf(cell, second) > 0);
  const isInColumns = (line: Line) =>
    line.every((cell) => columns.filter((column) => overlapOf(cell, column) > 0).length === 1);
  const isLabelled = ([cell]: Line) => cell !== undefined && cell.x < rightOf(labels);

  for (let at = first - 1, spare = MAX_HEADER_LINES, hasHeader = false; spare > 0; at--) {
    const [line, next = []] = [lines[at], lines[at + 1]];
    if (!line?.every(fits) || stepBelow(at) > Math.max(1.3 * pitch, (hasHeader ? 1.5 : MAX_LINE_GAP) * size)) break;
    if (hasHeader && isRuleBelow(at) && line.length < columns.length - 1) break;
    if (line.some((cell) => !isTerse(cell) && startsSmall(cell.text))) break;
    const spansColumns =
      new Set(line.map((cell) => nearestOf(columns, cell))).size > 1 || (line.length > 1 && !isLabelled(line));
    const isRow = spansColumns && isLabelled(line) && isInColumns(line);
    if (!isRow) spare -= spansColumns || hasHeader ? 1 : 2;
    const isNarrow = boxAround(line).width < 1.5 * Math.max(...next.map(({ width }) => width));
    const isWrappedHeader =
      hasHeader && stepBelow(at) < 1.2 * size && isNarrow && !isLabelled(line) && !isRuleBelow(at);
    if (spansColumns || isWrappedHeader) [first, hasHeader] = [at, true];
    else if (hasHeader) break;
  }
  for (let line = lines[last + 1]; line?.every(fits) && isInColumns(line); line = lines[++last + 1]) {
    const mayBeWrapped = startsSmall(line[0]?.text) || !isLabelled(line);
    const reach = line.length > 1 ? 1.3 * pitch : Math.max(0.85 * pitch, mayBeWrapped ? 1.3 * size : 0);
    const isProse = line.filter((cell) => !isTerse(cell)).length > 1;
    if (isProse || stepBelow(last) >= reach || (line.length < 2 && isRuleBelow(last))) break;
  }
  return lines.slice(first, last + 1);
}

/** Leaves out what only stands beside the table: the page's other column of prose, or a stray label. */
function withoutNeighbours(columns: Box[], lines: Line[]): Box[] {
  const kept = columns.map((box) => ({ box, texts: cellsIn(box, lines).map(({ text }) => text) }));
  const isProse = (texts: string[] = []) =>
    texts.filter((text) => text.split(' ').length >= 5 && startsSmall(text)).length >= texts.length / 2;
  const isStray = (texts: string[] = []) => texts.length <= lines.length / 8 && !texts.some(isFigure);
  while (kept.length > 2 && isProse(kept[0]?.texts) && !kept[1]?.texts.every(isFigure)) kept.shift();
  while (kept.length > 2 && (isProse(kept.at(-1)?.texts) || isStray(kept.at(-1)?.texts))) kept.pop();
  return kept.map(({ box }) => box);
}
