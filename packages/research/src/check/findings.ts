import { LIST_ITEM, namesIn, namesSubject, shareFound, sumsIn, termsOf, wordsOf } from '@footnote/text';
import type { Reply } from '../prompts/reply.ts';
import { citedBy, type Finding, numbered, type Passage, startsWithShortAnswer, type Topic } from '../work.ts';
import type { Checker, Verdict } from './checker.ts';
import { compareLiterals, inContext, quotesOf } from './literals.ts';

export interface CheckedFinding extends Verdict {
  finding: Finding;
}

/** With more quotes than this, the question is checked against the statements, each of which has been proved. */
const MOST_QUOTES = 4;
const LEAST_ITEMS = 0.8;
const OPEN_QUESTION =
  /^(?:[Tt]ell me|[Ww]hat is known|[Ww]hat do you know) about (?:the )?((?:[\p{Lu}\d(]\S*|of|the|and|de)(?: (?:[\p{Lu}\d(]\S*|of|the|and|de))*)$/u;

/** Each finding with the quotes that belong to it, its sums put right, and why it is refused, if it is. */
export function checkFindings(given: Finding[], shown: Passage[], question: string, checker: Checker) {
  return Promise.all(
    given.map(async (each): Promise<CheckedFinding> => {
      const statement = withSumsRedone(each.statement);
      const quotes = quotesOf(statement, numbered(each.passages, shown), shown, question);
      const { refusal, probability, workings } = await checker.supports(statement, quotes, question);
      const working = workings.length > 0 ? ` (${workings.join('; ')})` : '';
      return {
        finding: { statement: statement + working, passages: quotes.map(({ index }) => index) },
        refusal,
        probability,
      };
    }),
  );
}

/** `sums` are in `working`, which by default is the text itself. */
export function withSumsRedone(text: string, working = text): string {
  return sumsIn(working).reduce(
    (redone, { given, result }) =>
      redone.replace(/\d(?:[\d,.]*\d)?/g, (number) => (number === given ? result : number)),
    text,
  );
}

/** A small model pads a fact with other sentences. Those that come after the answer and share none of it are left out. */
export function withoutPadding({ answer, shape, findings }: Reply, question: string): Finding[] {
  const asked = termsOf(question);
  const own = termsOf(answer ?? '').filter((term) => !asked.includes(term));
  const saysIt = ({ statement }: Finding) => termsOf(statement).some((term) => own.includes(term));
  if (shape !== 'fact' || own.length === 0) return findings;
  const first = Math.max(0, findings.findIndex(saysIt));
  // One that speaks of the same things may be a second founder, or a source that disagrees.
  const matter = termsOf(findings[first]?.statement ?? '').filter((term) => asked.includes(term));
  const isOnIt = ({ statement }: Finding) => matter.length > 1 && shareFound(matter, new Set(termsOf(statement))) === 1;
  return findings.filter((each, at) => at <= first || saysIt(each) || isOnIt(each));
}

/** The findings, led by the short answer unless they have said it. It cites their passages, and any that gives it. */
export function withDirectAnswer(answer: string, findings: Finding[], shown: Passage[], question: string): Finding[] {
  const said = findings.map(({ statement }) => statement).join(' ');
  const terms = termsOf(answer);
  const isSaid =
    terms.length > 0 ? shareFound(terms, new Set(termsOf(said))) > 0.6 : wordsOf(said)[0] === wordsOf(answer)[0];
  if (!answer || isSaid) return findings;
  const cited = numbered(
    findings.flatMap(({ passages }) => passages),
    shown,
  ).slice(0, MOST_QUOTES);
  const passages = quotesOf(answer, cited, shown, question).map(({ index }) => index);
  return [{ statement: asSentence(answer), passages }, ...findings];
}

export function asSentence(answer: string): string {
  const statement = answer.replace(/^\p{Ll}(?=\p{Ll}*(?: |$))/u, (letter) => letter.toUpperCase());
  return /[\p{L}\p{N})%]$/u.test(answer) ? `${statement}.` : statement;
}

/** The names that findings bring in, which the question does not have. */
export function newNamesIn(findings: Finding[], question: string): string[] {
  const names = findings.flatMap(({ statement }) => namesIn(statement, null).map((words) => words.join(' ')));
  return [...new Set(names)].filter((name) => !question.includes(name));
}

/** The answer to two steps often cites only the second. This adds the passage that ties its name to the question. */
export function withFirstStep(findings: Finding[], shown: Passage[], question: string): Finding[] {
  const [first, ...others] = findings;
  const quoted = new Set(termsOf(numbered(citedBy(findings), shown).map(inContext).join(' ')));
  const lacking = new Set(termsOf(question).filter((term) => !quoted.has(term)));
  const hits = (passage: Passage) => new Set(termsOf(inContext(passage)).filter((term) => lacking.has(term))).size;
  const names = newNamesIn(findings, question);
  const [step] = shown
    .filter((passage) => hits(passage) > 1 && names.some((name) => passage.excerpt.includes(name)))
    .sort((a, b) => hits(b) - hits(a));
  return first && step ? [{ ...first, passages: [step.index, ...first.passages] }, ...others] : findings;
}

/** Whether a topic's findings are the answer to the question, or at least `inPart`. */
export async function checkAnswer(
  question: string,
  topic: Topic,
  passages: Passage[],
  checker: Checker,
  inPart = false,
): Promise<Verdict> {
  const { findings, shortAnswer = '', shape = 'fact' } = topic;
  const cited = numbered(citedBy(findings), passages);
  const said = findings.map(({ statement }) => statement);
  const proved = said.slice(Number(startsWithShortAnswer(topic)));
  // Whatever is true of its subject answers an open question, so proved statements need no second call.
  const [, subject] =
    (proved.length === said.length && OPEN_QUESTION.exec(question.replace(/ ?\(.*\)|[?.]$/g, ''))) || [];
  const source = cited.map(inContext).join(' ');
  if (subject && namesSubject(source, subject)) return { refusal: null, probability: null };
  const literals = compareLiterals(shortAnswer, cited, [question, ...proved].join(' ; '));
  const [first] = cited;
  const isLong = first && cited.length > MOST_QUOTES && proved.length > 0;
  const quotes = isLong ? [{ ...first, section: null, excerpt: proved.join('; ') }] : cited;
  if (shape === 'fact' && shortAnswer) return checker.answers(question, shortAnswer, quotes, literals, 'short');
  const verdict = await checker.answers(question, said.join('; '), quotes, literals, inPart ? 'part' : undefined);
  // A surname alone leaves it open whose fact this is. It is shown, and not called an answer.
  const mayBeIt = subject?.split(' ').some((word) => /^\p{Lu}/u.test(word) && source.split(/\P{L}+/u).includes(word));
  return mayBeIt ? { ...verdict, refusal: null } : verdict;
}

/** Whether the findings are items of a list on a page, of which the model was shown many more. */
export function leavesOutItems({ findings, shape }: Topic, shown: Passage[]): boolean {
  if (shape !== 'list' && shape !== 'steps') return false;
  const cited = numbered(citedBy(findings), shown);
  const said = new Set(termsOf(findings.map(({ statement }) => statement).join(' ')));
  const items = shown
    .filter(({ sourceUrl, section }) =>
      cited.some((other) => other.sourceUrl === sourceUrl && other.section === section),
    )
    .flatMap(({ excerpt }) => excerpt.split('\n').filter((line) => LIST_ITEM.test(line)));
  const named = items.filter((item) => termsOf(item).some((term) => said.has(term)));
  return named.length > 0 && named.length < items.length * LEAST_ITEMS;
}
