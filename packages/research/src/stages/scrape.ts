import { isCovered, partsOf, TimeSlice } from '@footnote/text';
import PQueue from 'p-queue';
import { pagesToRead } from '../passages/budgets.ts';
import { isTooOld, withDate } from '../passages/dates.ts';
import { offerPassages } from '../passages/offerPassages.ts';
import { type Reading, weighPages } from '../passages/weighPages.ts';
import type { Call, Page, Ports, StageFunction } from '../ports.ts';
import type { SessionRecord } from '../records.ts';
import { Setback } from '../setback.ts';
import { hasEvidence, openTopics, type Topic } from '../work.ts';
import { currentIteration, type Draft, draftOf, pagesSoFar, record } from './draft.ts';
import { isGone, matters, mayAnswer, noteMissed } from './lastTry.ts';
import { PageLoader } from './pageLoader.ts';
import {
  asErrors,
  LEFT_BEHIND,
  type Miss,
  mayPass,
  noReadablePage,
  outageBehind,
  pagesUnreadable,
} from './readingFailure.ts';

/** A sentence that covers this much of the question may well answer it. */
const PROMISING = 0.6;

/** Steps that compute share the event loop evenly, so a single question among a hundred rows would crawl. */
const computing = new PQueue({ concurrency: 8 });

function inTurn<T>({ urgent, signal }: Call, compute: () => Promise<T>): Promise<T> {
  return urgent ? compute() : computing.add(compute, { signal });
}

interface Step {
  draft: Draft;
  loader: PageLoader;
  ports: Ports;
  call: Call;
  timeSlice: TimeSlice;
}

/** Reads the best unread results, and picks the passages that the model will see. */
export const scrapeStage: StageFunction = async (session, ports, call) => {
  const draft = draftOf(session);
  const loader = new PageLoader(ports, call, ({ publishedAt }) => !isTooOld(draft, publishedAt));
  const step = { draft, loader, ports, call, timeSlice: new TimeSlice(call.signal) };
  try {
    return await (openTopics(draft.work).some((topic) => topic.isLastTry) ? readMissed(step) : readResults(step));
  } finally {
    loader.close();
  }
};

/** An ordinary round. The pages of earlier ones come from the cache. */
async function readResults(step: Step): Promise<SessionRecord> {
  const { draft, loader, ports, call, timeSlice } = step;
  const earlier = pagesSoFar(draft);
  const done = new Set([...earlier, ...draft.work.skipped]);
  const topics = openTopics(draft.work);
  const leftBehind = topics.flatMap((topic) => missedBy(topic, LEFT_BEHIND));
  const wanted = new Map(topics.map((topic) => [topic, [...missedBy(topic, LEFT_BEHIND), ...topic.unread]]));
  const order = [...new Set([...[...wanted.values()].flat(), ...earlier])];
  const readMore = async (count: number) => {
    await Promise.all([
      // A row's wait costs the batch nothing, and may save it a round of the model's.
      loader.waitFor(call.urgent ? earlier : [...earlier, ...leftBehind]),
      ...topics.map(async (topic) => {
        topic.unread = await loader.take(
          topic.unread.filter((url) => !done.has(url)),
          count,
        );
      }),
    ]);
  };

  const { atFirst, topUp } = pagesToRead(draft);
  const weigh = weigher(step, earlier, order);
  const looksPromising = async () => isPromising(draft, await weigh(), timeSlice);
  loader.begin(leftBehind);
  await readMore(atFirst);
  // Pages are cheap beside a model call, so a poor first few are topped up before one is spent.
  const canTopUp = topUp > 0 && topics.some((topic) => topic.unread.length > 0);
  if (canTopUp && !(await looksPromising())) await readMore(topUp);
  const isLikely = (url: string) => topics.some((topic) => mayAnswer(draft, topic, url));
  while (loader.late.some(isLikely) && !(await looksPromising())) {
    if (!(await loader.waitForAnother(loader.late.filter(isLikely)))) break;
  }
  loader.leaveTheLate();

  const { misses } = loader;
  const reading = await weigh();
  const read = loader.pagesAt([...earlier, ...order]);
  if (read.size + loader.unwanted + draft.totalSources === 0 && misses.length > 0) {
    throw (await outageBehind(misses, ports, call)) ?? noReadablePage(misses);
  }
  const fresh = new Map([...read].filter(([url]) => !earlier.includes(url)));
  const othersPromise = misses.length > 0 && (await looksPromising());
  for (const [topic, urls] of wanted) {
    const counts = (miss: Miss) =>
      earlier.includes(miss.url)
        ? mayPass(miss)
        : urls.includes(miss.url) && matters(draft, topic, miss, othersPromise);
    noteMissed(topic, misses.filter(counts));
  }
  draft.work.skipped.push(...loader.tried.filter((url) => !done.has(url) && !fresh.has(url)));
  recordReading(step, fresh);
  if (fresh.size === 0 && misses.some((miss) => isLikely(miss.url) && !isGone(miss)))
    draft.work.obstacle ??= 'pages_unreadable';
  if (draft.subject && draft.totalSources > 0 && reading.pages.length === 0)
    draft.work.obstacle ??= 'subject_not_named';

  const goOn = () => offer(step, reading);
  const outage = fresh.size === 0 ? await outageBehind(misses, ports, call, false) : null;
  const isWorthWaiting = !outage?.options.affectsOnlyRow || topics.some((topic) => missedBy(topic).length > 0);
  if (outage && isWorthWaiting) throw new Setback(outage, goOn);
  return goOn();
}

