/** A plain value, an ISO 8601 date, or text that opens a URL. */
export type OutputCell = string | number | boolean | null | { date: string } | { text: string; link: string };

export interface OutputColumn {
  header: string;
  /** In characters. */
  width: number;
}

/** The most that Excel holds in a cell. */
const MAX_CELL_CHARS = 32_767;

export function plainText(cell: OutputCell): string {
  if (cell === null) return '';
  if (typeof cell !== 'object') return String(cell);
  return 'date' in cell ? cell.date : cell.text;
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
