// What of an earlier result stands beside a fresh one.
import type { BlankReason, FieldSpec, FieldValue, Outcome } from '@footnote/contract';
import { wordsOf } from '@footnote/text';
import type { QuoteCheck, SessionRecord } from '../records.ts';
import { statementsOf } from './fieldLines.ts';
import { citationsNumbered, fieldOf, hasEvidence, heldOutcome } from './result.ts';

interface Verdict<Kept> {
  stands?: Kept | undefined;
  /** Why it was not researched again, if it stands. */
  failure?: string | undefined;
}

const FAILURES: Partial<Record<BlankReason, string>> = {
  no_model: 'No model read the pages.',
  search_blocked: 'Search was blocked.',
  pages_unreadable: 'The pages could not be read.',
};
const NOT_NAMED = 'No page named the subject.';
const PARTLY_LOST = 'A quote of the answer has left its page, and no new answer was found.';
const RANK: Record<Outcome, number> = { not_found: 0, partial: 1, answered: 2 };

/** The fault that left a cell blank. To work without a model by choice is none. */
export function failureBehind({ reason }: FieldValue, { model }: SessionRecord): string | undefined {
  return !reason || (reason === 'no_model' && model === null) ? undefined : FAILURES[reason];
}

/** What has become of some citations. Those that are `left` were seen again, or could not be looked for. */
function fateOf(citations: number[], quotes: QuoteCheck) {
  const left = citations.filter((index) => !quotes.lost.includes(index));
  const unread = quotes.unread.filter(({ index }) => left.includes(index));
  const down = unread.filter(({ isGone }) => !isGone);
  const areAll = (some: unknown[]) => some.length > 0 && some.length === left.length;
  return { left, unread, down, areAll, hasLost: left.length < citations.length, failure: unread[0]?.message };
}

/** A value gives way to a blank only when its pages were read again, and none still holds its quote. */
export function judgeField(
  spec: FieldSpec,
  earlier: SessionRecord,
  fresh: SessionRecord,
  quotes: QuoteCheck,
): Verdict<FieldValue> {
  const [was, is] = [fieldOf(earlier, spec.name), fieldOf(fresh, spec.name)];
  if (!was || !is || was.value === null) return {};
  const { left, unread, down, areAll, hasLost, failure } = fateOf(was.citations, quotes);
  const rest = hasLost ? restOf(was, left, earlier) : was;
  if (is.reason === 'sources_conflict') return areAll(unread) ? { stands: rest, failure } : {};
  if (is.value !== null) {
    // Another site's value is no news while the first site is only down.
    const restsOnThem = spec.list ? down.length > 0 : areAll(down);
    return restsOnThem && String(is.value) !== String(was.value) ? { stands: rest, failure } : {};
  }
  const fault = failureBehind(is, fresh);
  if (!rest) return fault ? { stands: was, failure: fault } : {};
  return { stands: rest, failure: failure ?? fault ?? (is.reason === 'subject_not_named' ? NOT_NAMED : undefined) };
}

/** The cell with only the citations that are `left`, and without the items of a list that only the others gave. */
function restOf(cell: FieldValue, left: number[], row: SessionRecord): FieldValue | undefined {
  if (left.length === 0) return undefined;
  if (!Array.isArray(cell.value)) return { ...cell, citations: left };
  const spaced = (text: string) => ` ${wordsOf(text).join(' ')} `;
  const quotes = citationsNumbered(row, cell.citations).map(({ index, excerpt }) => ({ index, text: spaced(excerpt) }));
  const value = cell.value.filter((item) => {
    const giving = quotes.filter(({ text }) => text.includes(spaced(String(item))));
    return giving.length === 0 || giving.some(({ index }) => left.includes(index));
  });
  return value.length > 0 ? { ...cell, value, citations: left } : undefined;
}

/** The answer's statements are judged by their own citations. `next` is the fresh result with the cells that stand. */
export function judgeAnswer(
  earlier: SessionRecord,
  next: SessionRecord,
  quotes: QuoteCheck,
  cellsAreAsBefore: boolean,
): Verdict<boolean> {
  const own = statementsOf(earlier).citations;
  const restatesOldValue = Object.entries(earlier.fields ?? {}).some(
    ([name, { value, citations }]) =>
      String(value) !== String(fieldOf(next, name)?.value) && citations.some((index) => own.includes(index)),
  );
  if (!hasEvidence(earlier) || (!cellsAreAsBefore && (own.length === 0 || restatesOldValue))) return {};
  if (earlier.answerMode === 'model' && next.answerMode === 'quotes' && next.model !== null)
    return { stands: true, failure: next.errors.at(-1)?.message ?? FAILURES.no_model };

  const cited = own.length > 0 ? own : earlier.citations.map(({ index }) => index);
  const { left, down, areAll, hasLost, failure } = fateOf(cited, quotes);
  if (own.length > 0 && statementsOf(next).citations.length === 0)
    return { stands: left.length > 0, failure: failure ?? (hasLost ? PARTLY_LOST : undefined) };
  // Where cells changed, the outcome says nothing of the statements.
  const gain = cellsAreAsBefore ? RANK[next.outcome ?? 'not_found'] - RANK[heldOutcome(earlier) ?? 'not_found'] : 0;
  return { stands: gain < 0 ? !hasLost || down.length > 0 : gain === 0 && areAll(down), failure };
}
