import type { Effort, ExportFormat, SafeSearch } from '@footnote/contract';
import { type Command, Option } from 'commander';

export interface DocsFlags {
  docs?: string;
}

export interface SearchFlags extends DocsFlags {
  language?: string;
  topK?: number;
  safeSearch?: SafeSearch;
  includeDomain?: string[];
  excludeDomain?: string[];
  fresh?: boolean;
}

export interface ResearchFlags extends SearchFlags {
  iterations?: number;
  effort?: Effort;
  since?: string;
  url?: string[];
  search?: boolean;
  report?: boolean;
  fields?: string;
  webhook?: string;
}

export interface ExportFlags {
  out?: string;
  format?: ExportFormat;
  valuesOnly?: boolean;
}

export interface FormatFlags {
  format: 'text' | 'json';
}

export interface AnswerFlags {
  format: 'text' | 'markdown' | 'json';
}

export interface PagingFlags extends FormatFlags {
  limit?: number;
  cursor?: string;
  contains?: string;
}

export interface RetryFlags {
  include?: string[];
  status?: string[];
  outcome?: string[];
  confidence?: string[];
  field?: string;
  cell?: string;
  contains?: string;
  rows?: string[];
}

/** For an option that may be repeated, or given a comma-separated list. */
export function list(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((item) => item.trim())];
}

export function choice(flags: string, description: string, choices: string[]): Option {
  return new Option(flags, description).choices(choices);
}

export function withFormat(command: Command): Command {
  return command.addOption(choice('--format <format>', 'how to print', ['text', 'json']).default('text'));
}

export function withAnswerFormat(command: Command): Command {
  const format = choice('--format <format>', 'json prints the whole session', ['text', 'markdown', 'json']);
  return command.addOption(format.default('text'));
}

export function withDocs(command: Command): Command {
  return command.option('--docs <dir>', 'research this folder instead of the web');
}

export function withSearch(command: Command): Command {
  return withDocs(command.optionsGroup('Sources:'))
    .option('--language <code>', "such as it or pt-BR (default: the question's own)")
    .option('--include-domain <host>', 'use only this site; may be repeated', list)
    .option('--exclude-domain <host>', 'never use this site; may be repeated', list)
    .option('--top-k <n>', 'results to take from each search, 1 to 20', Number)
    .addOption(choice('--safe-search <level>', 'moderate by default', ['off', 'moderate', 'strict']))
    .option('--fresh', 'skip the caches');
}

export function withResearch(command: Command): Command {
  command
    .optionsGroup('Research:')
    .option('--report', 'plan sub-questions and write a Markdown report')
    .option('--iterations <n>', 'most rounds of searching and reading, 1 to 10 (default: 3)', Number)
    .option('--url <url>', 'start from this page; may be repeated', (url, earlier: string[] = []) => [...earlier, url])
    .option('--no-search', 'use only the given pages and their sites');
  return withFields(command);
}

/** The options that a question, a batch and a list share. */
export function withFields(command: Command): Command {
  command
    .option('--fields <spec>', 'typed values to find: founded:integer,ceo,public:boolean, or a JSON Schema file')
    .addOption(
      choice('--effort <level>', 'how much the model reads; low is one call (default: normal)', [
        'low',
        'normal',
        'high',
      ]),
    )
    .option('--since <age or date>', 'leave out pages known to be older, such as 30d or 2024-03-01')
    .option('--webhook <url>', 'gets a signed POST when the work ends');
  return withSearch(command);
}

export function withExport(command: Command): Command {
  return command
    .option('-o, --out <file>', 'write the results to a .csv, .xlsx or .jsonl file')
    .addOption(choice('--format <format>', "by default, from --out's ending", ['csv', 'xlsx', 'jsonl']))
    .option('--values-only', 'leave the evidence columns out of a .csv or .xlsx file');
}

export function withPaging(command: Command): Command {
  return withFormat(command)
    .option('--contains <text>', 'only those with these words in their question, cells or name')
    .option('--limit <n>', 'how many to list, 1 to 200 (default: 50)', Number)
    .option('--cursor <cursor>', 'carry on from an earlier list');
}

export function withRowChoice(command: Command): Command {
  return command
    .optionsGroup('A choice of rows, which must meet every condition:')
    .option('--status <statuses>', 'completed, failed or cancelled', list)
    .option('--outcome <outcomes>', 'answered, partial or not_found', list)
    .option('--confidence <levels>', 'with a value of low, medium or high confidence', list)
    .addOption(choice('--cell <kind>', 'with such a cell', ['blank', 'candidate', 'corrected', 'doubtful']))
    .option('--field <name>', 'the field that --confidence and --cell look at (default: any)')
    .option('--contains <text>', 'with these words in their question, cells, values or answer')
    .option('--rows <numbers>', 'counting from 1, such as 3,10-20', list);
}
