import type { FieldValue } from '@footnote/contract';
import { citationMarks } from '@footnote/contract/render';
import type { QuoteCheck, SessionRecord } from '../records.ts';
import { withErrors } from '../records.ts';
import { pagesSoFar } from '../stages/draft.ts';
import { statementsOf, withFieldLines } from './fieldLines.ts';
import { joinDigests } from './pagesRead.ts';
import { citationsNumbered, cite, fieldOf, hasEvidence, heldOutcome } from './result.ts';
import { failureBehind, judgeAnswer, judgeField } from './verdicts.ts';

/** What a redo ends in, and why it did not replace all that it set out to. */
export interface Merged {
  result: SessionRecord;
  failure: string | null;
}

const CODE_OR_MARK = /`[^`\n]*`|\[(\d+)\]/g;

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
    failure: earlier.earlierFailure ?? cells.map(([, field]) => failureBehind(field, added)).find(Boolean) ?? null,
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
  const verdicts = (fresh.fieldSpecs ?? []).map((spec) => ({ ...spec, ...judgeField(spec, earlier, fresh, quotes) }));
  const kept = Object.fromEntries(verdicts.flatMap(({ name, stands }) => (stands ? [[name, stands]] : [])));
  const isFilled = (row: SessionRecord, name: string) => (fieldOf(row, name)?.value ?? null) !== null;
  const cellsAreAsBefore = verdicts.every(({ name, stands }) => {
    const was = fieldOf(earlier, name);
    return was && (stands ? stands === was : was.value === null && !isFilled(fresh, name));
  });
  const { result, cells, carry } = withCellsOf(fresh, { ...earlier, fields: kept }, Object.keys(kept));
  const answer = judgeAnswer(earlier, result, quotes, cellsAreAsBefore);
  const failure = [...verdicts, answer].find((verdict) => verdict.stands && verdict.failure)?.failure;
  if (answer.stands && cellsAreAsBefore) return unchanged(earlier, quotes, failure);
  if (!answer.stands && cells.length === 0) return { result: fresh, failure: null };

  const isWhole = verdicts.every(({ name }) => isFilled(result, name));
  const isChecked = heldOutcome(earlier) === 'answered' || (fresh.answerMode === 'model' && fresh.effort !== 'low');
  const renumbered = (found: string, index?: string) => (index && citationMarks(carry([Number(index)]))) || found;
  const { shortAnswer, answerMode } = answer.stands ? earlier : fresh;
  const finalAnswer = answer.stands
    ? statementsOf(earlier).text.replace(CODE_OR_MARK, renumbered)
    : withFieldLines(fresh, cells);
  return {
    result: { ...result, outcome: isWhole && isChecked ? 'answered' : 'partial', shortAnswer, answerMode, finalAnswer },
    failure: failure ?? null,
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
  return { result: { ...base, fields, citations }, cells, carry, renumber };
}
