import type { BlankReason, FieldSpec, FieldValue, Outcome } from '@footnote/contract';
import type { QuoteCheck, SessionRecord } from '../records.ts';
import { withErrors } from '../records.ts';
import { pagesSoFar } from '../stages/draft.ts';
import { withFieldLines } from './fieldLines.ts';
import { joinDigests } from './pagesRead.ts';
import { citationsNumbered, cite, fieldOf, hasEvidence, heldOutcome } from './result.ts';

/** What a redo ends in, and why it did not replace all that it set out to. */
export interface Merged {
  result: SessionRecord;
  failure: string | null;
}

const FAILURES: Partial<Record<BlankReason, string>> = {
  no_model: 'No model read the pages.',
  search_blocked: 'Search was blocked.',
  pages_unreadable: 'The pages could not be read.',
  subject_not_named: 'No page named the subject.',
};
const RANK: Record<Outcome, number> = { not_found: 0, partial: 1, answered: 2 };

/** The earlier result as it was, with the new fields and the iterations that found them. */
export function withAddedFields(earlier: SessionRecord, added: SessionRecord): Merged {
  const names = Object.keys(added.fields ?? {});
  const { result, cells, renumber } = withCellsOf(earlier, added, names);
  const isFound = hasEvidence(earlier) || cells.some(([, { value }]) => value !== null);
  const isWhole = earlier.outcome === 'answered' && added.outcome === 'answered';
  const iterations = [
    ...earlier.iterations,
    ...added.iterations.map((iteration) => ({
      ...iteration,
      iterationNumber: earlier.iterations.length + iteration.iterationNumber,
      citationsUsed: renumber(iteration.citationsUsed),
    })),
  ];
  return {
    result: {
      ...result,
      outcome: isWhole ? 'answered' : isFound ? 'partial' : 'not_found',
      answerMode: earlier.answerMode === 'declared' && added.answerMode === 'model' ? 'model' : earlier.answerMode,
      finalAnswer: hasEvidence(earlier) ? earlier.finalAnswer : withFieldLines(earlier, cells),
      iterations,
      totalSources: Math.max(earlier.totalSources, pagesSoFar({ ...earlier, iterations }).length),
      searchFallbacks: [...new Set([...earlier.searchFallbacks, ...added.searchFallbacks])],
      errors: withErrors(earlier, added.errors),
      // A page that changed in between is not the one that the old cells were read from.
      pageDigests: joinDigests(earlier.pageDigests, added.pageDigests),
    },
    failure: null,
  };
}

/** The earlier result, with the fresh date of each quote that was seen again. */
export function unchanged(earlier: SessionRecord, quotes: QuoteCheck, failure = quotes.unread[0]?.message): Merged {
  const retrievedAt = new Date().toISOString();
  const unseen = [...quotes.lost, ...quotes.unread.map(({ index }) => index)];
  const citations = earlier.citations.map((each) => (unseen.includes(each.index) ? each : { ...each, retrievedAt }));
  return { result: { ...earlier, outcome: heldOutcome(earlier), citations }, failure: failure ?? null };
}

/** The fresh result, but for what it lacks only through a failure or by chance. */
export function replaced(earlier: SessionRecord, fresh: SessionRecord, quotes: QuoteCheck): Merged {
  const verdicts = (fresh.fieldSpecs ?? []).map((spec) => ({ spec, ...judgeField(spec, earlier, fresh, quotes) }));
  const kept = verdicts.filter(({ keeps }) => keeps).map(({ spec }) => spec.name);
  const isFilled = (row: SessionRecord, name: string) => (fieldOf(row, name)?.value ?? null) !== null;
  const cellsAreAsBefore = verdicts.every(
    ({ spec: { name }, keeps }) =>
      keeps || (fieldOf(earlier, name) && !isFilled(earlier, name) && !isFilled(fresh, name)),
  );
  const failure = verdicts.find((verdict) => verdict.keeps && verdict.failure)?.failure;
  const answer = judgeAnswer(earlier, fresh, quotes);
  if (cellsAreAsBefore && (answer.keeps || (kept.length > 0 && !hasEvidence(fresh))))
    return unchanged(earlier, quotes, failure ?? answer.failure);
  if (kept.length === 0) return { result: fresh, failure: null };

  const { result, cells } = withCellsOf(fresh, earlier, kept);
  const isWhole = verdicts.every(({ spec }) => isFilled(result, spec.name));
  const isChecked = heldOutcome(earlier) === 'answered' || (fresh.answerMode === 'model' && fresh.effort !== 'low');
  return {
    result: {
      ...result,
      outcome: isWhole && isChecked ? 'answered' : 'partial',
      finalAnswer: withFieldLines(fresh, cells),
    },
    failure: failure ?? null,
  };
}

