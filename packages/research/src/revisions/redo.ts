import type { Redo, Stage } from '@footnote/contract';
import type { Call } from '../ports.ts';
import {
  blankProgress,
  firstStage,
  type Progress,
  type RedoDraft,
  type SessionHead,
  type SessionRecord,
} from '../records.ts';
import { beginIteration, draftOf, pagesSoFar } from '../stages/draft.ts';
import { newTopic, newWork } from '../work.ts';
import { type Merged, replaced, unchanged, withAddedFields } from './merge.ts';
import { joinDigests, type PagesRead } from './pagesRead.ts';
import { canReplay, firstRound, hasNews, nextRound } from './replay.ts';
import { fieldOf } from './result.ts';

const MOST_KNOWN_PAGES = 20;

/** The stage that a redo of the row begins with. */
export function firstStageOf(row: SessionHead, kind: Redo['kind']): Stage {
  if (kind === 'fields') return row.totalSources > 0 ? 'scrape' : firstStage({ ...row, report: false });
  return firstStage(row);
}

/**
 * One step of a row that is being redone. The row's record keeps its earlier result, and the stages work on another
 * session, whose progress is stored beside it as `draft`.
 */
export class RedoStep {
  /** What the stage is given. */
  readonly session: SessionRecord;
  readonly #draft: RedoDraft;

  constructor(
    private readonly row: SessionRecord,
    private readonly redo: Redo,
  ) {
    // A draft may be left over from a redo that failed.
    this.#draft = row.draft?.askedAt === redo.askedAt ? row.draft : this.#begin();
    this.session = this.#sessionWith(this.#draft.progress);
  }

  /** The record to store if `session` is at another stage than the row. */
  handOver(): SessionRecord {
    return this.#store(this.session);
  }

  /** The record to store, given what the stage made of `session`. */
  async after(next: SessionRecord, pages: PagesRead, call: Call): Promise<SessionRecord> {
    const { row, redo } = this;
    const isCompleted = next.status === 'completed';
    if (redo.kind === 'fields') return isCompleted ? this.#end(withAddedFields(row, next), next) : this.#store(next);

    const hasRead = isCompleted || (this.session.stage === 'scrape' && next.stage === 'llm');
    // A cited page that was down may be read in any later step.
    const checked = this.#draft.quotes && pages.recheck(row, this.#draft.quotes);
    if (!hasRead) return this.#store(next, { quotes: checked });
    const unseen = row.citations.filter(({ sourceUrl }) => !pages.has(sourceUrl));
    const quotes = checked ?? (await pages.check(row, call));
    const { replayed } = this.#draft;
    // A cited page has changed, and the search no longer leads to it. It is still where the new value would be.
    const knownPages = unseen.filter(({ index }) => quotes.lost.includes(index)).map(({ sourceUrl }) => sourceUrl);
    if (!checked && knownPages.length > 0 && !row.report) {
      const again = draftOf(this.session);
      again.work.knownPages = [...new Set(knownPages)];
      return this.#store(again, { quotes, replayed: null });
    }
    const goOn = () =>
      isCompleted ? this.#end(replaced(row, next, quotes), next) : this.#store(next, { quotes, replayed: null });
    const isReal = replayed === null || (replayed === 0 && !row.report);
    if (replayed === null || (isReal && isCompleted)) return goOn();

    if (quotes.lost.length > 0 || hasNews(next, row)) {
      // Past its first round a replay holds stand-ins, so it starts over. The cache has its searches and pages.
      const start = { ...this.#sessionWith(blankProgress(row)), usage: next.usage };
      return isReal ? goOn() : this.#store(start, { quotes, replayed: null });
    }
    const round = nextRound(next, row, Math.max(replayed, 1));
    if (round) return this.#store(round.session, { quotes, replayed: round.replayed });
    const pageDigests = joinDigests(next.pageDigests, row.pageDigests);
    return this.#end(unchanged({ ...row, pageDigests }, quotes), next);
  }

  #sessionWith(progress: Progress): SessionRecord {
    const { row } = this;
    const session = { ...row, ...progress, draft: null };
    if (this.redo.kind !== 'fields') return session;
    const fieldSpecs = row.fieldSpecs?.filter(({ name }) => !fieldOf(row, name)) ?? null;
    // Reading the known pages again uses up none of the row's searches.
    const maxIterations = row.maxIterations + Number(progress.work?.knownPages !== undefined);
    return { ...session, fieldSpecs, report: false, beganWithoutFields: false, maxIterations };
  }

  #begin(): RedoDraft {
    const { row, redo } = this;
    const replays = redo.kind === 'rerun' && canReplay(row);
    const blank = this.#sessionWith(blankProgress({ ...row, report: row.report && redo.kind !== 'fields' }));
    const start = redo.kind === 'fields' ? fromKnownPages(blank, row) : replays ? firstRound(blank, row) : blank;
    return { askedAt: redo.askedAt, progress: progressOf(start), quotes: null, replayed: replays ? 0 : null };
  }

  #store(next: SessionRecord, changes: Partial<RedoDraft> = {}): SessionRecord {
    return { ...this.row, ...sharedWithRow(next), draft: { ...this.#draft, ...changes, progress: progressOf(next) } };
  }

  #end({ result, failure }: Merged, next: SessionRecord): SessionRecord {
    const redo = failure === null ? null : { ...this.redo, failure };
    return { ...this.row, ...progressOf(result), ...sharedWithRow(next), status: 'completed', redo, draft: null };
  }
}

/** What a redo changes in the row at once, since it is no part of the result. */
function sharedWithRow({ stage, usage, model, subject }: SessionRecord) {
  return { stage, usage, model, subject };
}

function progressOf(session: SessionRecord): Progress {
  const keys = Object.keys(blankProgress(session)) as (keyof Progress)[];
  return Object.fromEntries(keys.map((key) => [key, session[key]])) as Progress;
}

function fromKnownPages(blank: SessionRecord, row: SessionRecord): SessionRecord {
  const cited = row.citations.map(({ sourceUrl }) => sourceUrl);
  const knownPages = [...new Set([...cited, ...pagesSoFar(row)])].slice(0, MOST_KNOWN_PAGES);
  if (knownPages.length === 0) return blank;
  const numbers = row.iterations.flatMap(({ passages }) => passages.map(({ number }) => number));
  const work = { ...newWork([newTopic(row.query, [])]), knownPages, lastNumber: Math.max(0, ...numbers) };
  // With sources to its name, the row goes on to search if they can no longer be read.
  const draft = draftOf({ ...blank, stage: 'scrape', work, totalSources: knownPages.length });
  beginIteration(draft);
  return draft;
}
