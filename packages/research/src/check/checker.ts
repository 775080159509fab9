import { oneLine } from '@footnote/contract/render';
import { withoutMarks } from '@footnote/text';
import { answerCheck, detailCheck, fitCheck, supportCheck } from '../prompts/checks.ts';
import type { ModelClient } from '../prompts/modelClient.ts';
import type { Passage } from '../work.ts';
import { compareLiterals, type Literals, wordsAdded } from './literals.ts';

/** The least probability of "yes" at which a claim stands. docs/benchmarks.md has the labelled claims behind them. */
const LEAST = { supported: 0.3, answers: 0.3, shortAnswer: 0.55, withMissingLiterals: 0.97 };

/**
 * A small model approves a statement that adds a detail. So one with several words of its own is also asked about its
 * details, and each such word raises the odds that it needs.
 */
const DETAILS = { fromWords: 5, logOdds: -5, aWord: 0.4, aLiteral: 1 };
const FIGURE = /^\d|^the date$/;

export interface Verdict {
  /** Why the claim does not stand, in words for the model and the user. Null if it does. */
  refusal: string | null;
  /** The check's probability of "yes". Null when no model was asked. */
  probability: number | null;
}

/** An answer that stands on less than this is shown, but its question is not called answered. */
const SURE = { answer: 0.95, statement: 0.7 };

export function isSure(answer: Verdict, statements: Verdict[]): boolean {
  return (
    (answer.probability ?? 1) >= SURE.answer &&
    statements.every(({ probability }) => (probability ?? 1) >= SURE.statement)
  );
}

/** Decides whether a claim stands: code compares the letters, and a model judges the meaning. */
export class Checker {
  /** Without a client, only the letters are compared. */
  constructor(private readonly client: ModelClient | null) {}

  /** Whether the quotes prove a statement. */
  async supports(statement: string, quotes: Passage[], question: string): Promise<Verdict & Literals> {
    const literals = compareLiterals(statement, quotes, question);
    if (quotes.some(({ excerpt }) => isCopy(statement, excerpt))) {
      return { ...literals, refusal: null, probability: null };
    }
    const { missing, workings } = literals;
    const added = this.client ? await wordsAdded(statement, quotes, question) : 0;
    const isReworded = added >= DETAILS.fromWords;
    // In a reworded statement a name may be spelt another way, so names count in the second question instead.
    const strict = isReworded ? { ...literals, missing: missing.filter((each) => FIGURE.test(each)) } : literals;
    const prompt = supportCheck(statement, quotes, workings);
    const verdict = await this.#judge(prompt, quotes, strict, LEAST.supported, 'is not what it says');
    if (verdict.refusal || !isReworded || !this.client) return { ...literals, ...verdict };

    const logOdds = DETAILS.logOdds + DETAILS.aWord * added + DETAILS.aLiteral * missing.length;
    const least = Math.min(LEAST.withMissingLiterals, 1 / (1 + Math.exp(-logOdds)));
    const addsNothing = (await this.client.probabilityOfYes(detailCheck(statement, quotes, workings))) >= least;
    return { ...literals, ...verdict, refusal: addsNothing ? null : 'that says more than the passage does' };
  }

  /** Whether, going by the quotes, this is the answer to the question, or at least a `part` of it. */
  answers(
    question: string,
    answer: string,
    quotes: Passage[],
    literals: Literals,
    form?: 'short' | 'part',
  ): Promise<Verdict> {
    const prompt = answerCheck(question, answer, quotes, literals.workings, form === 'part');
    // A few words are easier to approve than a sentence, and have had no other check.
    const least = form === 'short' ? LEAST.shortAnswer : LEAST.answers;
    return this.#judge(prompt, quotes, literals, least, 'does not answer the question');
  }

  /** Whether, going by the quotes, the named thing is one of those described. */
  fits(description: string, name: string, quotes: Passage[]): Promise<Verdict> {
    const literals = { missing: [], impossible: [], workings: [] };
    return this.#judge(fitCheck(description, name, quotes), quotes, literals, LEAST.shortAnswer, 'does not fit');
  }

  async #judge(prompt: string, quotes: Passage[], literals: Literals, least: number, fault: string): Promise<Verdict> {
    const absent = [...new Set([...literals.impossible, ...literals.missing])];
    const refusal = absent.length > 0 ? `the passage does not have ${absent.join(', ')}` : `that ${fault}`;
    if (quotes.length === 0) return { refusal: 'it cites no passage', probability: null };
    if (literals.impossible.length > 0) return { refusal, probability: null };
    if (!this.client) return { refusal: absent.length > 0 ? refusal : null, probability: null };
    const probability = await this.client.probabilityOfYes(prompt);
    const stands = probability >= (absent.length > 0 ? LEAST.withMissingLiterals : least);
    return { refusal: stands ? null : refusal, probability };
  }
}

/** Whole sentences, word for word. A part of one may have lost its "not" or its "million". */
function isCopy(statement: string, excerpt: string): boolean {
  const text = oneLine(withoutMarks(excerpt));
  const at = text.indexOf(statement);
  const endsSentence = (part: string) => /\p{Sentence_Terminal}\p{P}{0,2} ?$/u.test(part.slice(-4));
  const end = at + statement.length;
  const isWholeToTheEnd = end === text.length || (endsSentence(statement) && !/\d/.test(text.charAt(end)));
  return at >= 0 && (at === 0 || endsSentence(text.slice(0, at))) && isWholeToTheEnd;
}
