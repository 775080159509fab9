import { chained, type Matrix, turning, xAfter, yAfter } from './page.ts';
import { matrixIn, type PageHandle, type Pdfium, SCRATCH_BYTES } from './pdfium.ts';

export interface Font {
  name: string;
  weight: number;
  size: number;
  /** The direction of writing, in degrees clockwise. */
  angle: number;
  /** From the file's coordinates to those along that direction. */
  along: Matrix;
}

/** A character, or the letters of a word that is plainly set, measured along its own direction of writing. */
export interface Glyph {
  char: string;
  left: number;
  right: number;
  baseline: number;
  /** One object for each piece of text that the file draws. */
  font: Font;
  /** PDFium takes it for the start of a word. */
  startsWord: boolean;
}

/** What PDFium puts in the place of a hyphen at the end of a line. */
const LINE_END_HYPHENS = [0x2, 0xfffe];
/** Letters are measured as one if they are this many, and their mean width in ems leaves room for no gap or overprint. */
const WORD = { minLetters: 3, maxLetters: 40, narrowest: 0.33, widest: 0.65 };

/** A digit, or a Latin, Greek or Cyrillic letter. */
const isPlain = (code: number) =>
  code < 0xc0
    ? (code >= 0x61 && code <= 0x7a) || (code >= 0x41 && code <= 0x5a) || (code >= 0x30 && code <= 0x39)
    : code < 0x250 || (code >= 0x386 && code < 0x482);

/** In the order in which the page draws them, without those that fall outside it. */
export function glyphsOf({ pdfium, handle, width, height, view }: PageHandle): Glyph[] {
  const { call, scratch, float, double } = pdfium;
  const { FPDFText_GetUnicode, FPDFText_GetTextObject, FPDFText_GetCharOrigin, FPDFText_GetLooseCharBox } = call;
  const text = call.FPDFText_LoadPage(handle);
  if (!text) throw new Error('the text of a page is broken');
  const fontOf = fontReader(pdfium, text, view);
  const rightOf = (index: number, { along }: Font) => {
    FPDFText_GetLooseCharBox(text, index, scratch);
    return Math.max(xAfter(along, float(0), float(1)), xAfter(along, float(2), float(3)));
  };
  /** Leaves the character's origin in the scratch memory. */
  const isOnPage = (index: number, { size }: Font) => {
    FPDFText_GetCharOrigin(text, index, scratch, scratch + 8);
    const x = xAfter(view, double(0), double(1));
    const y = yAfter(view, double(0), double(1));
    return !(x < -size || x > width + 1 || y < -1 || y > height + size);
  };
  const lettersFrom = (index: number, object: number) => {
    const codes: number[] = [];
    for (let at = index; codes.length < WORD.maxLetters; at++) {
      const code = FPDFText_GetUnicode(text, at);
      if (!isPlain(code) || FPDFText_GetTextObject(text, at) !== object) break;
      codes.push(code);
    }
    return String.fromCharCode(...codes);
  };

  const glyphs: Glyph[] = [];
  let startsWord = true;
  let singleUntil = 0;
  for (let index = 0, count = call.FPDFText_CountChars(text); index < count; index++) {
    const code = FPDFText_GetUnicode(text, index);
    if (code <= 32 && call.FPDFText_IsGenerated(text, index)) {
      startsWord = true;
      continue;
    }
    const object = FPDFText_GetTextObject(text, index);
    const font = fontOf(object, index);
    if (!isOnPage(index, font)) continue;
    const left = xAfter(font.along, double(0), double(1));
    const baseline = yAfter(font.along, double(0), double(1));

    let char = index >= singleUntil && isPlain(code) ? lettersFrom(index, object) : '';
    const last = index + char.length - 1;
    let right = char.length >= WORD.minLetters && isOnPage(last, font) ? rightOf(last, font) : left;
    const meanWidth = (right - left) / (char.length * font.size);
    if (meanWidth > WORD.narrowest && meanWidth < WORD.widest) {
      index = last;
    } else {
      singleUntil = Math.max(singleUntil, index + char.length);
      char = LINE_END_HYPHENS.includes(code) ? '-' : String.fromCodePoint(code >>> 0 > 0x10ffff ? 0xfffd : code);
      right = rightOf(index, font);
    }
    glyphs.push({ char, left, right, baseline, font, startsWord });
    startsWord = false;
  }
  call.FPDFText_ClosePage(text);
  return glyphs;
}

/** Makes a function that gives the font of a text object, by one of its characters. */
function fontReader(pdfium: Pdfium, text: number, view: Matrix): (object: number, index: number) => Font {
  const { call, scratch } = pdfium;
  const fonts = new Map<number, Font>();
  const faces = new Map<number, Pick<Font, 'name' | 'weight'>>();

  function faceOf(object: number, index: number) {
    const handle = call.FPDFTextObj_GetFont(object);
    const known = faces.get(handle);
    if (known) return known;
    const length = call.FPDFText_GetFontInfo(text, index, scratch, SCRATCH_BYTES, 0);
    const name = length > 0 && length <= SCRATCH_BYTES ? pdfium.text() : '';
    const face = { name, weight: call.FPDFText_GetFontWeight(text, index) };
    faces.set(handle, face);
    return face;
  }

  return (object, index) => {
    const known = fonts.get(object);
    if (known) return known;
    const { name, weight } = faceOf(object, index);
    const nominalSize = call.FPDFText_GetFontSize(text, index);
    call.FPDFText_GetMatrix(text, index, scratch);
    const matrix = matrixIn(pdfium);
    const shown = chained(matrix, view);
    const degrees = (Math.atan2(shown.b * nominalSize, shown.a * nominalSize) * 180) / Math.PI;
    // The lines of a scanned page are never quite level.
    const isSquare = Math.abs(degrees - 90 * Math.round(degrees / 90)) < 5;
    const angle = ((isSquare ? 90 * Math.round(degrees / 90) : Math.round(degrees)) + 360) % 360;
    const { a, b, c, d } = matrix;
    const size = Math.abs(nominalSize * (a * d - b * c)) / Math.hypot(a, b) || 1;
    const font = { name, weight, size, angle, along: angle === 0 ? view : chained(view, turning(angle)) };
    fonts.set(object, font);
    return font;
  };
}
