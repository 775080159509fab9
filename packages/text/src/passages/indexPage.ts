import { LRUCache } from 'lru-cache';
import type { Page } from '../document.ts';
import { termsOf, titleTermsOf } from '../language/terms.ts';
import type { TimeSlice } from '../timeSlice.ts';
import { LIST_ITEM, type Sentence, type Span, sentencesOf } from './sentences.ts';

/** What the sentences under it are about: a heading, a table's header row, a list's introduction, a fact's place. */
export interface Section {
  label: string;
  terms: Set<string>;
}

export interface IndexedSentence extends Span {
  /** A `fragment` is a short line that is no sentence, such as a label or its value. An `item` opens a list's item. */
  role: 'heading' | 'row' | 'item' | 'fragment' | 'prose' | 'fact';
  /** A heading's depth, from 1. Otherwise 0. */
  level: number;
  /** A run of fragments counts as one paragraph, and so does a list. */
  paragraph: number;
  isCut: boolean;
  terms: string[];
  section: Section | null;
}

interface TextIndex {
  /** The page's text, then its facts. Every span points into this. */
  text: string;
  sentences: IndexedSentence[];
  /** The positions in `sentences` at which each term occurs, rising. */
  postings: Map<string, number[]>;
}

export interface IndexedPage extends Page, TextIndex {
  /** The page as it was read, whose text is without its facts. */
  asRead: Page;
  titleTerms: Set<string>;
  /** Those of its whole title and its site's name, which every sentence may leave unsaid. */
  topicTerms: Set<string>;
  /** What its sentences' scores are multiplied by. */
  weight: number;
}

