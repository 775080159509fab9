import { fold } from '../language/terms.ts';

/** The code point of zero in Arabic, Persian, Devanagari, Bengali and Thai. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

/** The text folded, with its digits as 0 to 9. */
export function plainDigits(text: string): string {
  return fold(text)
    .replace(/[٠-٩۰-۹०-९০-৯๐-๙]/g, (digit) => {
      const code = digit.charCodeAt(0);
      return String(code - (ZEROS.findLast((zero) => zero <= code) ?? code));
    })
    .replaceAll('٫', '.')
    .replaceAll('٬', ',');
}
