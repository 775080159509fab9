import { getCountryCallingCode, isSupportedCountry, parsePhoneNumberFromString } from 'libphonenumber-js/min';
import { plainDigits } from './numberWords.ts';

const PHONE = /(?<![\w/.,+-])(?:\(?\+ ?|\()?\d[\d ().\u2010-\u2013/-]{4,22}\d(?![\w/])/g;
const DATE_OR_AMOUNT =
  /^(?:\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4}|\d{4} ?[-–] ?(?:19|20)\d\d|\d+\.\d\d?)$/;
const NORTH_AMERICAN = /^(?:1[ .-]?)?(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])[2-9]\d\d[ .-]\d{4}$/;
/** Countries' domains that are sold to anyone. */
const WORLDWIDE = /^(?:AI|CC|CO|FM|GG|IO|LY|ME|SH|SO|TO|TV|WS)$/;
const DIGITS = { least: 7, most: 15 };

const digitsOf = (text: string) => plainDigits(text).replace(/\D/g, '');

/** What could be phone numbers in a text, as they are written. */
export function phonesIn(text: string): string[] {
  return (plainDigits(text).match(PHONE) ?? [])
    .flatMap((run) => run.split(/ [/–-] (?=[\d ().-]{9})|(?<=^[\d ()+.-]{10,}) (?=\(\d{3}\))/))
    .filter((run) => {
      const { length } = digitsOf(run);
      return length >= DIGITS.least && length <= DIGITS.most && !DATE_OR_AMOUNT.test(run);
    });
}

/** One number, with or without its country's code and the 0 that is dialled inside it. */
export function isSamePhone(a: string, b: string): boolean {
  const [short = '', long = ''] = [a, b]
    .map((phone) => digitsOf(phone.replace('(0)', '')).replace(/^0+/, ''))
    .sort((x, y) => x.length - y.length);
  return short.length >= DIGITS.least - 1 && long.endsWith(short) && long.length - short.length <= 4;
}

/**
 * A number in E.164 form, such as +14145550100, if it or the address of its page tells its country. Otherwise it stays
 * as written: a guessed country would make it another number. Null if it is no phone number.
 */
export function normalPhone(text: string, pageUrl = ''): string | null {
  const [written, ...more] = phonesIn(text);
  if (!written || more.length > 0) return null;
  const ending = /\.([a-z]{2})$/.exec(URL.parse(pageUrl)?.hostname ?? '')?.[1]?.toUpperCase();
  const ofSite = ending === 'UK' ? 'GB' : ending && !WORLDWIDE.test(ending) ? ending : '';
  const country = isSupportedCountry(ofSite) ? ofSite : undefined;
  const looksAmerican = NORTH_AMERICAN.test(written);
  // The punctuation and the domain may tell different countries.
  if (looksAmerican && country && getCountryCallingCode(country) !== '1') return written;
  const number = parsePhoneNumberFromString(written, looksAmerican ? 'US' : country);
  const isSure = number?.isValid() || (number?.isPossible() && (written.includes('+') || looksAmerican));
  if (!number || !isSure) return written;
  const extension = /\b(?:ext\.?|extension|x) ?(\d{1,6})\b/i.exec(text)?.[1];
  return extension ? `${number.number} ext. ${extension}` : number.number;
}
