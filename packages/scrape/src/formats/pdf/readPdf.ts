import { Failure } from '@footnote/contract';
import type { Document } from '@footnote/research/ports';
import type { FormField, ParsedPage, ParseResult } from '@llamaindex/liteparse';
import { firstHeading, joinPages, loadNative, oneLine, ticked, unticked } from '../writing.ts';
import { needsGlyphs, withGlyphRuns } from './glyphRuns.ts';
import { glyphsOf } from './glyphs.ts';
import { holdHyphen, hyphenJoiner } from './hyphens.ts';
import { layOut } from './layOut.ts';
import { type Box, holds, middleOf, type PdfPage, type Run, rightOf } from './page.ts';
import { PdfFile } from './pdfium.ts';
import { isMostlyRightToLeft } from './rightToLeft.ts';
import { surveyOf } from './survey.ts';

const settings = {
  ocrEnabled: false,
  quiet: true,
  // By default it stops after 1,000 pages, without a word.
  maxPages: 1_000_000,
  imageMode: 'off',
  extractLinks: false,
  // It takes any line that repeats near the edge for furniture, even the header of a long table.
  keepHeadersFooters: true,
  preserveVerySmallText: true,
} as const;

/** What programs write where the author gave no title. */
const noTitle =
  /^(untitled.*|\(anonymous\)|about:blank|(Microsoft \w+ - .*|\S+)\.(docx?|xlsx?|pptx?|html?|indd|dvi|pdf))$/i;
const PASSWORD_FIELD = 1 << 13;
const FIELD_TEXT_SIZE = 10;
/** Bounds what LiteParse holds at a time. Each call copies the file. */
const PAGES_PER_CALL = 500;

interface Unread {
  page: PdfPage;
  isIntricate: boolean;
}

export async function readPdf(file: Uint8Array): Promise<Document> {
  // LiteParse hands anything that does not start as a PDF to another program, to convert it.
  const start = Buffer.from(file.subarray(0, 1024)).indexOf('%PDF-');
  if (start < 0) throw new Error('it does not start like one');
  const bytes = file.subarray(start);
  const { LiteParse } = await loadNative('@llamaindex/liteparse', import('@llamaindex/liteparse'));
  const pdf = await PdfFile.open(bytes);
  try {
    const extract = (numbers: number[]) =>
      new LiteParse({ ...settings, extractFormFields: true, targetPages: numbers.join() }).parse(bytes);
    const pages = await pagesOf(pdf, extract);
    const texts = layOut(pages, new LiteParse({ ...settings, extractBlocks: true }));
    const { text, pageStarts } = joinPages(texts.map(hyphenJoiner(texts)));
    // A scan may still have its page numbers stamped on as text.
    if (!/\p{L}/u.test(text)) {
      throw new Failure('permanent', 'scanned_pdf', 'The PDF has no text, only pictures of it: it needs OCR first.');
    }
    const title = oneLine(pdf.title()).replace(noTitle, '');
    return { title: title || firstHeading(text.slice(0, pageStarts[1])), text, pageStarts };
  } catch (error) {
    if (!(error instanceof Failure)) PdfFile.discardModule();
    throw error;
  } finally {
    pdf.close();
  }
}

