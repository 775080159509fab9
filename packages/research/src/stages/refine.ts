import { oneLine } from '@footnote/contract/render';
import { keywordsOf, namesAskedAbout, namesSubject, withoutMarks, wordsOf } from '@footnote/text';
import { MOST_QUERIES } from '../prompts/requests.ts';
import { citedBy, type Topic } from '../work.ts';
import { currentIteration, type Draft, missingFields, searchedSoFar } from './draft.ts';
import { firstQuery, searchWordsOf } from './firstQuery.ts';
import { returnsToSite } from './ownSite.ts';

const QUERY_CHARS = 300;
const FIELDS_A_QUERY = 6;

/** Sets a topic's next queries, or closes it when the iterations are used up or nothing new is left to try. */
export function refine(draft: Draft, topic: Topic, suggested: string[], hadPassages: boolean): void {
  const isBlocked = draft.work.obstacle === 'search_blocked';
  if (draft.iterations.length >= draft.maxIterations || draft.effort === 'low' || isBlocked) {
    topic.state = isBlocked ? 'interrupted' : 'closed';
    return;
  }
  if (returnsToSite(draft)) {
    topic.queries = [];
    return;
  }
  if (!draft.search) {
    topic.queries = [];
    // A question gets another round on the same pages, with passages that the model has not seen.
    if (draft.fieldSpecs || !hadPassages) topic.state = 'closed';
    return;
  }
  if (missingFields(draft).length > 0 && !draft.report) {
    refineForFields(draft, topic, suggested);
    return;
  }
  const own = topic.findings.length === 0 && draft.work.claims.length === 0 ? shorterQueries(topic) : [];
  const asTyped = searchedSoFar(draft).length === 0 ? [draft.subject ? firstQuery(draft) : topic.question] : [];
  topic.queries = newQueries(draft, [...asTyped, ...suggested, ...own]).slice(0, MOST_QUERIES);
  if (topic.queries.length === 0 && topic.unread.length === 0 && !hadPassages) topic.state = 'closed';
}

/** A search for fields that brought none is not followed by another: most blanks are simply not on the web. */
function refineForFields(draft: Draft, topic: Topic, suggested: string[]): void {
  const { iterations, work, effort } = draft;
  const shown = new Set(currentIteration(draft).passages.map(({ number }) => number));
  const earlier = new Set(iterations.slice(0, -1).flatMap(({ passages }) => passages.map(({ number }) => number)));
  const gained = citedBy(work.claims).some((number) => shown.has(number) && !earlier.has(number));
  const searches = iterations.filter(({ queries }) => queries.length > 0).length;
  if (searches > 0 && iterations.length > 1 && !gained && effort !== 'high') {
    topic.state = 'closed';
    return;
  }
  // With nothing so far, the name may have been lost among the other words.
  const plain =
    work.claims.length === 0 && topic.shown.length === 0 ? [draft.subject ?? '', ...shorterQueries(topic)] : [];
  const others = searches > 0 ? newQueries(draft, [...suggested, ...plain]).slice(0, 1) : [];
  topic.queries = newQueries(draft, [...fieldQueries(draft).slice(0, MOST_QUERIES), ...others]);
  if (topic.queries.length === 0 && topic.unread.length === 0) topic.state = 'closed';
}

/** Cleans the queries, keeps the row's subject in each, and leaves out those that were tried. */
export function newQueries(draft: Draft, queries: string[]): string[] {
  const { subject } = draft;
  const keyOf = (query: string) => wordsOf(query).sort().join(' ');
  const tried = new Set(['', ...searchedSoFar(draft).map(keyOf)]);
  return queries
    .map((query) => oneLine(withoutMarks(query)).slice(0, QUERY_CHARS))
    .filter((query) => keyOf(query) !== '')
    .map((query) => (subject && !namesSubject(query, subject) ? `${subject} ${query}` : query))
    .filter((query) => !tried.has(keyOf(query)) && tried.add(keyOf(query)));
}

/** Shorter forms of the question, for when it found nothing as it was typed. The rarer words stay longest. */
function shorterQueries({ question, rareWords }: Topic): string[] {
  const keywords = keywordsOf(question);
  const rarest = (count: number) => keywords.filter((word) => rareWords.slice(0, count).includes(word));
  const names = namesAskedAbout(question);
  return [keywords, names, rarest(3), rarest(1)].map((words) => words.join(' '));
}

function fieldQueries(draft: Draft): string[] {
  const about = draft.subject ?? keywordsOf(draft.query).join(' ');
  const wanted = missingFields(draft).map(searchWordsOf);
  const size = Math.ceil(wanted.length / Math.ceil(wanted.length / FIELDS_A_QUERY));
  return wanted.flatMap((_, at) => (at % size === 0 ? `${about} ${wanted.slice(at, at + size).join(' ')}` : []));
}
