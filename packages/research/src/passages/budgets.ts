import { type Budget, partsOf } from '@footnote/text';
import { type Draft, missingFields } from '../stages/draft.ts';

const BYTES_A_TOKEN = 4;
/** Passages by round. Most questions are answered by the first few sentences, so only the hard ones pay for more. */
const TOKENS = {
  question: [450, 1_000, 3_000],
  /** A report wants breadth, and an only round has no other to fall back on. */
  broad: [1_200, 1_200, 1_800],
  fields: [420, 200, 200],
  aField: 75,
  aPart: 100,
  /** Besides, when the best sentence leads a list, steps or a section. */
  lists: 900,
  highEffort: 12_000,
};
/** New pages by round, and how many more the first round reads when its own show no promise. */
const PAGES = {
  question: { byRound: [5, 6, 20], topUp: 10 },
  row: { byRound: [3, 3, 3], topUp: 7 },
  report: { byRound: [5, 10, 10], topUp: 0 },
  highEffort: { byRound: [10, 20, 20], topUp: 10 },
};

/** What the scrape steps of a process may hold together, beyond a little each, and what a text's index and ranking take. */
export const SCRAPE_MEMORY = { bytes: 256 * 2 ** 20, bytesToIndexAChar: 40 };

/** How long a site may take once other pages are in: for the best result, and for any other. */
export interface Patience {
  bestMs: number;
  otherMs: number;
}

/** Someone is waiting for a question. A row's wait costs nothing, since other rows keep the model busy. */
export function patienceOf({ urgent }: { urgent: boolean }): Patience {
  return urgent ? { bestMs: 2_000, otherMs: 1_000 } : { bestMs: Number.POSITIVE_INFINITY, otherMs: 5_000 };
}

function forRound({ iterations }: Draft, amounts: number[]): number {
  return amounts[Math.min(iterations.length, amounts.length) - 1] ?? 0;
}

/** How much a topic's next model call may be given to read. It need not be filled. */
export function budgetOf(draft: Draft): Budget {
  const fields = missingFields(draft).length;
  const isBroad = draft.report || draft.maxIterations === 1 || draft.effort === 'low';
  const byRound = isBroad ? TOKENS.broad : fields > 0 && draft.subject ? TOKENS.fields : TOKENS.question;
  const extra = fields > 0 ? fields * TOKENS.aField : partsOf(draft.query).length * TOKENS.aPart;
  const tokens = draft.effort === 'high' ? TOKENS.highEffort : forRound(draft, byRound) + extra;
  const lists = draft.effort === 'high' ? TOKENS.highEffort / 4 : TOKENS.lists;
  return { bytes: tokens * BYTES_A_TOKEN, listBytes: lists * BYTES_A_TOKEN };
}

/** How many new pages a topic reads in this round. */
export function pagesToRead(draft: Draft): { atFirst: number; topUp: number } {
  const usual = draft.subject && draft.fieldSpecs ? PAGES.row : PAGES.question;
  const { byRound, topUp } = draft.report ? PAGES.report : draft.effort === 'high' ? PAGES.highEffort : usual;
  return { atFirst: forRound(draft, byRound), topUp: draft.iterations.length === 1 ? topUp : 0 };
}
