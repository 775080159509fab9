import { fold, shareFound, termsOf } from '../language/terms.ts';
import type { TimeSlice } from '../timeSlice.ts';
import { type IndexedPage, type IndexedSentence, type Section, textAt } from './indexPage.ts';
import { brevityOf, byScore, type Candidate, termWeights, weightIn } from './rankSentences.ts';
import { isTitle } from './structure.ts';
import { kindsAskedFor, type ValueKind } from './valueKinds.ts';

/** What a sentence with a wanted value would have in it. */
export interface Wanted {
  name: string[];
  /** Its description and choices. */
  hints: string[];
  kinds: ValueKind[];
  isFigure: boolean;
}

/** What each sign of a value adds to a sentence's coverage. */
const SIGN = { name: 0.6, label: 0.5, hints: 0.35, shape: 0.3, tellingShape: 0.5 };
const BONUS = { fact: 0.15, opening: 0.15 };
const LABEL_IN = { lineBefore: 0.9, section: 0.6 };
const WITHOUT_A_VALUE = 0.45;
const OPENING_SENTENCES = 15;
const LEAST_COVERAGE = 0.29;

/** `name` is in plain words. `type` is a field's, such as string, number or phone. */
export function wantedBy(name: string, hints: string, type: string): Wanted {
  const byName = kindsAskedFor(type === 'phone' || type === 'email' ? type : name);
  const terms = termsOf(name).filter((term) => !/^[a-z]$/.test(term));
  return {
    name: terms,
    hints: termsOf(hints).filter((term) => !terms.includes(term)),
    kinds: byName.length > 0 || type === 'boolean' ? byName : kindsAskedFor(`${hints} ${type}`).slice(0, 1),
    isFigure: /^(?:integer|number|date|phone)$/.test(type),
  };
}

/** The sentences that may hold a value, best first: by its label beside them, and by what such a value looks like. */
export async function rankForField(wanted: Wanted, pages: IndexedPage[], timeSlice: TimeSlice): Promise<Candidate[]> {
  const hints = termWeights(wanted.hints, pages);
  const candidates: Candidate[] = [];
  for (const page of pages) {
    let labelBefore = 0;
    let above = { section: null as Section | null, label: 0 };
    for (const [position, sentence] of page.sentences.entries()) {
      if (timeSlice.isDue()) await timeSlice.yield();
      const { role, section } = sentence;
      const text = textAt(page, position);
      const terms = new Set(sentence.terms);
      const ownLabel = labelIn(text, terms, wanted);
      if (section !== above.section)
        above = { section, label: section ? labelIn(section.label, section.terms, wanted) : 0 };
      const label = Math.max(
        ownLabel,
        role === 'fact' ? 0 : labelBefore * LABEL_IN.lineBefore,
        above.label * LABEL_IN.section,
      );
      labelBefore = isLabel(sentence, text) ? ownLabel : 0;
      const hinted = weightIn(hints, (term) => terms.has(term));
      const coverage = withShape(label + SIGN.hints * Math.min(1, 2 * hinted), text, page, wanted);
      if (coverage < LEAST_COVERAGE || isTitle(page, position)) continue;
      const place = role === 'fact' ? BONUS.fact : BONUS.opening / (1 + position / OPENING_SENTENCES);
      const score = (coverage * brevityOf(sentence) + place) * page.weight;
      candidates.push({ page, position, sentence, score, coverage: Math.min(1, coverage) });
    }
  }
  return byScore(candidates);
}

function isLabel({ role }: IndexedSentence, text: string): boolean {
  return (role === 'fragment' || role === 'heading') && !/\d/.test(text);
}

function labelIn(text: string, terms: Set<string>, { name, kinds }: Wanted): number {
  const folded = kinds.length > 0 ? fold(text) : '';
  const isLabelled = kinds.some(({ label }) => label.test(folded));
  return Math.max(name.length > 0 ? SIGN.name * shareFound(name, terms) : 0, isLabelled ? SIGN.label : 0);
}

function withShape(labelled: number, text: string, page: IndexedPage, { kinds, isFigure }: Wanted): number {
  // A page about a foam roller says "foam" everywhere, so a word of its title counts only beside a label.
  const rest = () =>
    text.replace(/\p{L}{4,}/gu, (word) => (page.titleTerms.has(termsOf(word)[0] ?? '') ? 'Name' : word));
  const shown = kinds.find(({ shape }) => shape?.test(text) && (labelled >= SIGN.label || shape.test(rest())));
  if (shown) return labelled + (shown.shapeIs === 'telling' ? SIGN.tellingShape : SIGN.shape);
  const lacksValue = (kinds.length > 0 && kinds.every(({ shapeIs }) => shapeIs)) || (isFigure && !/\d/.test(text));
  return lacksValue ? labelled * WITHOUT_A_VALUE : labelled;
}