interface Verdict {
  /** The earlier one stands. */
  keeps: boolean;
  failure?: string | undefined;
}

/** A value gives way to a blank only when its page was read again, and no longer holds its quote. */
function judgeField(spec: FieldSpec, earlier: SessionRecord, fresh: SessionRecord, quotes: QuoteCheck): Verdict {
  const [was, is] = [fieldOf(earlier, spec.name), fieldOf(fresh, spec.name)];
  if (!was || !is || was.value === null || is.reason === 'sources_conflict') return { keeps: false };
  const unread = quotes.unread.filter(({ index }) => was.citations.includes(index));
  if (is.value !== null) {
    // Another site's value is no news while the first site is only down.
    const down = unread.filter(({ isGone }) => !isGone);
    const restsOnThem = down.length > 0 && (spec.list || down.length === was.citations.length);
    return { keeps: restsOnThem && String(is.value) !== String(was.value), failure: down[0]?.message };
  }
  const lacksOnlyModel = is.reason === 'no_model' && fresh.model === null;
  const failure = unread[0]?.message ?? (is.reason && !lacksOnlyModel ? FAILURES[is.reason] : undefined);
  const isLost = was.citations.some((index) => quotes.lost.includes(index));
  return { keeps: !isLost || failure !== undefined, failure };
}

function judgeAnswer(earlier: SessionRecord, fresh: SessionRecord, quotes: QuoteCheck): Verdict {
  if (!hasEvidence(earlier)) return { keeps: false };
  if (earlier.answerMode === 'model' && fresh.answerMode === 'quotes' && fresh.model !== null)
    return { keeps: true, failure: fresh.errors.at(-1)?.message ?? FAILURES.no_model };
  const gain = RANK[fresh.outcome ?? 'not_found'] - RANK[heldOutcome(earlier) ?? 'not_found'];
  const down = quotes.unread.filter(({ isGone }) => !isGone);
  const restsOnThem = down.length > 0 && down.length === earlier.citations.length;
  return {
    keeps: gain < 0 ? quotes.lost.length === 0 : gain === 0 && restsOnThem,
    failure: quotes.unread[0]?.message,
  };
}

/** `base` with some fields of another result, whose citations are numbered on from its own. */
function withCellsOf(base: SessionRecord, other: SessionRecord, names: string[]) {
  const citations = [...base.citations];
  const numbers = new Map<number, number>();
  function carry(indexes: number[]): number[] {
    for (const citation of citationsNumbered(other, indexes))
      numbers.set(citation.index, cite(citations, [citation])[0] as number);
    return renumber(indexes);
  }
  const renumber = (indexes: number[]) =>
    [...new Set(indexes.flatMap((index) => numbers.get(index) ?? []))].sort((a, b) => a - b);
  const cells = Object.entries(other.fields ?? {})
    .filter(([name]) => names.includes(name))
    .map(([name, field]): [string, FieldValue] => [
      name,
      {
        ...field,
        citations: carry(field.citations),
        candidate: field.candidate && { ...field.candidate, citations: carry(field.candidate.citations) },
      },
    ]);
  const fields = { ...base.fields, ...Object.fromEntries(cells) };
  return { result: { ...base, fields, citations }, cells, renumber };
}
