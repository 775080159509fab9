import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import type { WrappedPdfiumModule } from '@embedpdf/pdfium';
import { Failure } from '@footnote/contract';
import type { Matrix } from './page.ts';

type Calls = Record<Extract<keyof WrappedPdfiumModule, `FPDF${string}`>, (...numbers: number[]) => number>;

/** PDFium's C functions, and the memory that they write their results to. */
export interface Pdfium {
  /** The module's own exports. The library's wrappers check each call, which costs more than most calls do. */
  call: Calls;
  /** The address of `SCRATCH_BYTES` to pass for results. */
  scratch: number;
  /** These read the scratch memory, as an array of their type. */
  float(index: number): number;
  double(index: number): number;
  int(index: number): number;
  text(): string;
}

/** An open page. */
export interface PageHandle {
  pdfium: Pdfium;
  handle: number;
  /** As it is shown. */
  width: number;
  height: number;
  /** From the file's coordinates to those of the page as it is shown: cropped, rotated, and measured from the top. */
  view: Matrix;
}

export const SCRATCH_BYTES = 2_048;
const PASSWORD_ERROR = 4;
/** Device coordinates are whole numbers, so they are asked for at this scale. */
const SCALE = 100;

let loading: Promise<WrappedPdfiumModule> | undefined;

async function loadPdfium(): Promise<WrappedPdfiumModule> {
  const { init } = await import('@embedpdf/pdfium');
  const wasm = await readFile(createRequire(import.meta.url).resolve('@embedpdf/pdfium/pdfium.wasm'));
  const api = await init({ wasmBinary: new Uint8Array(wasm).buffer });
  api.PDFiumExt_Init();
  return api;
}

/** A PDF, open for what LiteParse does not give: its title, and what each page draws. */
export class PdfFile {
  static async open(bytes: Uint8Array): Promise<PdfFile> {
    loading ??= loadPdfium();
    return new PdfFile(await loading, bytes);
  }

  /** After a trap the module's memory may be in any state, so the next file gets a new one. */
  static discardModule(): void {
    loading = undefined;
  }

  /** Where PDFium writes its results. The file's bytes follow. */
  private readonly scratch: number;
  private readonly handle: number;
  private readonly pdfium: Pdfium;

  private constructor(
    private readonly api: WrappedPdfiumModule,
    bytes: Uint8Array,
  ) {
    const scratch = api.pdfium.wasmExports.malloc(SCRATCH_BYTES + bytes.length);
    // Its views are replaced whenever the memory grows.
    const heap = api.pdfium as unknown as Record<'HEAPU8' | 'HEAP32' | 'HEAPF32' | 'HEAPF64', Float64Array>;
    heap.HEAPU8.set(bytes, scratch + SCRATCH_BYTES);
    this.scratch = scratch;
    this.pdfium = {
      call: api.pdfium.wasmExports as unknown as Calls,
      scratch,
      float: (index) => heap.HEAPF32[(scratch >>> 2) + index] ?? 0,
      double: (index) => heap.HEAPF64[(scratch >>> 3) + index] ?? 0,
      int: (index) => heap.HEAP32[(scratch >>> 2) + index] ?? 0,
      text: () => api.pdfium.UTF8ToString(scratch),
    };
    this.handle = api.FPDF_LoadMemDocument(this.scratch + SCRATCH_BYTES, bytes.length, '');
    if (this.handle) return;
    api.pdfium.wasmExports.free(this.scratch);
    if (api.FPDF_GetLastError() !== PASSWORD_ERROR) throw new Error('its structure is broken');
    throw new Failure('permanent', 'encrypted', 'The PDF needs a password.');
  }

  title(): string {
    const length = this.api.FPDF_GetMetaText(this.handle, 'Title', this.scratch, SCRATCH_BYTES);
    return length > 0 && length <= SCRATCH_BYTES ? this.api.pdfium.UTF16ToString(this.scratch) : '';
  }

  get pageCount(): number {
    return this.api.FPDF_GetPageCount(this.handle);
  }

  /** `number` counts from 1. */
  withPage<Result>(number: number, read: (page: PageHandle) => Result): Result {
    const { call } = this.pdfium;
    const handle = call.FPDF_LoadPage(this.handle, number - 1);
    if (!handle) throw new Error(`page ${number} is broken`);
    const [width, height] = [call.FPDF_GetPageWidthF(handle), call.FPDF_GetPageHeightF(handle)];
    const result = read({ pdfium: this.pdfium, handle, width, height, view: this.viewOf(handle, width, height) });
    call.FPDF_ClosePage(handle);
    return result;
  }

  close(): void {
    this.api.FPDF_CloseDocument(this.handle);
    this.api.pdfium.wasmExports.free(this.scratch);
  }

  private viewOf(page: number, width: number, height: number): Matrix {
    const { call, scratch, int } = this.pdfium;
    const step = 1_000;
    const at = (x: number, y: number) => {
      call.FPDF_PageToDevice(page, 0, 0, width * SCALE, height * SCALE, 0, x, y, scratch, scratch + 4);
      return { x: int(0) / SCALE, y: int(1) / SCALE };
    };
    const [origin, across, up] = [at(0, 0), at(step, 0), at(0, step)];
    return {
      a: (across.x - origin.x) / step,
      b: (across.y - origin.y) / step,
      c: (up.x - origin.x) / step,
      d: (up.y - origin.y) / step,
      e: origin.x,
      f: origin.y,
    };
  }
}

/** The matrix that the last call wrote. */
export function matrixIn({ float }: Pdfium): Matrix {
  return { a: float(0), b: float(1), c: float(2), d: float(3), e: float(4), f: float(5) };
}
