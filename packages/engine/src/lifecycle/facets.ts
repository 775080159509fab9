import type { CellKind, Confidence, FieldValue, State } from '@footnote/contract';
import { hasEnded, stateOf } from '@footnote/contract';
import { cellText } from '@footnote/contract/input';
import { asShown, changesIn, fold } from '@footnote/research';
import type { SessionHead } from '@footnote/research/records';

/** What a store finds and sorts a session by. It is written with the session, and follows from its head alone. */
export interface Facets {
  /** The question and the row's cells, in the form of `searchText`. */
  asked: string;
  /** A row's values and answer, likewise. */
  found: string;
  tags: string[];
  /** Sort keys by name. A blank has none. */
  keys: Record<string, string | number>;
}

export const rowTags = { unaskable: 'unaskable', redo: 'redo', changed: 'changed' } as const;

const SEARCHED_CHARS = { asked: 12_000, found: 4_000 };
const KEY_CHARS = 60;
/** Longer, since every question of a batch may begin with the same words. */
const QUESTION_KEY_CHARS = 240;
const CONFIDENCE_KEYS: Record<Confidence, number> = { low: 0, medium: 1, high: 2 };
/** Unicode does not take these for letters with accents, though people who type without accents do. */
const PLAIN_LETTERS: Record<string, string> = { ø: 'o', ł: 'l', đ: 'd', ı: 'i', æ: 'ae', œ: 'oe', ς: 'σ' };

/** Text without case, accents, control characters, or the half of a character that a cut may leave. */
export function searchText(text: string): string {
  return fold(text).replace(/[øłđıæœς\p{Cc}\p{Cs}]/gu, (letter) => PLAIN_LETTERS[letter] ?? ' ');
}

export function searchWords(text: string | undefined): string[] {
  return [...new Set(searchText(text ?? '').match(/\S+/g))];
}

/** A field goes by its place, which adding others never changes. Without one, the tag speaks of any field. */
export function cellTag(kind: CellKind | Confidence, place?: number): string {
  return place === undefined ? kind : `${place}:${kind}`;
}

export function sortKey(by: 'question' | 'confidence' | 'value', place?: number): string {
  return `${by[0]}${place ?? ''}`;
}

/** A row whose redo failed counts by the result that stands. */
export function storedState(session: SessionHead): State {
  return (hasEnded(session) && session.outcome) || stateOf(session);
}

export function isUnaskable({ errors }: Pick<SessionHead, 'errors'>): boolean {
  return errors.some(({ stage }) => stage === 'input');
}

function kindsOf({ value, confidence, candidate, corrected, reason }: FieldValue): (CellKind | Confidence)[] {
  const kinds: Record<CellKind, unknown> = {
    blank: value === null,
    candidate,
    corrected,
    doubtful: confidence === 'low' || candidate || reason === 'sources_conflict',
  };
  return [...(Object.keys(kinds) as CellKind[]).filter((kind) => kinds[kind]), ...(confidence ? [confidence] : [])];
}

export function facetsOf(session: SessionHead): Facets {
  const cells = Object.values(session.row?.cells ?? {}).map((cell) => cellText(cell).slice(0, SEARCHED_CHARS.asked));
  const others = cells.filter((cell) => !session.query.includes(cell));
  const asked = searchText([session.query, ...others].join(' ').slice(0, SEARCHED_CHARS.asked));
  if (session.batchId === null) return { asked, found: '', tags: [], keys: {} };

  const { fields, fieldSpecs, finalAnswer } = asShown(session);
  const tags = new Set<string>(session.choice ? [session.choice] : []);
  if (isUnaskable(session)) tags.add(rowTags.unaskable);
  if (session.redo) tags.add(rowTags.redo);
  if (changesIn(session).length > 0) tags.add(rowTags.changed);
  const keys: Facets['keys'] = { [sortKey('question')]: searchText(session.query.slice(0, QUESTION_KEY_CHARS)) };
  const values: string[] = [];
  for (const [place, { name }] of (fieldSpecs ?? []).entries()) {
    const field = fields?.[name];
    if (!field) continue;
    for (const kind of kindsOf(field)) tags.add(cellTag(kind)).add(cellTag(kind, place));
    const { value, confidence } = field;
    if (value === null) continue;
    values.push([value].flat().join(' '));
    keys[sortKey('value', place)] =
      typeof value === 'number' ? value : searchText([value].flat().join(' ').slice(0, KEY_CHARS));
    if (!confidence) continue;
    const lowest = keys[sortKey('confidence')] ?? Infinity;
    keys[sortKey('confidence', place)] = CONFIDENCE_KEYS[confidence];
    keys[sortKey('confidence')] = Math.min(Number(lowest), CONFIDENCE_KEYS[confidence]);
  }
  const texts = [...values.filter((value) => !finalAnswer?.includes(value)), finalAnswer ?? ''];
  return { asked, found: searchText(texts.join(' ').slice(0, SEARCHED_CHARS.found)), tags: [...tags], keys };
}
