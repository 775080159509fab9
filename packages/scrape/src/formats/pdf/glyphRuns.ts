// LiteParse's own runs flatten 10⁶ to 106, fuse close columns, and garble turned or right-to-left text.
// The runs of a page that may have any of these are made here, from its glyphs.
import { oneLine, superscript } from '../writing.ts';
import type { Font, Glyph } from './glyphs.ts';
import {
  type Box,
  bottomOf,
  boxAround,
  isFigure,
  isParted,
  linesOf,
  middleOf,
  type PdfPage,
  type Rule,
  type Run,
  rightOf,
  turning,
  xAfter,
  yAfter,
} from './page.ts';
import { inReadingOrder, rightToLeft } from './rightToLeft.ts';

// All in ems.
const ASCENT = 0.9;
const LINE_HEIGHT = 1.12;
const NARROWEST_SPACE = 0.14;
const WIDEST_SPACE = 0.42;
const WIDEST_JUSTIFIED_SPACE = 2;

interface Word extends Box {
  glyphs: string[];
  font: Font;
  /** The width of the space character that the file puts after it, if any. */
  space: number;
}

/** False for a page of plain prose, which is several times quicker without its glyphs. */
export function needsGlyphs({ runs, width }: PdfPage): boolean {
  const isInMargin = (run: Run) => rightOf(run) < 0.07 * width || run.x > 0.93 * width;
  if (runs.some((run) => (run.rotation && !isInMargin(run)) || rightToLeft.test(run.text))) return true;
  const isShort = ({ text }: Run) => text.length < 25;
  const endsInFigures = ({ text }: Run) => /\d[%)]? \W?\d[\d.,%)]*$/.test(text.slice(-30));
  const isRow = (line: Run[]) =>
    line.some(endsInFigures) ||
    line.some(({ text }) => /(\. ?){5}/.test(text)) ||
    line.filter(isShort).length > 1 ||
    line.slice(1).some(({ text }) => isFigure(text));
  const rows = linesOf(runs).filter(isRow).map(boxAround);
  return rows.some((row, at) => row.y - (rows[at - 1]?.y ?? -Infinity) < 3.5 * row.height);
}

/** The page with runs made from its glyphs, and turned so that most of them are level. */
export function withGlyphRuns(page: PdfPage, glyphs: Glyph[]): PdfPage {
  const byAngle = groupedByAngle(glyphs);
  const [main, ...others] = byAngle
    .sort((a, b) => lengthOf(b[1]) - lengthOf(a[1]))
    .map(([angle, glyphs]) => ({ angle, words: wordsOf(withoutLeaders(withoutOverprint(glyphs))) }));
  if (!main) return page;

  const frame = turnedBox({ x: 0, y: 0, width: page.width, height: page.height }, main.angle);
  const placed = <Place extends Box>(at: Place) => {
    at.x -= frame.x;
    at.y -= frame.y;
    return at;
  };
  const rules = page.rules.map(({ x1, y1, x2, y2 }) => {
    const box = placed(turnedBox({ x: x1, y: y1, width: x2 - x1, height: y2 - y1 }, main.angle));
    return { x1: box.x, y1: box.y, x2: rightOf(box), y2: bottomOf(box) };
  });
  const runs = linesOf(main.words.map(placed)).flatMap((line) => runsOf(line, rules));
  const asides: string[] = [];
  for (const { angle, words } of others) {
    const turnedRuns = linesOf(words).flatMap((line) => runsOf(line, []));
    const boxes = turnedRuns.map((run) => placed({ ...run, ...turnedBox(run, main.angle - angle) }));
    for (const box of boxes) {
      // The headers of narrow columns stand on end, side by side.
      const beside = boxes.filter((other) => Math.abs(bottomOf(other) - bottomOf(box)) < 2);
      const isHeader = (main.angle - angle + 360) % 360 === 90 && beside.length >= 3;
      if (isHeader) runs.push({ ...box, y: bottomOf(box) - box.width, height: box.width });
      else asides.push(box.text);
    }
  }
  return { ...page, width: frame.width, height: frame.height, runs, rules, asides };
}

