import type { BlankReason, Citation } from '@footnote/contract';
import { isInPart, type SiteLink, type SitePart } from '@footnote/text';

/** A piece of a page that may become a citation. Its `index` is the number that the model knows it by, unique in the session. */
export interface Passage extends Citation {
  siteName?: string;
  /** Where it starts in its page, so that the model sees passages in page order. */
  offset?: number;
  /** The question's terms that its page holds anywhere. */
  pageTerms?: string[];
  /** How much of the question it covers, from 0 to 1. */
  relevance?: number;
}

export interface Finding {
  statement: string;
  passages: number[];
  /** The statement is the passage itself, since no model wrote one. */
  quoted?: true;
}

export type Scalar = string | number | boolean;

/** A value of a field. */
export interface Claim {
  field: string;
  value: Scalar;
  passages: number[];
  /**
   * A model's value is written in its quotes, worked out from them by code, a yes, no or category that they imply, or
   * none of these. A page's own is `declared` in its data, and may be `shown` to its visitors too.
   */
  basis?: 'stated' | 'derived' | 'judged' | 'absent' | 'declared' | 'shown';
  /** The check's probability that it is right. */
  probability?: number | null;
}

export const shapes = ['fact', 'list', 'steps', 'comparison'] as const;
export type Shape = (typeof shapes)[number];

/** One line of inquiry: the question itself, or a sub-question of a report. */
export interface Topic {
  question: string;
  /** `answered` when its findings were checked as the whole answer; `interrupted` when a failure ended it. */
  state: 'open' | 'answered' | 'closed' | 'interrupted';
  /** This iteration's new queries. */
  queries: string[];
  /** The question's rarest words, judging by the pages so far. */
  rareWords: string[];
  /** Results that are not yet read, best first. */
  unread: string[];
  /** Passages for the next model call, best first. */
  offered: number[];
  /** Passages that the model has seen for this topic. */
  shown: number[];
  findings: Finding[];
  shortAnswer?: string;
  shape?: Shape;
  /** Passages of true statements that did not answer. They are shown again, since they may be a first step. */
  leads?: number[];
  /** An answer that the check was not sure of. It stands, as partial, if another round finds no better. */
  doubtful?: Pick<Topic, 'findings' | 'shortAnswer'>;
  /** Pages that may hold the answer and could not be read, each with its failure's code. */
  missed?: { url: string; code: string }[];
  /** The next scrape step reads only those, since the topic would otherwise end unanswered. */
  isLastTry?: true;
  /** Refused claims have gone back to the model, which is done once. */
  wasSentBack?: true;
}

/** How far the pages that a session was told to start from, and their sites, have been read. */
export interface SiteWork {
  /** Where the given pages were found, after redirects. */
  starts: string[];
  /** What belongs to their owners. */
  parts: SitePart[];
  /** Linked pages outside those parts that have the subject's name. */
  others: string[];
  /** The links that were asked for, whether or not they could be read. */
  tried: string[];
  /** The links that promise something still missing, and have not been tried. */
  next: string[];
  hasFollowed: boolean;
  /** The next scrape step reads these sites, and not search results. */
  isDue: boolean;
}

/** A page that waits for the model to take a list's items from it. */
export interface ListPage {
  /** Those that the model has not read, in page order. */
  passages: number[];
  /** Its links to other sites. */
  links: SiteLink[];
  /** The page that goes on with its list. */
  next: string | null;
  emptyCalls: number;
  isFruitful: boolean;
}

export interface ListWork {
  pages: ListPage[];
  /** Pages that have ended since the last one with a new item. */
  barrenPages: number;
}

/** What the stages keep between steps. Plain JSON, and never shown by the API. */
export interface Work {
  topics: Topic[];
  /** The passages that something points at. Empty once the session is completed: its citations hold them. */
  passages: Passage[];
  lastNumber: number;
  /** The values that passed the check. */
  claims: Claim[];
  /** The values that failed it. */
  candidates?: Claim[];
  /** Results that were unreadable, or copies of another page. */
  skipped: string[];
  /** What kept the last iteration from looking further. */
  obstacle?: Extract<BlankReason, 'search_blocked' | 'pages_unreadable' | 'subject_not_named' | 'no_model'>;
  site?: SiteWork;
  list?: ListWork;
  /** Pages that an earlier revision of the row read. They are read again before any search. */
  knownPages?: string[];
  /** What a follow-up starts from. */
  parent?: { question: string; findings: Finding[]; pages: string[] };
}

export function newTopic(question: string, queries = [question]): Topic {
  return { question, state: 'open', queries, rareWords: [], unread: [], offered: [], shown: [], findings: [] };
}

export function newWork(topics: Topic[]): Work {
  return { topics, passages: [], lastNumber: 0, claims: [], skipped: [] };
}

export function listWorkOf(work: Work): ListWork {
  work.list ??= { pages: [], barrenPages: 0 };
  return work.list;
}

export function openTopics(work: Work): Topic[] {
  return work.topics.filter((topic) => topic.state === 'open');
}

export function numbered(numbers: number[], among: Passage[]): Passage[] {
  return [...new Set(numbers)].flatMap((number) => among.find(({ index }) => index === number) ?? []);
}

export function passagesNumbered(work: Work, numbers: number[]): Passage[] {
  return numbered(numbers, work.passages);
}

/** The numbers of the passages that findings or claims point at. */
export function citedBy(citing: { passages: number[] }[]): number[] {
  return citing.flatMap(({ passages }) => passages);
}

export function isOwnPage({ site }: Work, url: string): boolean {
  return site !== undefined && (site.others.includes(url) || site.parts.some((part) => isInPart(url, part)));
}

export function hasEvidence(work: Work): boolean {
  return work.claims.length > 0 || work.topics.some((topic) => topic.findings.length > 0);
}

/** Whether the first finding is just the short answer, put before the model's own statements. */
export function startsWithShortAnswer({ findings: [first], shortAnswer }: Topic): boolean {
  const bare = (text: string) => text.replace(/\.$/, '').toLowerCase();
  return first !== undefined && shortAnswer !== undefined && bare(first.statement) === bare(shortAnswer);
}
