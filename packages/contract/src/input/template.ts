import { Refusal } from '../failure.ts';
import { limits } from '../limits.ts';
import type { Cells, Column, Row } from '../table.ts';
import { counted, foldName, listed, quoted } from './names.ts';
import { addressInCell, urlsIn } from './webAddress.ts';

// The web app previews questions with this file, so it imports nothing of Node's and only types of zod's.

export interface QuestionOptions {
  /** Such as `Who founded {company}?`. Default: the column `question` or `query`, or the only one. */
  template?: string | null;
  /** The column that names a row's subject, or `none`. Default: the first placeholder. */
  subject?: string | null;
  /** The column that holds each row's own site. */
  siteColumn?: string | null;
  /** Pages that every row starts from. */
  urls?: string[];
  search?: boolean;
  fields?: unknown;
}

export interface RowQuestion {
  query: string;
  subject: string | null;
  /** The pages that the row starts from. */
  urls: string[];
  /** Why the row cannot be asked. */
  flag: { code: string; message: string } | null;
}

/** Literal text, or the column whose cell goes there. */
type Part = string | Column;

/** An escaped brace, `{{column}}` as mail-merge tools write it, or `{column}`, whose own braces are escaped. */
const TOKEN = /\\([{}])|\{\{([^{}]*)\}\}|\{((?:\\[{}]|[^{}])*)\}/g;

const unescaped = (name: string) => name.replace(/\\([{}])/g, '$1');

/** What a spreadsheet shows where a formula gave no value. */
const FORMULA_ERROR = /^#(N\/A|REF!|VALUE!|NAME\?|DIV\/0!|NUM!|NULL!)$/;

/** What stands for a column in a template, on one line. */
export function placeholderFor(column: string): string {
  return `{${column.replace(/\s+/g, ' ').replace(/[{}]/g, '\\$&').replace(/\\$/, '\\ ')}}`;
}

/** The column names that a template asks for, as typed. */
export function placeholdersOf(template: string): string[] {
  return [...template.matchAll(TOKEN)].flatMap(([, , doubled, single]) => doubled ?? single ?? []).map(unescaped);
}

export function isQuestionHeader(header: string): boolean {
  return ['question', 'query', 'questions', 'queries'].includes(foldName(header));
}

/** Checks the template against the columns once, and returns what makes each row's question. */
export function questionMaker(columns: Column[], options: QuestionOptions = {}): (row: Row) => RowQuestion {
  const template = options.template?.trim();
  const { siteColumn, urls: shared = [], search = true } = options;
  const site = siteColumn ? siteColumnOf(columns, siteColumn) : undefined;
  const parts = template ? parseTemplate(template, columns, site) : defaultParts(columns, site, options);
  const placeholders = parts.filter((part) => typeof part !== 'string');
  // A question with no placeholder is asked of each row's site.
  const isOfSite = placeholders.length === 0 && !options.subject;
  const subject = isOfSite ? site : subjectColumn(columns, parts, options.subject);
  const needed = [...new Set(subject ? [...placeholders, subject] : placeholders)];

  return (row) => {
    const texts = new Map(needed.map((column) => [column, placeholderText(cellOf(row.cells, column.name))]));
    const fill = (column: Column) => texts.get(column) || (parts.length > 1 ? `{${column.name}}` : '');
    const query = parts.map((part) => (typeof part === 'string' ? part : fill(part))).join('');
    const empty = needed.filter((column) => !texts.get(column));
    const subjectText = (subject && texts.get(subject)) || null;
    // A page must name the subject, and none would name a cell that holds a whole question.
    const isWholeQuestion =
      subject && !options.subject && isQuestionHeader(subject.name) && readsAsQuestion(subjectText ?? '');
    const address = site ? addressInCell(siteText(row, site, columns)) : null;
    const urls = address ? [address, ...shared] : shared;
    const hasNothingToRead = !search && urls.length + urlsIn(query).length === 0;
    return {
      query: query.slice(0, limits.questionChars),
      subject: isWholeQuestion ? null : subjectText,
      urls,
      flag: flagOf(query, empty) ?? (hasNothingToRead ? noSite(site) : null),
    };
  };
}

export function siteColumnOf(columns: Column[], name: string): Column {
  return namedColumn(columns, name.replace(/^\{(.*)\}$/, '$1'), `The site column ${quoted(name)}`);
}

/** A workbook's cell may show a name, and link to the address. */
function siteText({ cells }: Row, site: Column, columns: Column[]): string {
  const link = columns.find(({ linkOf }) => linkOf === site.name);
  return (link && placeholderText(cellOf(cells, link.name))) || placeholderText(cellOf(cells, site.name));
}

function noSite(site: Column | undefined): RowQuestion['flag'] {
  const cause = site ? `cell ${quoted(site.name)} holds no web address` : 'question names no page';
  return { code: 'no_site', message: `Not researched: this row's ${cause}, and search is off.` };
}