function groupedByAngle(glyphs: Glyph[]): [angle: number, glyphs: Glyph[]][] {
  const groups = new Map<number, Glyph[]>();
  for (const glyph of glyphs) {
    if (!groups.get(glyph.font.angle)?.push(glyph)) groups.set(glyph.font.angle, [glyph]);
  }
  return [...groups];
}

function lengthOf(glyphs: Glyph[]): number {
  return glyphs.reduce((length, { char }) => length + char.length, 0);
}

function turnedBox(box: Box, angle: number): Box {
  const turn = turning(angle);
  const corners = [box, { x: rightOf(box), y: bottomOf(box) }];
  return boxAround(corners.map(({ x, y }) => ({ x: xAfter(turn, x, y), y: yAfter(turn, x, y), width: 0, height: 0 })));
}

/** Some programs make text bold by printing it again, a hair to the side. */
function withoutOverprint(glyphs: Glyph[]): Glyph[] {
  const printed = new Map<number, Glyph[]>();
  const keyOf = (code: number, x: number, y: number) =>
    ((code & 0x3ff) << 20) | (((x >> 4) & 0x3ff) << 10) | ((y >> 4) & 0x3ff);
  return glyphs.filter((glyph) => {
    const { char, left, baseline, font } = glyph;
    const near = Math.min(0.12 * font.size, 2);
    const code = char.charCodeAt(0);
    // The squares of a 16-point grid that are near it: mostly just one.
    for (let x = (left - near) & ~15; x <= left + near; x += 16) {
      for (let y = (baseline - near) & ~15; y <= baseline + near; y += 16) {
        if (printed.get(keyOf(code, x, y))?.some((other) => isCopy(glyph, other, near))) return false;
      }
    }
    const key = keyOf(code, left, baseline);
    if (!printed.get(key)?.push(glyph)) printed.set(key, [glyph]);
    return true;
  });
}

function isCopy(glyph: Glyph, other: Glyph, near: number): boolean {
  // The two letters of an "ff" ligature have one place too.
  if (other.char !== glyph.char || (other.font === glyph.font && other.left === glyph.left)) return false;
  return Math.abs(other.baseline - glyph.baseline) < near && Math.abs(other.left - glyph.left) < near;
}

/** The dots that lead from a label to its figure are a gap between cells. */
function withoutLeaders(glyphs: Glyph[]): Glyph[] {
  let shapes = '';
  for (const { char } of glyphs) shapes += char === '.' || char === ' ' ? char : 'x';
  const blanked = shapes.replace(/(?: ?\.){5,}/g, (leader) => '_'.repeat(leader.length));
  return blanked === shapes ? glyphs : glyphs.filter((_, at) => blanked[at] !== '_');
}

const isRightToLeft = (char: string) => char >= '\u0590' && rightToLeft.test(char);

function wordsOf(glyphs: Glyph[]): Word[] {
  const words: Word[] = [];
  let last: Glyph | undefined;
  for (const glyph of glyphs) {
    const { left, right, baseline, font } = glyph;
    // Ligatures, and the shapes of Arabic letters.
    const char = glyph.char >= '\ufb00' && glyph.char < '\uff00' ? glyph.char.normalize('NFKC') : glyph.char;
    const word = words.at(-1);
    const gap = word ? (left - rightOf(word)) / word.font.size : Infinity;
    if (char.trim() === '') {
      if (word && last && Math.abs(gap) < WIDEST_SPACE) word.space = right - rightOf(word);
      last = undefined;
      continue;
    }
    const y = baseline - ASCENT * font.size;
    const height = LINE_HEIGHT * font.size;
    const rise = word ? (word.y + ASCENT * word.font.size - baseline) / Math.max(word.font.size, font.size) : 0;
    const isNext = last !== undefined && gap > -0.5 && gap < (glyph.startsWord ? NARROWEST_SPACE : WIDEST_SPACE);
    const isLigature = last?.font === font && last.left === left && last.baseline === baseline;
    // A file may draw right-to-left text in either order, so its glyphs are ordered by their places alone.
    const isFree = isRightToLeft(char) || isRightToLeft(last?.char ?? '');
    const isMark = char >= '\u0300' && /\p{M}/u.test(char);
    if (word && (isLigature || (last && isMark))) {
      // PDFium reverses right-to-left text letter by letter, even within a ligature.
      const letters = word.glyphs.pop();
      word.glyphs.push(isFree && !isMark ? `${char}${letters}` : `${letters}${char}`);
      word.width = Math.max(word.width, right - word.x);
    } else if (word && isNext && !isFree && Math.abs(rise) < 0.7) {
      if (rise < -0.15 && word.font.size < 0.9 * font.size) {
        // The word began with a footnote's mark.
        Object.assign(word, { y, height, font, glyphs: word.glyphs.map(superscript) });
      }
      word.glyphs.push(rise > (font.size < 0.9 * word.font.size ? 0.15 : 0.25) ? superscript(char) : char);
      word.width = Math.max(word.width, right - word.x);
    } else {
      words.push({ x: left, y, width: right - left, height, glyphs: [char], font, space: 0 });
    }
    last = glyph;
  }
  return words;
}

