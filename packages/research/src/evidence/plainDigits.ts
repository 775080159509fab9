import { fold } from '../language/terms.ts';

/** The code point of zero in Arabic, Persian, Devanagari, Bengali and Thai. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];
const HAN_DIGITS = '〇一二三四五六七八九零';
const HAN_YEAR = new RegExp(`[${HAN_DIGITS}]{4}(?=年)`, 'g');

/** The text folded, with its digits as 0 to 9. */
export function plainDigits(text: string): string {
  return fold(text)
    .replace(/[٠-٩۰-۹०-९০-৯๐-๙]/g, (digit) => {
      const code = digit.charCodeAt(0);
      return String(code - (ZEROS.findLast((zero) => zero <= code) ?? code));
    })
    .replace(HAN_YEAR, (year) => [...year].map((digit) => HAN_DIGITS.indexOf(digit) % 10).join(''))
    .replaceAll('٫', '.')
    .replaceAll('٬', ',');
}
