/** A plain value, an ISO 8601 date, a number in a unit, or text that opens a URL. */
export type CellContent =
  | string
  | number
  | boolean
  | null
  | { date: string }
  | { amount: number; unit: string }
  | { text: string; link: string };

/** Why a workbook colours a value. */
export type Tint = 'lowConfidence' | 'corrected';

export type OutputCell = CellContent | { content: CellContent; tint: Tint };

export interface OutputColumn {
  header: string;
  /** In characters. */
  width: number;
  /** Whether it is one of the user's own. */
  isInput?: boolean;
}

export interface Sheet {
  name: string;
  columns: OutputColumn[];
  lines: AsyncGenerator<OutputCell[]>;
}

/** The most that Excel holds in a cell. */
const MAX_CELL_CHARS = 32_767;

export function partsOf(cell: OutputCell): { content: CellContent; tint?: Tint } {
  return typeof cell === 'object' && cell !== null && 'tint' in cell ? cell : { content: cell };
}

export function plainText(content: CellContent): string {
  if (content === null) return '';
  if (typeof content !== 'object') return String(content);
  return 'date' in content ? content.date : 'amount' in content ? String(content.amount) : content.text;
}

export function clipToCell(text: string): string {
  if (text.length <= MAX_CELL_CHARS) return text;
  // Not between the halves of an emoji.
  return `${text.slice(0, MAX_CELL_CHARS - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Whether a spreadsheet would compute this text if it were typed in. A signed number or amount is no formula. */
export function readsAsFormula(text: string): boolean {
  if (/^[\t\r]|^\s*[=@＝＠]/.test(text)) return true;
  return /^\s*[+\-＋－]/.test(text) && !/^\s*[+-]\p{Sc}?[\d .,\u00a0]*(e[+-]?\d+|[%\p{Sc}])?$/iu.test(text);
}

/** Typed in, `+1 414 555 0100` is a broken formula, and `+14145550100` a number that has lost its plus. */
export function readsAsPhoneNumber(text: string): boolean {
  return /^\s*\+\d(?:[ .\u00a0]?\d){6,}\s*$/.test(text);
}
