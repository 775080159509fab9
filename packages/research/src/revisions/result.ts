import type { Citation, FieldValue, Outcome } from '@footnote/contract';
import type { SessionHead } from '../records.ts';

/** The outcome of the result that a row holds. A rerun's row holds the previous batch's until it has its own. */
export function heldOutcome({ outcome, previous }: SessionHead): Outcome | null {
  return outcome ?? previous?.outcome ?? null;
}

export function hasEvidence(row: SessionHead): boolean {
  return (heldOutcome(row) ?? 'not_found') !== 'not_found';
}

/** A row's own field: one named `constructor` must not find the object's. */
export function fieldOf({ fields }: Pick<SessionHead, 'fields'>, name: string): FieldValue | undefined {
  return fields && Object.hasOwn(fields, name) ? fields[name] : undefined;
}

export function citationsNumbered({ citations }: Pick<SessionHead, 'citations'>, numbers: number[]): Citation[] {
  return citations.filter(({ index }) => numbers.includes(index));
}

/** Gives the numbers that `added` have in `citations`, at whose end it puts those that are not yet there. */
export function cite(citations: Citation[], added: Citation[]): number[] {
  return added.map((citation) => {
    const same = citations.find(
      ({ sourceUrl, excerpt }) => sourceUrl === citation.sourceUrl && excerpt === citation.excerpt,
    );
    return same?.index ?? citations.push({ ...citation, index: citations.length + 1 });
  });
}