/** Fields and a site say all that a row needs. */
function defaultParts(columns: Column[], site: Column | undefined, { fields, subject }: QuestionOptions): Part[] {
  if (!site || !fields || columns.some(({ name }) => isQuestionHeader(name))) return [questionColumn(columns, site)];
  return ['About ', subjectColumn(columns, [], subject) ?? site];
}

function placeholderText(cell: unknown): string {
  const text = (Array.isArray(cell) ? cell.map(cellText).join(', ') : cellText(cell)).trim();
  return FORMULA_ERROR.test(text) ? '' : text;
}

function flagOf(query: string, empty: Column[]): RowQuestion['flag'] {
  if (empty.length > 0) {
    const names = listed(empty.map((column) => column.name));
    const cells = empty.length === 1 ? `cell ${names} is` : `cells ${names} are`;
    return { code: 'empty_cell', message: `Not researched: this row's ${cells} empty.` };
  }
  if (query.length > limits.questionChars) {
    const sizes = `${counted(query.length)} characters, and the limit is ${counted(limits.questionChars)}`;
    return { code: 'question_too_long', message: `Not researched: this row's question has ${sizes}. Shorten it.` };
  }
  return null;
}

function parseTemplate(template: string, columns: Column[], site: Column | undefined): Part[] {
  const parts: Part[] = [];
  let end = 0;
  for (const match of template.matchAll(TOKEN)) {
    const [token, brace, doubled, single] = match;
    parts.push(template.slice(end, match.index));
    parts.push(
      brace ?? namedColumn(columns, unescaped(doubled ?? single ?? ''), `The template's placeholder ${token}`),
    );
    end = match.index + token.length;
  }
  parts.push(template.slice(end));
  // The same question is a fine one to ask of each row's own site.
  if (!site && parts.every((part) => typeof part === 'string')) {
    const cause = 'The template has no placeholder, so every row would ask the same question.';
    throw new Refusal('invalid', `${cause} Put a column's name in braces. ${columnList(columns)}`);
  }
  return parts.filter((part) => part !== '');
}

function namedColumn(columns: Column[], name: string, asker: string): Column {
  const alike = columnsLike(columns, name);
  const column = alike.length === 1 ? alike[0] : alike.find((candidate) => candidate.name === name.trim());
  if (column) return column;
  const cause = alike.length === 0 ? 'is not a column' : 'fits more than one column: match its letter case';
  throw new Refusal('invalid', `${asker} ${cause}. ${columnList(columns)}`);
}

function columnsLike(columns: Column[], name: string): Column[] {
  const folded = foldName(name);
  return columns.filter((column) => foldName(column.name) === folded);
}

function questionColumn(columns: Column[], site: Column | undefined): Column {
  const others = columns.filter((column) => !column.linkOf && column !== site);
  const column =
    columnsLike(columns, 'question')[0] ??
    columns.find(({ name }) => isQuestionHeader(name)) ??
    (others.length === 1 ? others[0] : undefined);
  if (column) return column;
  const example = `--template "Who founded {${columns[0]?.name ?? 'company'}}?"`;
  const cause = 'No column is named "question" or "query".';
  throw new Refusal('invalid', `${cause} Say what to ask with a template, such as ${example}. ${columnList(columns)}`);
}

function subjectColumn(columns: Column[], parts: Part[], asked: QuestionOptions['subject']): Column | undefined {
  if (asked) {
    if (foldName(asked) === 'none' && columnsLike(columns, asked).length === 0) return undefined;
    return namedColumn(columns, asked.replace(/^\{(.*)\}$/, '$1'), `The subject ${quoted(asked)}`);
  }
  return parts.length === 1 ? undefined : parts.find((part) => typeof part !== 'string');
}

function columnList(columns: Column[]): string {
  return `The columns are: ${listed(columns.map((column) => column.name))}.`;
}

/** A row's own cell: a column named `constructor` must not find the object's. */
export function cellOf(cells: Cells, column: string): unknown {
  return Object.hasOwn(cells, column) ? cells[column] : undefined;
}

/** A cell as it reads in a question or a text file. */
export function cellText(cell: unknown): string {
  if (cell === null || cell === undefined) return '';
  return typeof cell === 'object' ? JSON.stringify(cell) : String(cell);
}

export function endsAsQuestion(text: string): boolean {
  return /[?？؟]$/.test(text.trimEnd());
}

/** Tells a question from a name or a column's label: by its mark, or by being four words or more. */
export function readsAsQuestion(text: string): boolean {
  const unspacedWords = (text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu)?.length ?? 0) / 3;
  return endsAsQuestion(text) || text.trim().split(/\s+/).length + unspacedWords >= 4;
}
