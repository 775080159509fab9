import { chained, type Matrix, type Rule } from './page.ts';
import { matrixIn, type PageHandle, type Pdfium } from './pdfium.ts';
import { type Path, rulesOf } from './rules.ts';

/** What a page's drawing shows before any of its text is decoded. */
export interface Survey {
  rules: Rule[];
  /** It has raised text, such as an exponent, or rows of cells. */
  isIntricate: boolean;
  hasFormFields: boolean;
}

const TEXT_OBJECT = 1;
const PATH_OBJECT = 2;
const FORM_OBJECT = 5;
const WIDGET = 20;
/** A table has this many lines with two gaps of this many ems. */
const TABLE = { rows: 3, gap: 1.5 };

export function surveyOf({ pdfium, handle, view }: PageHandle): Survey {
  const { call, scratch } = pdfium;
  const texts: number[] = [];
  const paths: Path[] = [];
  // A form object is a drawing within the drawing. PDFium limits how deep they nest.
  const visit = (object: number, toView: Matrix) => {
    const type = call.FPDFPageObj_GetType(object);
    if (type === TEXT_OBJECT) texts.push(object);
    if (type !== PATH_OBJECT && type !== FORM_OBJECT) return;
    call.FPDFPageObj_GetMatrix(object, scratch);
    const matrix = chained(matrixIn(pdfium), toView);
    if (type === PATH_OBJECT) return void paths.push({ object, toView: matrix });
    const count = call.FPDFFormObj_CountObjects(object);
    for (let at = 0; at < count; at++) visit(call.FPDFFormObj_GetObject(object, at), matrix);
  };
  for (let at = 0, count = call.FPDFPage_CountObjects(handle); at < count; at++) {
    visit(call.FPDFPage_GetObject(handle, at), view);
  }
  return {
    rules: rulesOf(pdfium, paths),
    isIntricate: isIntricate(pdfium, texts),
    hasFormFields: hasFormFields(pdfium, handle),
  };
}

function isIntricate(pdfium: Pdfium, texts: number[]): boolean {
  const { call, scratch, float } = pdfium;
  let last = { level: Number.NaN, size: 0, right: 0 };
  let gaps = 0;
  let rows = 0;
  for (const object of texts) {
    call.FPDFPageObj_GetMatrix(object, scratch);
    const { a, b, c, d, e, f } = matrixIn(pdfium);
    call.FPDFTextObj_GetFontSize(object, scratch);
    const size = Math.abs(float(0)) * Math.hypot(c, d);
    const level = (f * a - e * b) / Math.hypot(a, b);
    const shift = Math.abs(level - last.level) / Math.max(size, last.size);
    if (shift > 0.15 && shift < 0.7) return true;
    call.FPDFPageObj_GetBounds(object, scratch, scratch + 4, scratch + 8, scratch + 12);
    if (!(shift <= 0.15)) gaps = 0;
    else if (float(0) - last.right > TABLE.gap * size && ++gaps === 2 && ++rows === TABLE.rows) return true;
    last = { level, size, right: float(2) };
  }
  return false;
}

function hasFormFields({ call }: Pdfium, page: number): boolean {
  for (let at = 0, count = call.FPDFPage_GetAnnotCount(page); at < count; at++) {
    const annotation = call.FPDFPage_GetAnnot(page, at);
    const subtype = call.FPDFAnnot_GetSubtype(annotation);
    call.FPDFPage_CloseAnnot(annotation);
    if (subtype === WIDGET) return true;
  }
  return false;
}
