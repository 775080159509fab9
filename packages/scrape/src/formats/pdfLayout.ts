import { collapseSpace } from '../html/blocks.ts';

/** A run of text as pdf.js reports it. */
export interface TextRun {
  str: string;
  transform: number[];
  width: number;
}

export interface Line {
  text: string;
  left: number;
  right: number;
  /** Of the baseline; it falls down the page. */
  y: number;
  size: number;
  /** Its words stand in columns. */
  isRow: boolean;
}

const bullet = /^(?:[•◦▪■●‣\uf0b7\uf0a7]\s*|[-*]\s+)/;
const numbering = /^\(?\d{1,2}[.)]\s/;
const sentenceEnd = /[.!?:。！？]["'”’)]?$/;
const lowerCaseStart = /^\p{Ll}/u;
const usualCompound =
  /^(self|well|non|cross|(twen|thir|for|fif|six|seven|eigh|nine)ty)-|-(based|known|owned|term|year|old|scale)$/;
const unspacedScript = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}、。，ー]/u;

export function toLines(runs: TextRun[]): Line[] {
  const lines: Line[] = [];
  let spaced = false;
  for (const { str, transform, width } of runs) {
    if (str.trim() === '') {
      spaced ||= str !== '';
      continue;
    }
    // Measured along the direction of writing, so that a page turned on its side reads like any other.
    const [a = 1, b = 0, c = 0, d = 1, pageX = 0, pageY = 0] = transform;
    const scale = Math.hypot(a, b) || 1;
    const left = (pageX * a + pageY * b) / scale;
    const y = (pageY * a - pageX * b) / scale;
    const size = Math.hypot(c, d);
    const line = lines.at(-1);
    if (line && Math.abs(line.y - y) < 0.6 * Math.max(size, line.size)) {
      const gap = Math.max(left - line.right, line.left - left - width) / size;
      const startsCell = gap > 2 && line.text.replace(bullet, '').length > 0 && !/^[\d.]+\.$/.test(line.text);
      // A raised footnote mark must not become the last digit of the number before it.
      const isRaised = y - line.y > 0.2 * line.size && /^\d/.test(str) && /\d/.test(line.text.at(-1) ?? '');
      line.text += (startsCell ? ' | ' : spaced || isRaised || gap > 0.15 ? ' ' : '') + str;
      line.isRow ||= startsCell;
      if (width > line.right - line.left) Object.assign(line, { y, size });
      line.left = Math.min(line.left, left);
      line.right = Math.max(line.right, left + width);
    } else {
      lines.push({ text: str, left, right: left + width, y, size, isRow: false });
    }
    spaced = false;
  }
  return lines.map((line) => ({ ...line, text: collapseSpace(line.text.replace(/\u00ad$/, '-')) }));
}

/** Each page's text, with its lines joined into paragraphs so that a sentence can be quoted whole. */
export function toPageTexts(pages: Line[][]): string[] {
  const lines = pages.flat();
  const bodySize = commonest(lines.map((line) => [Math.round(line.size), line.text.length]));
  const spacings = lines.map((line, index): [number, number] => [spacing(lines[index - 1] ?? line, line), 1]);
  const usualSpacing = commonest(spacings.filter(([value]) => value > 0.8 && value < 2.6)) || 1.2;
  const words = new Set(lines.flatMap((line) => wholeWords(line.text)));

  return pages.map((page) =>
    toParagraphs(page, usualSpacing)
      .map((paragraph) => {
        const text = joinLines(paragraph, words);
        const isHeading = (paragraph[0]?.size ?? 0) > 1.15 * bodySize && text.length < 150 && !text.endsWith('.');
        return isHeading && !paragraph[0]?.isRow ? `# ${text}` : text.replace(bullet, '- ');
      })
      .join('\n\n'),
  );
}

function spacing(above: Line, below: Line): number {
  return Math.round((10 * (above.y - below.y)) / below.size) / 10;
}

function commonest(weighted: [value: number, weight: number][]): number {
  const totals = new Map<number, number>();
  for (const [value, weight] of weighted) totals.set(value, (totals.get(value) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

function toParagraphs(lines: Line[], usualSpacing: number): Line[][] {
  const paragraphs: Line[][] = [];
  for (const line of lines) {
    const paragraph = paragraphs.at(-1);
    if (paragraph && continues(paragraph, line, usualSpacing)) paragraph.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

function continues(paragraph: Line[], line: Line, usualSpacing: number): boolean {
  const last = paragraph.at(-1);
  if (!last || Math.abs(last.size - line.size) > 0.12 * line.size || bullet.test(line.text)) return false;
  if (last.isRow && line.isRow) return true;
  const finished = sentenceEnd.test(last.text);
  const drop = spacing(last, line);
  const isNextLine = drop > 0 && drop <= 1.25 * usualSpacing;
  // A sentence runs on even at the top of the next column, but not from a short line such as a running header.
  const isFull = last.right - last.left > 0.7 * (line.right - line.left);
  if (!finished && lowerCaseStart.test(line.text)) return isNextLine || (isFull && drop < 3);
  if (last.isRow || line.isRow || !isNextLine) return false;
  if (finished && (numbering.test(line.text) || (paragraph.length > 1 && line.left > last.left + line.size))) {
    return false;
  }
  // A line that had room for the next word was ended on purpose.
  const margin = Math.max(line.right, paragraph.at(-2)?.right ?? 0);
  const nextWord = ((line.text.indexOf(' ') + 1 || 1) / line.text.length) * (line.right - line.left);
  return margin - last.right - nextWord < (finished ? 0.15 : 0.4) * (margin - last.left);
}

function joinLines(lines: Line[], words: Set<string>): string {
  return lines
    .map(({ text, isRow }, index) => {
      const next = lines[index + 1];
      if (!next) return text;
      if (isRow && next.isRow) return `${text}\n`;
      if (/\S[-–]$/.test(text)) return isBrokenWord(text, next.text, words) ? text.slice(0, -1) : text;
      return unspacedScript.test(text.at(-1) ?? '') && unspacedScript.test(next.text[0] ?? '') ? text : `${text} `;
    })
    .join('');
}

/** The words of a line, without those at its ends, which may be halves. */
function wholeWords(text: string): string[] {
  return (text.toLowerCase().match(/[\p{L}-]+/gu) ?? []).slice(1).filter((word) => !word.endsWith('-'));
}

/** Tells "exam-ple" from "well-known" by how the rest of the document spells them. */
function isBrokenWord(line: string, nextLine: string, words: Set<string>): boolean {
  const head = /(\p{L}+)-$/u.exec(line.slice(-40))?.[1]?.toLowerCase();
  const tail = /^\p{Ll}+/u.exec(nextLine)?.[0];
  if (!head || !tail) return false;
  if (words.has(head + tail)) return true;
  const compound = `${head}-${tail}`;
  return !words.has(compound) && !usualCompound.test(compound) && !(words.has(head) && words.has(tail));
}