/** The last try at the pages that the topics missed. It is part of the iteration that would have been the last. */
async function readMissed(step: Step): Promise<SessionRecord> {
  const { draft, loader, ports, call } = step;
  const earlier = pagesSoFar(draft);
  const topics = openTopics(draft.work);
  const missed = [...new Set(topics.flatMap((topic) => missedBy(topic)))];
  await (call.urgent ? loader.waitForAnother(missed) : loader.waitFor(missed));
  const recovered = loader.pagesAt(missed);
  if (recovered.size > 0) await loader.waitFor(earlier);
  loader.leaveTheLate();

  const misses = loader.misses.filter(({ url }) => missed.includes(url));
  for (const topic of topics) {
    const own = missedBy(topic);
    topic.missed = [];
    noteMissed(
      topic,
      misses.filter(({ url }) => own.includes(url)),
    );
    delete topic.isLastTry;
  }
  recordReading(step, new Map([...recovered].filter(([url]) => !earlier.includes(url))));
  if (recovered.size > 0) {
    delete draft.work.obstacle;
    return offer(step, await weigher(step, earlier, [...missed, ...earlier])());
  }
  const wanting = topics.filter((topic) => missedBy(topic).length > 0);
  if (wanting.length === 0) return { ...draft, stage: 'llm' };

  const giveUp = (): SessionRecord => {
    for (const topic of topics) topic.state = wanting.includes(topic) ? 'interrupted' : 'closed';
    draft.work.obstacle = 'pages_unreadable';
    return { ...draft, stage: 'llm' };
  };
  const outage = await outageBehind(misses, ports, call, false);
  if (!hasEvidence(draft.work)) throw outage ?? pagesUnreadable(misses);
  if (outage) throw new Setback(outage, giveUp);
  return giveUp();
}

function missedBy({ missed = [] }: Topic, onlyCode?: string): string[] {
  return missed.filter(({ code }) => !onlyCode || code === onlyCode).map(({ url }) => url);
}

/** Gives the usable pages that are in, best result first. They are weighed again only when more have come. */
function weigher({ draft, loader, call, timeSlice }: Step, earlier: string[], order: string[]): () => Promise<Reading> {
  let last: { count: number; reading: Reading } | undefined;
  return async () => {
    await loader.roomToIndex();
    const pages = loader.pagesAt([...earlier, ...order]);
    if (last?.count === pages.size) return last.reading;
    const urls = [...new Set(order)].filter((url) => pages.has(url));
    const found = urls.map((url) => withDate(draft, url, pages.get(url) as Page));
    last = { count: pages.size, reading: await inTurn(call, () => weighPages(draft, found, timeSlice)) };
    return last.reading;
  };
}

async function offer({ draft, ports, call }: Step, reading: Reading): Promise<SessionRecord> {
  for (const topic of openTopics(draft.work))
    await inTurn(call, () => offerPassages(draft, topic, reading, ports, call));
  return { ...draft, stage: 'llm' };
}

/** A row has a page of its own, and some sentence matches each part of a question. */
async function isPromising(draft: Draft, { pages, subject, asides }: Reading, timeSlice: TimeSlice): Promise<boolean> {
  if (subject && pages.length > asides.size) return true;
  if (subject && draft.fieldSpecs) return false;
  if (await isCovered(draft.query, PROMISING, pages, timeSlice)) return true;
  const parts = partsOf(draft.query);
  for (const part of parts) if (!(await isCovered(part, PROMISING, pages, timeSlice))) return false;
  return parts.length > 0;
}

function recordReading({ draft, loader }: Step, fresh: Map<string, Page>): void {
  const { misses, tried } = loader;
  record(draft, asErrors(misses));
  const isSettled = (url: string) => tried.includes(url) && !misses.some((miss) => miss.url === url);
  for (const topic of openTopics(draft.work)) topic.missed &&= topic.missed.filter(({ url }) => !isSettled(url));
  // A page that came in the end is no error.
  draft.errors = draft.errors.filter(({ stage, url }) => !(stage === 'scrape' && url && fresh.has(url)));
  const iteration = currentIteration(draft);
  iteration.pagesRead = [...iteration.pagesRead, ...[...fresh].map(([url, { title }]) => ({ url, title }))];
  draft.usage.pages += fresh.size;
  draft.totalSources = pagesSoFar(draft).length;
}
