import { type Box, boxAround, type Matrix, type Rule, xAfter, yAfter } from './page.ts';
import type { Pdfium } from './pdfium.ts';

export interface Path {
  object: number;
  toView: Matrix;
}

/** The straight edges of a path, and what it is painted with. */
interface Shape {
  edges: Edge[];
  box: Box;
  /** Null for a path that is stroked. */
  fill: number | null;
}

/** A horizontal line at the height `at`, or a vertical one. */
interface Edge {
  isUpright: boolean;
  at: number;
  from: number;
  to: number;
  /** Another edge this near to its end continues it. */
  reach: number;
}

const LINE_TO = 0;
const WHITE = 0xffffff;
// In points.
const MAX_SLANT = 1;
const SAME_PLACE = 0.01;

/** The horizontal and vertical lines that a reader sees: strokes, and the edges of filled shapes. */
export function rulesOf(pdfium: Pdfium, paths: Path[]): Rule[] {
  const shapes: Shape[] = [];
  for (const path of paths) {
    const shape = shapeOf(pdfium, path);
    if (!shape || shape.fill === WHITE) continue;
    // A shaded cell is often shaded again behind each of its lines, which shows no edge.
    if (covers(shapes.at(-1), shape)) continue;
    while (covers(shape, shapes.at(-1))) shapes.pop();
    shapes.push(shape);
  }
  return joined(shapes.flatMap(({ edges }) => edges)).map(({ isUpright, at, from, to }) =>
    isUpright ? { x1: at, y1: from, x2: at, y2: to } : { x1: from, y1: at, x2: to, y2: at },
  );
}

function shapeOf({ call, scratch, float, int }: Pdfium, { object, toView }: Path): Shape | null {
  call.FPDFPath_GetDrawMode(object, scratch, scratch + 4);
  const isStroked = int(1) !== 0;
  if (!isStroked && int(0) === 0) return null;
  const isKnown = call.FPDFPageObj_GetFillColor(object, scratch, scratch + 4, scratch + 8, scratch + 12);
  const fill = isStroked ? null : isKnown ? (int(0) << 16) | (int(1) << 8) | int(2) : Number.NaN;
  call.FPDFPageObj_GetStrokeWidth(object, scratch);
  const reach = SAME_PLACE + (isStroked ? float(0) * Math.hypot(toView.a, toView.b) : 0);

  const edges: Edge[] = [];
  const points: Box[] = [];
  for (let index = 0, count = call.FPDFPath_CountSegments(object); index < count; index++) {
    const segment = call.FPDFPath_GetPathSegment(object, index);
    call.FPDFPathSegment_GetPoint(segment, scratch, scratch + 4);
    const x = xAfter(toView, float(0), float(1));
    const y = yAfter(toView, float(0), float(1));
    const last = points.at(-1);
    points.push({ x, y, width: 0, height: 0 });
    if (!last || call.FPDFPathSegment_GetType(segment) !== LINE_TO) continue;
    if (Math.abs(y - last.y) < MAX_SLANT) {
      edges.push({ isUpright: false, at: last.y, from: Math.min(x, last.x), to: Math.max(x, last.x), reach });
    } else if (Math.abs(x - last.x) < MAX_SLANT) {
      edges.push({ isUpright: true, at: last.x, from: Math.min(y, last.y), to: Math.max(y, last.y), reach });
    }
  }
  return { edges, box: boxAround(points), fill };
}

/** Whether one fill lies within another of its colour. Only a rectangle is sure to fill its box. */
function covers(outer: Shape | undefined, inner: Shape | undefined): boolean {
  if (!outer || !inner || outer.fill === null || outer.fill !== inner.fill || outer.edges.length !== 4) return false;
  const both = boxAround([outer.box, inner.box]);
  return both.width - outer.box.width < SAME_PLACE && both.height - outer.box.height < SAME_PLACE;
}

/** A line may be drawn cell by cell. */
function joined(edges: Edge[]): Edge[] {
  const trackOf = ({ at }: Edge) => Math.round(at / SAME_PLACE);
  edges.sort((a, b) => Number(a.isUpright) - Number(b.isUpright) || trackOf(a) - trackOf(b) || a.from - b.from);
  const lines: Edge[] = [];
  for (const edge of edges) {
    const last = lines.at(-1);
    const isInLine = last?.isUpright === edge.isUpright && trackOf(last) === trackOf(edge);
    if (isInLine && edge.from < last.to + edge.reach) last.to = Math.max(last.to, edge.to);
    else lines.push(edge);
  }
  return lines;
}
