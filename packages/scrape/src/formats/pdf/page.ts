import type { TextItem } from '@llamaindex/liteparse';

/** Text that stands together on one line, such as a table cell. In points, from the top left of the page. */
export type Run = TextItem;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A horizontal or vertical line drawn on the page. */
export interface Rule {
  x1: number;
  y1: number;
  x2: number;
  y2: number;
}

export interface PdfPage {
  number: number;
  width: number;
  height: number;
  runs: Run[];
  rules: Rule[];
  /** Text at an angle to the rest, such as a stamp in the margin. It belongs to no line. */
  asides: string[];
}

/** As a PDF writes it: x becomes ax + cy + e, and y becomes bx + dy + f. */
export type Matrix = Record<'a' | 'b' | 'c' | 'd' | 'e' | 'f', number>;

export const xAfter = (matrix: Matrix, x: number, y: number) => matrix.a * x + matrix.c * y + matrix.e;
export const yAfter = (matrix: Matrix, x: number, y: number) => matrix.b * x + matrix.d * y + matrix.f;

/** The matrix that does one and then the other. */
export function chained({ a, b, c, d, e, f }: Matrix, then: Matrix): Matrix {
  return {
    a: then.a * a + then.c * b,
    b: then.b * a + then.d * b,
    c: then.a * c + then.c * d,
    d: then.b * c + then.d * d,
    e: xAfter(then, e, f),
    f: yAfter(then, e, f),
  };
}

/** Gives places as seen by someone who reads along `angle`, in degrees clockwise. */
export function turning(angle: number): Matrix {
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  return { a: cos, b: -sin, c: sin, d: cos, e: 0, f: 0 };
}

export const rightOf = ({ x, width }: Box) => x + width;
export const bottomOf = ({ y, height }: Box) => y + height;
export const middleOf = ({ y, height }: Box) => y + height / 2;
export const centreOf = ({ x, width }: Box) => x + width / 2;

/** How far two boxes overlap from side to side. Negative for the gap between them. */
export function overlapOf(a: Box, b: Box): number {
  return Math.min(rightOf(a), rightOf(b)) - Math.max(a.x, b.x);
}

export function holds(box: Box, other: Box): boolean {
  const x = centreOf(other);
  const y = middleOf(other);
  return x >= box.x && x <= rightOf(box) && y >= box.y && y <= bottomOf(box);
}

export function boxAround(boxes: Box[]): Box {
  let left = Infinity;
  let top = Infinity;
  let right = -Infinity;
  let bottom = -Infinity;
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** Groups boxes into lines, from the top, each from the left. */
export function linesOf<Item extends Box>(items: Item[]): Item[][] {
  const places = items.map((item) => ({ item, x: item.x, middle: middleOf(item), height: item.height }));
  const lines: (typeof places)[] = [];
  let line: typeof places = [];
  for (const place of places.sort((a, b) => a.middle - b.middle)) {
    if (isWithin(place, line.at(-1), 0.3) && isWithin(place, line.at(0), 0.7)) line.push(place);
    else {
      line = [place];
      lines.push(line);
    }
  }
  return lines.map((line) => line.sort((a, b) => a.x - b.x).map(({ item }) => item));
}

type Level = Record<'middle' | 'height', number>;

function isWithin(one: Level, above: Level | undefined, share: number): boolean {
  return above !== undefined && one.middle - above.middle <= share * Math.min(one.height, above.height);
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** Whether a vertical rule stands between two places on a line. */
export function isParted(rules: Rule[], level: number, from: number, to: number): boolean {
  const left = Math.min(from, to);
  const right = Math.max(from, to);
  return rules.some(({ x1, x2, y1, y2 }) => x2 - x1 < 1 && x1 > left && x1 < right && y1 < level && y2 > level);
}

const amount = /^(?:[A-Z]{1,3}(?=[ $]))?[^\p{L}\d]*\d\P{L}*(?:\p{L}{1,3}[²³]?)?$/u;
const shortPrice = /^(?:\p{L}+ ){0,2}\p{Sc} ?\d[\d.,]*(?: \p{L}+)?$/u;

/** An amount, range, date or check box. `3.` and `[3]` only number something. */
export function isFigure(text: string): boolean {
  if (text.length > 30 || /^(\d{1,3}[.)]|\[\d+\])$/.test(text)) return false;
  return /^[☐☒]/.test(text) || amount.test(text) || shortPrice.test(text);
}

/** Whether a rule runs across the table between two levels. It may be drawn cell by cell. */
export function isCrossed(rules: Rule[], span: Box, top: number, bottom: number): boolean {
  const between = rules.filter(({ y1, y2 }) => Math.abs(y1 - y2) < 1 && y1 > top && y1 < bottom);
  return [0.03, 0.25, 0.5, 0.75, 0.97].every((share) => {
    const x = span.x + share * span.width;
    return between.some(({ x1, x2 }) => x1 - 2 <= x && x <= x2 + 2);
  });
}
