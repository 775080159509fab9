import { W } from '../passages/rankSentences.ts';
import { withoutMarks } from '../prompts/withoutMarks.ts';
import { oneLine } from '../render/escape.ts';
import { type Finding, passagesNumbered, type Topic, type Work } from '../work.ts';

const ANSWER_CHARS = 1_500;
const MOST_QUOTES = 5;
/** Quotation marks, a citation mark and a blank line. */
const FRAME_CHARS = 9;
/** A further quote must cover this much of what the best one does. */
const NEAR_THE_BEST = 0.6;

/** The few best passages as findings, or none if even the best has little to do with the question. */
export function quotesFor(work: Work, topic: Topic): Finding[] {
  const passages = passagesNumbered(work, topic.offered);
  const best = Math.max(0, ...passages.map(({ relevance = 1 }) => relevance));
  if (best < W.rel) return [];
  const quotes: Finding[] = [];
  let left = ANSWER_CHARS;
  for (const { index, excerpt, relevance = 1 } of passages) {
    const statement = oneLine(withoutMarks(excerpt));
    if (relevance < best * NEAR_THE_BEST || statement.length + FRAME_CHARS > left) continue;
    left -= statement.length + FRAME_CHARS;
    if (quotes.push({ statement, passages: [index], quoted: true }) === MOST_QUOTES) break;
  }
  return quotes;
}