const CACHED_BYTES = 24 * 2 ** 20;
const FRAGMENT_CHARS = 60;
const LABEL_CHARS = { heading: 120, header: 240 };
const TABLE_OPENING_CHARS = 1_000;
const STEP = /^\p{L}{3,10} \d{1,2}[:.)] /u;
const SENTENCE_END = /[.!?…。！？]["'”’)]?(?:\[\d+\])*$/;

// Later iterations, and a batch's other rows, read the same pages again.
const recent = new LRUCache<string, TextIndex>({
  maxSize: CACHED_BYTES,
  sizeCalculation: ({ text, sentences, postings }) =>
    500 + text.length * 4 + sentences.length * 200 + postings.size * 120,
});

export async function indexPage(page: Page, timeSlice: TimeSlice): Promise<IndexedPage> {
  const text = [page.text, ...(page.facts ?? []).map((fact) => fact.text)].join('\n\n');
  let index = recent.get(page.url);
  if (index?.text !== text) {
    index = { text, sentences: [], postings: new Map() };
    await addText(index, page.text, timeSlice);
    addFacts(index, page);
    recent.set(page.url, index);
  }
  const topicTerms = new Set(termsOf(`${page.title.slice(0, 200)} ${page.siteName ?? ''}`));
  return { ...page, ...index, asRead: page, titleTerms: new Set(titleTermsOf(page.title)), topicTerms, weight: 1 };
}

export function textAt({ text, sentences }: IndexedPage, position: number): string {
  const sentence = sentences[position];
  return sentence ? text.slice(sentence.start, sentence.end) : '';
}

export function isNumbered(text: string): boolean {
  return /^#?\d{1,3}(?:[.):]| [-–—|]) /.test(text) || STEP.test(text);
}

async function addText(index: TextIndex, text: string, timeSlice: TimeSlice): Promise<void> {
  const headings = new Headings();
  let paragraph = 0;
  let listOrTable: Section | null = null;
  for (const sentence of sentencesOf(text)) {
    if (timeSlice.isDue()) await timeSlice.yield();
    const { end, opensBlock, isCut } = sentence;
    const role = roleOf(sentence, text);
    const level = role === 'heading' ? text.indexOf(' ', sentence.start) - sentence.start : 0;
    const start = role === 'heading' ? Math.min(end, sentence.start + level + 1) : sentence.start;
    const words = text.slice(start, end);
    if (!/[\p{L}\p{N}]/u.test(words)) continue;
    const last = index.sentences.at(-1);
    // A row says nothing about its neighbours.
    if (role === 'row' || (opensBlock && !(role === 'fragment' && last?.role === role))) paragraph++;
    if (role === 'heading') headings.enter(words, level);

    const endsTable = last?.role === 'row' && (opensBlock || role !== 'row');
    if (endsTable || role === 'heading' || (opensBlock && role !== 'item')) listOrTable = null;
    const before = last && last.role !== 'heading' && last.role !== 'item' ? text.slice(last.start, last.end) : '';
    if (role === 'item' && /[:：]$/.test(before)) listOrTable ??= headings.over(before);
    const section = listOrTable ?? headings.current;
    add(index, { start, end, role, level, paragraph, isCut, terms: termsOf(words), section });
    const opensTable = role === 'row' && (opensBlock || last?.role !== 'row');
    if (opensTable && isHeader(text.slice(start, start + TABLE_OPENING_CHARS))) listOrTable = headings.over(words);
  }
  headings.tellTwinsApart();
}

function addFacts(index: TextIndex, { text, facts = [] }: Page): void {
  let end = text.length;
  for (const [at, fact] of facts.entries()) {
    const start = end + 2;
    end = start + fact.text.length;
    const section = { label: fact.where, terms: new Set(termsOf(fact.where)) };
    add(index, {
      start,
      end,
      role: 'fact',
      level: 0,
      paragraph: -1 - at,
      isCut: false,
      terms: termsOf(fact.text),
      section,
    });
  }
}

function roleOf({ start, end, kind, opensBlock }: Sentence, text: string): IndexedSentence['role'] {
  if (kind !== 'prose') return kind;
  const words = text.slice(start, end);
  const opensLine = opensBlock || /\n[ \t]*$/.test(text.slice(Math.max(0, start - 20), start));
  if (opensLine && (LIST_ITEM.test(words) || STEP.test(words))) return 'item';
  const isWholeLine = opensBlock && /^[ \t]*(?:\n|$)/.test(text.slice(end, end + 4));
  return isWholeLine && words.length <= FRAGMENT_CHARS && !SENTENCE_END.test(words) ? 'fragment' : 'prose';
}

/** Whether the row that `table` starts with is its header. With two columns it is a label and its value, unless figures follow. */
function isHeader(table: string): boolean {
  const rows = (table.split('\n\n', 1)[0] ?? '').split('\n', 4).filter((row) => /[\p{L}\p{N}]/u.test(row));
  const [first = [], ...rest] = rows.map((row) =>
    row
      .replace(/\|$/, '')
      .split('|')
      .slice(row.startsWith('|') && row.endsWith('|') ? 1 : 0),
  );
  const isValue = (cell = '') => /^\W{0,4}(?:\d|(?:yes|no)\W*$)/i.test(cell);
  const isYear = /^ *(?:19|20)\d\d *$/.test(first[1] ?? '') && first[0]?.trim() === '';
  if (first.length !== 2 || isYear || /^[^\n]*\n[|: ]*-{3}/.test(table)) return true;
  return !isValue(first[1]) && rest.length > 0 && rest.every((cells) => isValue(cells[1]));
}

interface Heading extends Section {
  level: number;
  parent: Heading | null;
}

/** The headings that a reader of the text is under. */
class Headings {
  current: Heading | null = null;
  readonly #byLabel = new Map<string, Heading[]>();

  enter(text: string, level: number): void {
    let parent = this.current;
    while (parent && parent.level >= level) parent = parent.parent;
    const label = text.trim().slice(0, LABEL_CHARS.heading);
    const inherited = parent && parent.level > 1 ? parent.label : '';
    this.current = { label, terms: new Set(termsOf(`${inherited} ${label}`)), level, parent };
    const twins = this.#byLabel.get(label) ?? [];
    twins.push(this.current);
    this.#byLabel.set(label, twins);
  }

  /** The section of a list or table under the current heading. */
  over(lead: string): Section {
    const own = lead.trim().slice(0, LABEL_CHARS.header);
    const label = this.current && this.current.level > 1 ? `${this.current.label} > ${own}` : own;
    return { label, terms: new Set([...(this.current?.terms ?? []), ...termsOf(own)]) };
  }

  /** "Price" under each of several plans says nothing without its plan. */
  tellTwinsApart(): void {
    for (const [label, twins] of this.#byLabel) {
      if (twins.every(({ parent }) => parent === twins[0]?.parent)) continue;
      for (const twin of twins) if (twin.parent) twin.label = `${twin.parent.label} > ${label}`;
    }
  }
}

function add({ postings, sentences }: TextIndex, sentence: IndexedSentence): void {
  const position = sentences.push(sentence) - 1;
  for (const term of sentence.terms) {
    const positions = postings.get(term);
    if (!positions) postings.set(term, [position]);
    else if (positions.at(-1) !== position) positions.push(position);
  }
}
