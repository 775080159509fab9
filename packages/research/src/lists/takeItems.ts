import { asFailure, Failure, type List, type ListItem } from '@footnote/contract';
import { addressOfQuote, oneLine } from '@footnote/contract/render';
import { namesSubject, withoutMarks, wordsOf } from '@footnote/text';
import { finish } from '../answers/finish.ts';
import { Checker } from '../check/checker.ts';
import type { StageFunction } from '../ports.ts';
import { ModelClient } from '../prompts/modelClient.ts';
import { listRequest } from '../prompts/requests.ts';
import type { SessionRecord } from '../records.ts';
import { Setback } from '../setback.ts';
import { currentIteration, type Draft, draftOf, record } from '../stages/draft.ts';
import { newQueries } from '../stages/refine.ts';
import { citedBy, type ListPage, listWorkOf, numbered, type Passage, passagesNumbered, type Topic } from '../work.ts';
import { isOfDescription, isSameItem, websiteOf } from './identity.ts';

/** Small models lose items from a longer prompt. */
const A_CALL = { chars: 2_400, passages: 20, shortLines: 25 };
/** A page whose opening lists nothing is no list. After so many pages in a row that added nothing, a search is spent. */
const GIVE_UP_AFTER = { emptyCalls: 3, pages: 6 };
const NAME_CHARS = 120;
const OTHER_SEARCHES = ['list of', 'best', 'directory of', 'all', 'new', 'top rated', 'small', 'guide to', 'compare'];

type ListDraft = Draft & { list: List };

/** The llm stage of a list. A step reads one part of one page, so that a failure or a cancel loses little. */
export const takeItems: StageFunction = async (session, { model, checkModel }, call) => {
  if (!model) throw new Failure('permanent', 'no_model', 'Finding a list needs a language model, and none is set up.');
  const draft = { ...draftOf(session), list: structuredClone(session.list) } as ListDraft;
  const [page] = listWorkOf(draft.work).pages;
  if (!page) return nextStep(draft);
  const client = new ModelClient(model, call, draft.usage, session.attempts > 0);
  const checker = new Checker(new ModelClient(checkModel ?? model, call, draft.usage, false));
  const part = nextPart(draft, page);
  const afterPart = (read: Passage[]) => {
    page.passages = page.passages.slice(read.length);
    return nextStep(draft);
  };
  try {
    return await afterPart(await readPart(draft, page, part, client, checker));
  } catch (error) {
    call.signal.throwIfAborted();
    const failure = asFailure(error);
    if (failure.code !== 'malformed_reply' || draft.list.items.length === 0) throw failure;
    throw new Setback(failure, () => {
      record(draft, [{ stage: 'llm', code: failure.code, message: failure.message, url: part[0]?.sourceUrl }]);
      return afterPart(part);
    });
  }
};

function nextPart({ work }: Draft, page: ListPage): Passage[] {
  let [chars, lines] = [0, 0];
  return passagesNumbered(work, page.passages.slice(0, A_CALL.passages)).filter(({ excerpt }, at) => {
    chars += excerpt.length;
    lines += excerpt.split(/\n+/).length;
    return at === 0 || (chars <= A_CALL.chars && lines <= A_CALL.shortLines);
  });
}

/** Adds the new items that the model names and the check approves. Gives the passages that it was shown. */
async function readPart(draft: ListDraft, page: ListPage, part: Passage[], client: ModelClient, checker: Checker) {
  const { list, query: description, work } = draft;
  const [topic] = work.topics as [Topic];
  if (part.length === 0) return part;
  const { reply, passages } = await client.askWithPassages({ description, passages: part }, listRequest);
  let isAnyFit = false;
  for (const { value, passages: cited } of reply.fields.name ?? []) {
    const name = typeof value === 'string' ? oneLine(withoutMarks(value)).replace(/^#?\d{1,3}[.)] /, '') : '';
    const passage = [...numbered(cited, passages), ...passages].find(({ excerpt }) => isWrittenIn(excerpt, name));
    if (!passage || isOfDescription(name, description) || name.length > NAME_CHARS || list.items.length === list.limit)
      continue;
    const quote = ownLines(passage, name);
    const item: ListItem = { name, website: null, source: addressOfQuote(quote), quote: quote.excerpt };
    item.website = websiteOf(item, page.links, description);
    const twin = list.items.find((other) => isSameItem(other, item, description));
    if (twin) twin.website ??= item.website;
    else if ((await checker.fits(description, name, [quote])).refusal) continue;
    else {
      const index = ++work.lastNumber;
      work.passages.push({ ...quote, index });
      topic.findings.push({ statement: name, passages: [index] });
      list.items.push(item);
      listWorkOf(work).barrenPages = -1;
    }
    isAnyFit = true;
  }
  page.isFruitful ||= isAnyFit;
  page.emptyCalls += Number(!isAnyFit);
  return passages;
}

function isWrittenIn(text: string, name: string): boolean {
  const words = wordsOf(name).join(' ');
  return words !== '' && (` ${wordsOf(text).join(' ')} `.includes(` ${words} `) || namesSubject(text, name));
}

/** Short items of a list share a passage, and each one's quote is its own line. */
function ownLines(passage: Passage, name: string): Passage {
  const items = passage.excerpt.split(/\n+(?=(?:[-*•]|\d{1,3}\.) )/);
  return { ...passage, excerpt: items.find((item) => isWrittenIn(item, name)) ?? passage.excerpt };
}

/** The rest of the page, the next page, more results, another search, or the end. */
async function nextStep(draft: ListDraft): Promise<SessionRecord> {
  const { list, work } = draft;
  const [topic] = work.topics as [Topic];
  const state = listWorkOf(work);
  const [page] = state.pages;
  if (page && (page.passages.length === 0 || (!page.isFruitful && page.emptyCalls >= GIVE_UP_AFTER.emptyCalls))) {
    if (page.isFruitful && page.next) topic.unread.unshift(page.next);
    state.pages.shift();
    state.barrenPages++;
  }
  const needed = new Set([...citedBy(topic.findings), ...citedBy(state.pages)]);
  work.passages = work.passages.filter(({ index }) => needed.has(index));

  if (list.items.length === list.limit) return end(draft);
  if (state.pages.length > 0) return { ...draft, stage: 'llm' };
  if (topic.unread.length > 0 && state.barrenPages < GIVE_UP_AFTER.pages) return { ...draft, stage: 'scrape' };
  if (work.obstacle === 'search_blocked' || draft.iterations.length >= draft.maxIterations) return end(draft);
  topic.queries = newQueries(
    draft,
    OTHER_SEARCHES.map((words) => `${words} ${draft.query}`),
  ).slice(0, 1);
  currentIteration(draft).refinedQuery = topic.queries[0] ?? null;
  state.barrenPages = 0;
  return topic.queries.length > 0 ? { ...draft, stage: 'search' } : end(draft);
}

async function end(draft: ListDraft): Promise<SessionRecord> {
  const { list, work, fieldSpecs } = draft;
  const isFull = list.items.length === list.limit;
  if (list.items.length === 0 && work.obstacle === 'pages_unreadable') {
    throw new Failure(
      'permanent',
      'pages_unreadable',
      'No page that was read lists any, and others could not be read.',
    );
  }
  Object.assign(work.topics[0] as Topic, { shape: 'list', state: isFull ? 'answered' : 'closed' });
  // The fields are those of the batch that follows.
  const finished = await finish({ ...draft, fieldSpecs: null }, []);
  return { ...finished, fieldSpecs, list: { ...list, ranOut: !isFull && work.obstacle !== 'search_blocked' } };
}
