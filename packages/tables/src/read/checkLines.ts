import { limits, Refusal } from '@footnote/contract';
import { counted } from '@footnote/contract/input';

/** Room for a full batch whose cells hold line breaks, and for Excel's million empty rows. */
const MAX_LINES = 5_000_000;
/** No row within the limit is longer in a file: JSON can spend six characters on one. */
export const MAX_ROW_SOURCE = 6 * limits.rowChars;

/** One quick pass that refuses what would keep a parser busy for long, and binary data. */
export function checkLines(text: string): void {
  const firstNul = text.indexOf('\0');
  const lineBreak = /\r\n?|\n/g;
  for (let start = 0, number = 1; start < text.length; number++) {
    const end = lineBreak.test(text) ? lineBreak.lastIndex : text.length;
    if (firstNul !== -1 && firstNul < end) {
      const fix = 'If the file is UTF-16 without a byte order mark, add --encoding utf-16le; or else save it as text.';
      throw new Refusal('invalid', `Line ${number} holds a NUL character, which is not text. ${fix}`, {
        code: 'not_text',
      });
    }
    if (end - start > MAX_ROW_SOURCE) throw rowTooLong(`Line ${number}`, 'give each row its own line, or shorten it');
    if (number > MAX_LINES) {
      const fix = `a batch takes ${counted(limits.rows)} rows, so split it`;
      throw new Refusal('too_large', `The file has more than ${counted(MAX_LINES)} lines: ${fix}.`);
    }
    start = end;
  }
}

export function rowTooLong(place: string, fix = 'shorten it'): Refusal {
  return new Refusal('too_large', `${place} has more than ${counted(limits.rowChars)} characters: ${fix}.`);
}
