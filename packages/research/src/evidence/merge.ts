import { shareFound, termsOf, wordsOf } from '../language/terms.ts';
import type { Claim, Finding, Scalar } from '../work.ts';

const SAME_MATTER = 0.5;
const RESTATED = 0.8;

export interface LaterFinding extends Finding {
  /** The earlier finding that the model says this one corrects. */
  replaces?: Finding;
}

/** Adds findings to the earlier ones. One that restates or corrects an earlier finding takes its place. */
export function mergeFindings(earlier: Finding[], later: LaterFinding[]): Finding[] {
  const merged = [...earlier];
  for (const { replaces, ...finding } of later) {
    const terms = new Set(termsOf(finding.statement));
    const shared = (other: Finding) => shareFound(termsOf(other.statement), terms);
    const words = wordsOf(finding.statement).join(' ');
    const same = merged.findIndex((other) => wordsOf(other.statement).join(' ') === words);
    const superseded = merged.findIndex(
      (other) =>
        earlier.includes(other) &&
        (other === replaces
          ? shared(other) >= SAME_MATTER
          : shared(other) >= RESTATED && other.passages.every((number) => finding.passages.includes(number))),
    );
    if (same >= 0) merged[same] = { ...finding, passages: union(merged[same]?.passages ?? [], finding.passages) };
    else if (superseded >= 0) merged[superseded] = finding;
    else merged.push(finding);
  }
  return merged;
}

/** Adds values to the earlier ones. "Jo Smith" and "Dr Jo Smith" are one value, as are 1998 and 1998-09-04. */
export function mergeClaims(earlier: Claim[], later: Claim[], isList: (field: string) => boolean): Claim[] {
  const merged = [...earlier];
  for (const claim of later) {
    const agrees = ({ field, value }: Claim) =>
      field === claim.field &&
      (isList(field)
        ? contains(value, claim.value) && contains(claim.value, value)
        : contains(value, claim.value) || contains(claim.value, value));
    const same = merged.find(agrees);
    if (!same) merged.push(claim);
    else {
      const [fuller, other] = contains(same.value, claim.value) ? [same, claim] : [claim, same];
      merged[merged.indexOf(same)] = { ...fuller, passages: union(fuller.passages, other.passages) };
    }
  }
  return merged;
}

function contains(whole: Scalar, part: Scalar): boolean {
  if (typeof whole !== 'string' || typeof part !== 'string') return whole === part;
  const pieces = (text: string) =>
    text
      .toLowerCase()
      .split(/[\s,.-]+/)
      .filter(Boolean);
  return /^\d{4}-/.test(whole) ? whole.startsWith(part) : shareFound(pieces(part), new Set(pieces(whole))) === 1;
}

function union(a: number[], b: number[]): number[] {
  return [...new Set([...a, ...b])];
}
