import type { LayoutBlock } from '@llamaindex/liteparse';
import { oneLine, tableText } from '../writing.ts';
import type { AlignedTable } from './findTables.ts';
import { type Box, bottomOf, boxAround, holds, linesOf, overlapOf, type PdfPage, type Run, rightOf } from './page.ts';

interface Block {
  kind: LayoutBlock['kind'];
  /** `## `, `- `, `3. ` or nothing. */
  marker: string;
  text: string;
  box?: Box;
}

type TextLine = Box & { text: string };

const unspacedScript = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}、。，ー]/u;
const listMarker = /^(\(?\d{1,2}[.)]|[•◦▪■●‣]) /;
const labelled = /^\p{Lu}[^:.]{1,30}(:| =| \|) /u;
const sentenceEnd = /[.!?:。！？]["'”’)]?$/;
const FULL_LINE_CHARS = 25;

export function rowsOfBlock({ header, rows = [] }: LayoutBlock, runs: Run[]): string[][] {
  const texts = [...(header ? [header] : []), ...rows].map((row) => row.map(({ text }) => oneLine(text)));
  return withRunsWhole(texts, runs);
}

/** A page's blocks in reading order, with `tables` where they stand among them. */
export function pageText(page: PdfPage, layout: LayoutBlock[], tables: AlignedTable[]): string {
  const blocks = layout.map((block) => blockOf(block, page.runs)).filter(({ text }) => text !== '');
  for (const { box, rows } of tables.toSorted((a, b) => a.box.y - b.box.y)) {
    const isInLine = (block: Block) => block.box !== undefined && overlapOf(block.box, box) > 0;
    const above = blocks.findLastIndex((block) => isInLine(block) && (block.box?.y ?? 0) < box.y);
    blocks.splice(above + 1, 0, { kind: 'table', marker: '', text: tableText(rows), box });
  }
  const text = joinBlocks(blocks);
  return [text, ...droppedLines(page, text), ...page.asides].filter(Boolean).join('\n\n');
}

function blockOf(block: LayoutBlock, runs: Run[]): Block {
  const { kind, level = 1, bbox: box } = block;
  if (kind === 'table') return { kind, marker: '', text: tableText(rowsOfBlock(block, runs)), box };
  if (block.lines) {
    const gap = kind === 'code' ? ' ' : ' | ';
    const lines = block.lines.map((line) => oneLine(line.trim().replace(/ {2,}/g, gap)));
    return { kind, marker: '', text: lines.filter(Boolean).join('\n'), box };
  }
  const bullet = block.ordered && block.marker ? block.marker : '-';
  const marker = kind === 'heading' ? `${'#'.repeat(level)} ` : kind === 'list_item' ? `${bullet} ` : '';
  // LiteParse adds Markdown to a block's text, and joins all of its lines. The lines themselves have neither fault.
  const lines = box ? inReadingOrder(runs.filter((run) => holds(box, run))) : [];
  const own = kind === 'heading' ? lines.map(lineText).join(' ') : joinLines(lines);
  const unmarked =
    kind === 'list_item' && block.marker && own.startsWith(block.marker) ? own.slice(block.marker.length) : own;
  const isSame = unmarked === block.text || withoutSigns(unmarked).length === withoutSigns(block.text ?? '').length;
  const theirs = own.includes('*') ? block.text : block.text?.replaceAll('*', '');
  return { kind, marker, text: isSame ? unmarked.trim() : oneLine(theirs ?? ''), box };
}

/** LiteParse cuts a label that spans columns into a piece for each. */
function withRunsWhole(rows: string[][], runs: Run[]): string[][] {
  const texts = new Set(runs.map(({ text }) => text));
  return rows.map((row) => {
    const whole = row.filter(Boolean).join(' ');
    const first = row.findIndex(Boolean);
    return texts.has(whole) && !/\d/.test(whole) ? row.map((_, at) => (at === first ? whole : '')) : row;
  });
}

/** LiteParse reads across two columns of prose where they are only a few lines long. */
function inReadingOrder(runs: Run[]): Run[][] {
  const lines = linesOf(runs);
  const gutter = lines.find((line) => line.length === 2)?.[1]?.x ?? 0;
  const left = runs.filter((run) => rightOf(run) < gutter - run.height);
  const right = runs.filter((run) => run.x > gutter - run.height);
  const isProse = (side: Run[]) => side.some(({ text }) => /^\p{Ll}\S*( \S+){4}/u.test(text));
  const isTwoColumns = left.length + right.length === runs.length && isProse(left) && isProse(right);
  return isTwoColumns ? [...linesOf(left), ...linesOf(right)] : lines;
}

function withoutSigns(text: string): string {
  return text.replace(/[\s*_`~|\\]+/g, '');
}

function lineText(line: Run[]): string {
  const texts = line.map((run, at) => {
    const before = line[at - 1];
    if (!before) return run.text;
    const gap = (run.x - rightOf(before)) / run.height;
    return `${gap > 2 && /[\p{L}\d]{2}[^.)]?$/u.test(before.text) ? ' | ' : gap > 0.1 ? ' ' : ''}${run.text}`;
  });
  return oneLine(texts.join(''));
}

/** Joins the lines that wrapped, so that a sentence can be quoted whole, and keeps those apart that were ended. */
function joinLines(runs: Run[][]): string {
  const lines = runs.map((line) => ({ ...boxAround(line), text: lineText(line) }));
  const steps = lines.map((line, at) => (lines[at + 1]?.y ?? line.y) - line.y);
  const leading = Math.min(...steps.filter((step) => step > 0));
  const areAllShort = lines.length < 8 && lines.every(({ text }) => text.length < FULL_LINE_CHARS);
  return lines
    .map((line, at) => {
      const next = lines[at + 1];
      if (!next) return line.text;
      if (next.y - line.y > Math.max(1.6 * leading, 1.8 * line.height)) return `${line.text}\n\n`;
      const around = lines.slice(Math.max(0, at - 4), at + 5).filter((other) => overlapOf(other, line) > 0);
      return line.text + jointOf(line, next, areAllShort ? Infinity : rightOf(boxAround([line, ...around])));
    })
    .join('');
}

function jointOf(line: TextLine, next: TextLine, margin: number): string {
  if (unspacedScript.test(line.text.at(-1) ?? '') && unspacedScript.test(next.text[0] ?? '')) {
    return margin - rightOf(line) < 3 * line.height || margin === Infinity ? '' : '\n';
  }
  // A line that had room for the next word was ended on purpose.
  const nextWord = ((next.text.indexOf(' ') + 1 || next.text.length) / next.text.length) * next.width;
  const room = 1 - (line.width + nextWord) / (margin - line.x);
  const isFinished = sentenceEnd.test(line.text);
  const both = (pattern: RegExp) => pattern.test(line.text) && pattern.test(next.text);
  if (!isFinished && /^\p{Ll}/u.test(next.text)) return room > 0.6 && both(/\d$/) ? '\n' : ' ';
  if (both(labelled) || both(listMarker) || (isFinished && listMarker.test(next.text))) return '\n';
  if (line.text.length < FULL_LINE_CHARS && next.x < line.x - line.height) return '\n\n';
  if (isFinished) return room > 0.15 ? '\n\n' : ' ';
  if (room > 0.4) return '\n';
  return /\S–$/.test(line.text) ? '' : ' ';
}

function joinBlocks(blocks: Block[]): string {
  const joined: Block[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    if (!last || !runsOn(last, block)) {
      joined.push(block);
      continue;
    }
    if (last.kind === 'heading') Object.assign(last, { kind: 'paragraph', marker: '' });
    Object.assign(last, { text: `${last.text} ${block.text}`, box: block.box });
  }
  return joined
    .map(({ kind, marker, text }, at) => {
      const isSameList = kind === 'list_item' && joined[at - 1]?.kind === kind;
      return `${at === 0 ? '' : isSameList ? '\n' : '\n\n'}${marker}${text}`;
    })
    .join('');
}

/** A sentence runs on at the top of the next column, and from a first line that opens in bold and so seems a heading. */
function runsOn(last: Block, block: Block): boolean {
  if (block.kind !== 'paragraph' || !/heading|paragraph|list_item/.test(last.kind)) return false;
  if (!last.box || !block.box || sentenceEnd.test(last.text)) return false;
  const drop = block.box.y - bottomOf(last.box);
  const isNextLine = Math.abs(drop) < 5 && overlapOf(last.box, block.box) > 0;
  if (!/^\p{Ll}/u.test(block.text)) return isNextLine && last.kind === 'heading' && /^[^a-z]+: /.test(last.text);
  return isNextLine || (last.kind !== 'heading' && drop < 0 && last.text.length > FULL_LINE_CHARS);
}

/** The lines with a figure or word that the layout lost, as it may in what it takes for a table. */
function droppedLines({ runs }: PdfPage, text: string): string[] {
  let cursor = 0;
  // Nearly every run is there just as it is, a little after the one before it.
  const doubtful = runs.filter((run) => {
    const at = text.indexOf(run.text, cursor);
    cursor = at >= 0 ? at : text.indexOf(run.text);
    return cursor < 0;
  });
  if (doubtful.length === 0) return [];
  const kept = text.replace(/\s/g, '');
  let from = 0;
  const isKept = (word: string) => {
    // Nearly every word follows the one before it, so the search is short.
    const next = kept.indexOf(word, from);
    from = next >= 0 ? next : kept.indexOf(word);
    return from >= 0;
  };
  const isLost = (run: string) =>
    !isKept(run.replace(/\s/g, '')) && !(run.match(/[\p{L}\d]{2,}|\d/gu) ?? []).every(isKept);
  const lost = new Set(doubtful.filter((run) => isLost(run.text)));
  if (lost.size === 0) return [];
  return linesOf(runs)
    .filter((line) => line.some((run) => lost.has(run)))
    .map((line) => line.map((run) => oneLine(run.text)).join(' | '));
}
