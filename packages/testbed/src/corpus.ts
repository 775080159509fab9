import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

export interface CorpusPage {
  id: string;
  title: string;
  lang: string;
  /** Blank lines separate paragraphs. */
  text: string;
}

export interface Evidence {
  page: string;
  quote: string;
}

export interface Question {
  id: string;
  set: string;
  lang: string;
  question: string;
  answers: string[];
  /** Every quote is needed. Empty when the corpus has no answer. */
  evidence: Evidence[];
  /** The typed values that can be asked for with this question, and the sentence that gives each. */
  fields?: Record<string, { value: unknown; quote: string }>;
}

export interface Corpus {
  pages: CorpusPage[];
  questions: Question[];
}

function parseLines<T>(bytes: Buffer): T[] {
  const lines = bytes.toString().split('\n');
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line));
}

/** Reads a folder that holds `pages.jsonl.gz` and `questions.jsonl`. */
export async function loadCorpus(folder: string): Promise<Corpus> {
  return {
    pages: parseLines(gunzipSync(await readFile(join(folder, 'pages.jsonl.gz')))),
    questions: parseLines(await readFile(join(folder, 'questions.jsonl'))),
  };
}
