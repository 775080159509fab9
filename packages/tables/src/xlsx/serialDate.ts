// A workbook stores a date as a count of days, without a time zone.
const DAY_MS = 86_400_000;
const EPOCH = Date.UTC(1899, 11, 30);
const DAYS_TO_1904 = 1462;
/** 1 March 1900. Excel counts a 29 February before it that never was. */
const FIRST_TRUE_SERIAL = 61;
const YEAR_10000 = 2_958_466;

/** `2024-03-01`, with the time if there is one; or null for a number that is no date. */
export function isoOfSerial(serial: number, countsFrom1904: boolean): string | null {
  const days = countsFrom1904 ? serial + DAYS_TO_1904 : serial + (serial > 0 && serial < FIRST_TRUE_SERIAL - 1 ? 1 : 0);
  if (!(Math.abs(days) < YEAR_10000)) return null;
  const iso = new Date(EPOCH + Math.round((days * DAY_MS) / 1000) * 1000).toISOString();
  return /^\d/.test(iso) ? withoutMidnight(iso.slice(0, 19)) : null;
}

export function withoutMidnight(iso: string): string {
  return iso.replace(/T00:00:00(\.0+)?Z?$/, '');
}

/** Null for what a workbook cannot hold as a date: a year alone, say, or a day before March 1900. */
export function serialOfIso(iso: string): number | null {
  if (!/^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d)?$/.test(iso)) return null;
  const serial = (Date.parse(iso.includes('T') ? `${iso}Z` : iso) - EPOCH) / DAY_MS;
  return serial >= FIRST_TRUE_SERIAL && isoOfSerial(serial, false) === withoutMidnight(iso) ? serial : null;
}