/** In a font of one width, a space is as wide as a letter. Digits have one width in any font, so they do not tell. */
function isTypewriterSpace(before: Word, word: Word): boolean {
  const gap = word.x - rightOf(before);
  const fits = ({ width, glyphs }: Word) => Math.abs(width / glyphs.join('').length - gap) < 0.04 * gap;
  return fits(before) && fits(word) && /\p{L}/u.test([...before.glyphs, ...word.glyphs].join(''));
}

const isNear = (gap: number, other = -1) => Math.abs(other - gap) < 0.08 * gap + 0.03;

/** Justified prose stretches all of a line's spaces alike. `gaps[at]` comes before `line[at]`. */
function isStretched(line: Word[], gaps: number[], at: number): boolean {
  const gap = gaps[at] ?? 0;
  if (gap <= 0.2 || gap >= WIDEST_JUSTIFIED_SPACE || !isNear(gap, gaps[at + 1]) || !isNear(gap, gaps[at + 2]))
    return false;
  const words = line.slice(Math.max(at - 1, 0), at + 3);
  if (gap < 1 && words.slice(0, 3).every(({ space }) => space > 0)) return true;
  return words.filter(({ glyphs }) => /^\p{Ll}+[.,]?$/u.test(glyphs.join(''))).length >= 2;
}

/** Joins the words of a line wherever no more than a space is between them. */
function runsOf(line: Word[], rules: Rule[]): Run[] {
  const gaps = line.map((word, at) => gapBefore(word, at > 0 ? line[at - 1] : word));
  let stretched: number[] | undefined;
  const isJoined = (before: Word, word: Word) => {
    const gap = gapBefore(word, before);
    // Text that runs on under the next cell is not one with it.
    if (!(gap > -0.5) || (gap > 0.2 && isParted(rules, middleOf(word), rightOf(before), word.x))) return false;
    if (gap < Math.max(WIDEST_SPACE, before.space / word.font.size + 0.1) || isTypewriterSpace(before, word))
      return true;
    stretched ??= gaps.filter((_, at) => isStretched(line, gaps, at));
    return stretched.some((other) => isNear(gap, other));
  };
  const groups: Word[][] = [];
  let before: Word | undefined;
  for (const word of line) {
    if (before && isJoined(before, word)) groups.at(-1)?.push(word);
    else groups.push([word]);
    before = word;
  }
  return groups.map(runOf).filter(({ text }) => !/^(\.\.+)?$/.test(text));
}

/** In ems. */
function gapBefore(word: Word, before = word): number {
  return (word.x - rightOf(before)) / word.font.size;
}

function runOf(words: Word[]): Run {
  const glyphs: string[] = [];
  let before: Word | undefined;
  for (const word of words) {
    if (before && gapBefore(word, before) > (before.space ? 0.05 : NARROWEST_SPACE)) glyphs.push(' ');
    for (const glyph of word.glyphs) glyphs.push(glyph);
    before = word;
  }
  const { font, y, height } = words.reduce((widest, word) => (word.width > widest.width ? word : widest));
  const text = oneLine(inReadingOrder(glyphs).replace(/\u00ad$/, '-'));
  const { x, width } = boxAround(words);
  const fontWeight = font.weight > 0 ? font.weight : undefined;
  return { text, x, y, width, height, fontName: font.name, fontSize: font.size, fontWeight };
}
