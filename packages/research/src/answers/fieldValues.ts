import { type Confidence, type FieldSpec, type FieldValue, fieldWords } from '@footnote/contract';
import { type Claim, citedBy, isOwnPage, passagesNumbered, type Work } from '../work.ts';

/** The check's probability at which it is sure of a value, and at which it leans to it. */
const CHECK = { sure: 0.98, leaning: 0.6 };
/** No one quote proves that nothing is lower or later. */
const EXTREME = /\b(?:(?:low|high|cheap|larg|small|bigg|lat|new|old|earli)est|min(?:imum)?|max(?:imum)?)\b/i;
const LEVELS: Confidence[] = ['low', 'medium', 'high'];

/** A cell, with the claims that it shows: its value's, those in conflict, or its candidate's. */
export interface Cell {
  name: string;
  field: FieldValue;
  claims: Claim[];
}

export function cellOf(spec: FieldSpec, work: Work): Cell {
  const { name, list, enum: options } = spec;
  const ofField = (claims: Claim[] = []) => claims.filter(({ field }) => field === name);
  const all = ofField(work.claims);
  // What a row's own site says outranks what others say of it.
  const fromSite = all.filter((claim) => pagesOf(claim, work).some((url) => isOwnPage(work, url)));
  const own = fromSite.length > 0 && !list ? fromSite : all;
  const [best, ...others] = bestFirst(own);
  if (!best) {
    const refused = bestFirst(ofField(work.candidates)).filter(({ passages }) => passages.length > 0);
    const claims = list ? refused : refused.slice(0, 1);
    const values = claims.map(({ value }) => value);
    const [first] = values;
    const candidate = first === undefined ? null : { value: list ? values : first, citations: numbersOf(claims) };
    const reason = candidate ? 'refused' : (work.obstacle ?? 'not_found');
    return { name, claims, field: { value: null, citations: [], confidence: null, candidate, reason } };
  }

  const filled = (value: FieldValue['value'], claims: Claim[], most: Confidence = 'high'): Cell => {
    const levels = [most, ...claims.map((claim) => confidenceOf(claim, work))];
    const confidence = LEVELS.find((level) => levels.includes(level));
    return { name, claims, field: { value, citations: numbersOf(claims), confidence, candidate: null } };
  };
  if (list)
    return filled(
      own.map(({ value }) => value),
      own,
    );
  const pagesOfBest = pagesOf(best, work);
  const rivals = others.filter((other) => !pagesOf(other, work).some((url) => pagesOfBest.includes(url)));
  if (rivals.some((rival) => !isDoubted(rival) || isDoubted(best))) {
    const citations = numbersOf(own);
    return {
      name,
      claims: own,
      field: {
        value: null,
        citations,
        confidence: null,
        candidate: null,
        reason: 'sources_conflict',
        rivals: own.map(({ value }) => value),
      },
    };
  }
  // Full names in one passage, such as two founders, are parts of one value.
  const isName = ({ value }: Claim) =>
    !options && typeof value === 'string' && /^\p{Lu}[^\d@]* \p{Lu}\p{Ll}[^\d@]*$/u.test(value);
  const parts = own.filter((claim) => isName(claim) && claim.passages.some((number) => best.passages.includes(number)));
  if (isName(best) && parts.length > 1) return filled(parts.map(({ value }) => value).join(', '), parts, 'medium');
  return filled(best.value, [best], others.length > 0 || EXTREME.test(fieldWords(spec)) ? 'medium' : 'high');
}

/** From what can be measured, never from the model's opinion of itself. */
function confidenceOf(claim: Claim, work: Work): Confidence {
  const { basis = 'judged' } = claim;
  const probability = claim.probability ?? CHECK.leaning;
  const sites = new Set(pagesOf(claim, work).map((url) => URL.parse(url)?.hostname.replace(/^www\./, '')));
  if (basis === 'absent') return 'low';
  if (basis === 'declared' || basis === 'shown') return basis === 'shown' ? 'high' : 'medium';
  if (basis === 'judged') return probability >= CHECK.sure ? 'medium' : 'low';
  const signs = Number(basis === 'stated') + Number(sites.size > 1) + Number(probability >= CHECK.sure);
  if (probability < CHECK.leaning) return sites.size > 1 ? 'medium' : 'low';
  return signs >= 2 ? 'high' : 'medium';
}

function isDoubted({ probability }: Claim): boolean {
  return (probability ?? 1) < CHECK.leaning;
}

/** The model's own order stands, but for values that the check doubts. */
function bestFirst(claims: Claim[]): Claim[] {
  return claims.toSorted((a, b) => Number(isDoubted(a)) - Number(isDoubted(b)));
}

function pagesOf({ passages }: Claim, work: Work): string[] {
  return passagesNumbered(work, passages).map(({ sourceUrl }) => sourceUrl);
}

function numbersOf(claims: Claim[]): number[] {
  return [...new Set(citedBy(claims))].sort((a, b) => a - b);
}
