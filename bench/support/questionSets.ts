// The questions on which a real model is scored, each set with its web and its rule for a right answer.
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Corpus, type Handler, loadCorpus } from '@footnote/testbed';
import { sample } from '../peers/sample.ts';
import { loadSet, type SavedPage } from '../realPages/data.ts';

export interface ScoredQuestion {
  question: string;
  kind: string;
  /** Null if the pages have no answer. */
  gold: string | null;
  isRight(answer: string): boolean;
}

export interface QuestionSet {
  web: { corpus: Corpus; routes?: Record<string, Handler> };
  questions: ScoredQuestion[];
}

/** DIR/real/score.mjs */
interface Scoring {
  statesGold(answer: string, golds: string[]): boolean;
  isAnswered(question: { mustSay: string[][] }, given: { outcome: string; finalAnswer: string }): boolean;
}

/** Sets take turns, so that a shorter run has the same mix, and its replies serve a longer one. */
const MIX = ['single', 'multi', 'single', 'none'];

const scoringIn = (data: string): Promise<Scoring> => import(pathToFileURL(resolve(data, 'real/score.mjs')).href);

export async function corpusQuestions(data: string, count: number, seed: string): Promise<QuestionSet> {
  const [corpus, { statesGold }] = await Promise.all([loadCorpus(join(data, 'questions')), scoringIn(data)]);
  const shuffled = sample(corpus.questions, corpus.questions.length, seed);
  const bySet = new Map(MIX.map((set) => [set, shuffled.filter((question) => question.set === set)]));
  const questions = Array.from({ length: count })
    .flatMap((_, turn) => bySet.get(MIX[turn % MIX.length] as string)?.shift() ?? [])
    .map(({ question, set, answers }) => ({
      question,
      kind: set,
      gold: set === 'none' ? null : (answers[0] ?? null),
      isRight: (answer: string) => set !== 'none' && statesGold(answer, answers),
    }));
  return { web: { corpus }, questions };
}

export async function everydayQuestions(data: string, count: number): Promise<QuestionSet> {
  const { pages, questions } = loadSet(data, 'questions');
  const { isAnswered } = await scoringIn(data);
  return {
    web: savedWeb(pages),
    questions: evenSample(questions, count).map((each) => ({
      question: each.question,
      kind: each.kind,
      gold: each.mustSay.length > 0 ? each.mustSay.map(([first]) => first).join(', ') : null,
      isRight: (finalAnswer) => isAnswered(each, { outcome: 'answered', finalAnswer }),
    })),
  };
}

/** Takes evenly from a set that is sorted by kind. */
export function evenSample<T>(all: T[], count: number): T[] {
  const share = Math.min(1, count / all.length);
  return all.filter((_, at) => Math.floor((at + 1) * share + 1e-9) > Math.floor(at * share + 1e-9));
}

/** The policy keeps a browser from asking any outside host for a saved page's scripts and images. */
export function savedWeb(pages: SavedPage[]): QuestionSet['web'] {
  const headers = {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': "sandbox; default-src 'none'",
  };
  const serve =
    (html: string): Handler =>
    ({ response }) =>
      response.writeHead(200, headers).end(html);
  return {
    corpus: { pages, questions: [] },
    routes: Object.fromEntries(pages.map(({ id, html }) => [`/pages/${id}`, serve(html)])),
  };
}
