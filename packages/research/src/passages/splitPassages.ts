import { type Sentence, type Span, sentencesOf } from './sentences.ts';

const PASSAGE_CHARS = 360;
/** A shorter passage says too little alone, and takes in the next paragraph too. */
const SHORT_CHARS = 80;

/** Runs of whole sentences, a few lines long, in order. Together they hold all of the text but white space. */
export function splitPassages(text: string): Span[] {
  const passages: Span[] = [];
  for (const sentence of sentencesOf(text)) {
    const last = passages.at(-1);
    if (last && belongsTo(last, sentence)) last.end = sentence.end;
    else passages.push({ start: sentence.start, end: sentence.end });
  }
  return passages;
}

function belongsTo(passage: Span, sentence: Sentence): boolean {
  if (sentence.kind === 'heading') return false;
  if (passage.end - passage.start < SHORT_CHARS) return true;
  return !sentence.opensBlock && sentence.end - passage.start <= PASSAGE_CHARS;
}