/** A page whose drawing shows that it needs its glyphs is read once, from them. LiteParse extracts the others. */
async function pagesOf(pdf: PdfFile, extract: (numbers: number[]) => Promise<ParseResult>): Promise<PdfPage[]> {
  const pages: PdfPage[] = [];
  const unread = new Map<number, Unread>();
  let wasDrawn = false;
  for (let number = 1; number <= pdf.pageCount; number++) {
    pdf.withPage(number, (handle) => {
      const { rules, isIntricate, hasFormFields } = surveyOf(handle);
      const page = { number, width: handle.width, height: handle.height, runs: [], rules, asides: [] };
      const drawn = (isIntricate || wasDrawn) && !hasFormFields ? withGlyphRuns(page, glyphsOf(handle)) : null;
      // Pages that need their glyphs come in series.
      wasDrawn = drawn !== null && (isIntricate || needsGlyphs(drawn));
      if (drawn && wasDrawn) pages.push(drawn);
      else unread.set(number, { page, isIntricate });
    });
  }
  const numbers = [...unread.keys()];
  for (let from = 0; from < numbers.length; from += PAGES_PER_CALL) {
    for (const parsed of (await extract(numbers.slice(from, from + PAGES_PER_CALL))).pages) {
      const surveyed = unread.get(parsed.pageNum);
      if (surveyed) pages.push(extractedPage(surveyed, parsed, pdf));
    }
  }
  return pages.sort((a, b) => a.number - b.number).map(readyForLayout);
}

function extractedPage({ page: blank, isIntricate }: Unread, parsed: ParsedPage, pdf: PdfFile): PdfPage {
  // A page may name a unit other than the point. LiteParse applies it, and PDFium does not.
  const scale = blank.width / parsed.width;
  const runs = parsed.textItems.map((run) => scaled(run, scale));
  const formFields = (parsed.formFields ?? []).map((field) => ({
    ...field,
    rect: field.rect && scaled(field.rect, scale),
  }));
  let page: PdfPage = { ...blank, runs };
  if (isIntricate || formFields.length > 0 || needsGlyphs(page))
    page = withGlyphRuns(page, pdf.withPage(page.number, glyphsOf));
  return { ...page, runs: withFields(page.runs, formFields) };
}

function scaled<Place extends Box>(place: Place, scale: number): Place {
  if (Math.abs(scale - 1) < 0.001) return place;
  const { x, y, width, height } = place;
  return { ...place, x: x * scale, y: y * scale, width: width * scale, height: height * scale };
}

function readyForLayout(page: PdfPage): PdfPage {
  const held = { ...page, runs: page.runs.map(holdHyphen) };
  return isMostlyRightToLeft(page.runs.map(({ text }) => text).join('')) ? mirrored(held) : held;
}

/** Writes each form field's value where the field stands. */
function withFields(runs: Run[], fields: FormField[]): Run[] {
  const values = fields.flatMap(({ type, value = '', checked, selectedOptions, fieldFlags, rect }) => {
    const isBox = type === 'checkbox' || type === 'radio';
    const text = oneLine(isBox ? (checked ? ticked : unticked) : selectedOptions.join(', ') || value);
    if (!rect?.width || text === '' || fieldFlags & PASSWORD_FIELD) return [];
    if (runs.some((run) => holds(rect, run) && run.text === text)) return [];
    const height = 1.12 * FIELD_TEXT_SIZE;
    const y = rect.height > 3 * height ? rect.y : middleOf(rect) - height / 2;
    const width = Math.min(rect.width, (text.length * height) / 2);
    return { text, x: rect.x, y, width: isBox ? rect.width : width, height, fontSize: FIELD_TEXT_SIZE };
  });
  // A box and the word after it are one choice.
  const all = [...runs];
  for (const value of values) {
    const isBox = value.text === ticked || value.text === unticked;
    const at = isBox
      ? all.findIndex((run) => holds({ ...value, x: rightOf(value) - 2, width: 12 }, { ...run, width: 0 }))
      : -1;
    const label = all[at];
    if (label) all[at] = { ...label, text: `${value.text} ${label.text}`, x: value.x, width: rightOf(label) - value.x };
    else all.push(value);
  }
  return all;
}

/** The columns and cells of a right-to-left page are in reading order once it is turned over. */
function mirrored(page: PdfPage): PdfPage {
  return {
    ...page,
    runs: page.runs.map((run) => ({ ...run, x: page.width - rightOf(run) })),
    rules: page.rules.map((rule) => ({ ...rule, x1: page.width - rule.x2, x2: page.width - rule.x1 })),
  };
}
