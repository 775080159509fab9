const currency = String.raw`(?:\p{Sc}|(?<!\p{L})(?:USD|EUR|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|BGN|RUB|BYN|UAH|TRY|INR|PKR|JPY|CNY|KRW|BRL|MXN|ZAR|AED|SAR|SGD|HKD|Rs|Rp|RM|TL|Ft|Kč|kr|[Kk]n|zł|[Ll]ei|лв|руб|грн|р\.|تومان|ریال)(?!\p{L})|[円元원])`;

export const currencySign = new RegExp(currency, 'u');
export const price = new RegExp(String.raw`${currency}\.? ?\d|\d(?:[.,][-–])? ?${currency}`, 'u');
/** A price, a percentage or a measure. */
export const amount = new RegExp(
  String.raw`${price.source}|\d ?(?:%|(?:[kmc]?[gm]|ml|lbs?|oz|[kM]?W|[MGT]B|million|billion)\b)`,
  'u',
);
/** The class of a line that repeats a price without its tax. */
export const beforeTaxName = /price[-_]tax\b|\b(?:ex|excl|excluding|without)[-_]?(?:tax|vat)\b/i;
