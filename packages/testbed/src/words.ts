const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;
const segmenter = new Intl.Segmenter('en', { granularity: 'word' });

/** Lower-case words, unstemmed. The segmenter is slow, so only scripts without spaces go through it. */
export function words(text: string): string[] {
  const runs = text.toLowerCase().match(WORD) ?? [];
  if (!UNSPACED.test(text)) return runs;
  return runs.flatMap((run) => Array.from(segmenter.segment(run), ({ segment }) => segment));
}

/** The testbed's meter: a token is four bytes. */
export function countTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}
