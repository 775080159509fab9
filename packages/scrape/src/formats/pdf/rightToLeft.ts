export const rightToLeft = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc](?<=[\p{L}\p{M}])/u;
const allRightToLeft = new RegExp(rightToLeft, 'gu');

export function isMostlyRightToLeft(text: string): boolean {
  const count = text.match(allRightToLeft)?.length ?? 0;
  return count > 0 && count >= (text.match(/\p{L}/gu)?.length ?? 0) / 2;
}

type Direction = 'left' | 'right' | 'digit' | 'none';

function directionOf(piece: string): Direction {
  return rightToLeft.test(piece) ? 'right' : /\p{L}/u.test(piece) ? 'left' : /\p{N}/u.test(piece) ? 'digit' : 'none';
}

/** Puts the glyphs of a line, given from the left, in the order in which they are read. */
export function inReadingOrder(glyphs: string[]): string {
  const shown = glyphs.join('');
  if (!rightToLeft.test(shown)) return shown;
  const pieces = withRunsJoined(glyphs);
  const letters = shown.match(/\p{L}/gu) ?? [];
  const isAtBothEnds = [letters[0], letters.at(-1)].every((letter = '') => rightToLeft.test(letter));
  if (isAtBothEnds || isMostlyRightToLeft(shown)) return withBracketsFacingIn(pieces.reverse().join(''));
  const phrases: string[] = [];
  let start = -1;
  for (const piece of pieces) {
    const direction = directionOf(piece);
    if (direction === 'right' && start >= 0) phrases.push(piece + phrases.splice(start).reverse().join(''));
    else phrases.push(piece);
    if (direction === 'left') start = -1;
    else if (direction === 'right') start = phrases.length - 1;
  }
  return phrases.join('');
}

/** Numbers and Latin phrases run from the left even here, so each becomes one piece. */
function withRunsJoined(glyphs: string[]): string[] {
  const kinds = glyphs.map((glyph) => {
    const direction = directionOf(glyph);
    if (direction !== 'none') return { left: 'L', right: 'R', digit: '0' }[direction];
    return /^[%٪°\p{Sc}]$/u.test(glyph) ? '%' : /^[-.,:/٫٬]$/.test(glyph) ? '.' : ' ';
  });
  return [...kinds.join('').matchAll(/0*L(?:[^R]*L)?0*(?:[ .]0+)*|%?0+(?:\.0+)*%?|./g)].map(({ 0: run, index }) =>
    glyphs.slice(index, index + run.length).join(''),
  );
}

/** Files differ in whether they name a mirrored bracket by its shape or by its meaning. Its place tells. */
function withBracketsFacingIn(text: string): string {
  return text
    .replace(/(?<=^|\s)[)\]](?=\S)/g, (bracket) => (bracket === ')' ? '(' : '['))
    .replace(/(?<=\S)[([](?=$|[\s.,:;،])/g, (bracket) => (bracket === '(' ? ')' : ']'));
}
