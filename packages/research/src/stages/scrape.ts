import { pageNamesSubject } from '../evidence/subject.ts';
import { Failure } from '../failure.ts';
import { type IndexedPage, indexPage } from '../passages/indexPage.ts';
import { Pacer } from '../passages/pacer.ts';
import { W } from '../passages/rankSentences.ts';
import type { Call, Page, Ports, StageFunction } from '../ports.ts';
import { openTopics } from '../work.ts';
import { currentIteration, type Draft, draftOf, pagesSoFar, record } from './draft.ts';
import { offerPassages } from './offerPassages.ts';
import { Shelf } from './shelf.ts';

/** Reads the best unread results, and picks the passages that the model will see. */
export const scrapeStage: StageFunction = async (session, ports, call) => {
  const draft = draftOf(session);
  const pacer = new Pacer(call.signal);
  const pages: IndexedPage[] = [];
  for (const page of await readPages(draft, ports, call)) {
    if (draft.subject && !(await pageNamesSubject(page, draft.subject, pacer))) continue;
    pages.push(await indexPage(page, pacer));
  }
  for (const topic of openTopics(draft.work)) await offerPassages(draft, topic, pages, ports, call);
  return { ...draft, stage: 'llm' };
};

/** Few at first, since the top results mostly do. More are cheap beside another model call, or when none follows. */
function pagesToRead(draft: Draft, { model }: Ports): number {
  const isOnlyPass = model === null || draft.maxIterations === 1;
  if (draft.iterations.length === 1) return isOnlyPass ? 10 : W.p1;
  return draft.report ? 10 : W.p2;
}

/** The new pages and those read before, which come from the cache. The best results are first. */
async function readPages(draft: Draft, ports: Ports, call: Call): Promise<Page[]> {
  const { work } = draft;
  const earlier = pagesSoFar(draft);
  const done = new Set([...earlier, ...work.skipped]);
  const topics = openTopics(work);
  const order = [...new Set([...topics.flatMap((topic) => topic.unread), ...earlier])];
  const count = pagesToRead(draft, ports);

  const shelf = new Shelf(ports, call);
  await Promise.all([
    shelf.take(earlier, earlier.length),
    ...topics.map(async (topic) => {
      topic.unread = await shelf.take(
        topic.unread.filter((url) => !done.has(url)),
        count,
      );
    }),
  ]);
  shelf.close();
  call.signal.throwIfAborted();

  const pages = shelf.pagesAt([...earlier, ...order]);
  if (pages.size === 0 && shelf.errors.length > 0 && draft.totalSources === 0) throw noReadablePage(shelf);
  const tried = shelf.tried.filter((url) => !done.has(url));
  const pagesRead = [...pages].filter(([url]) => !done.has(url)).map(([url, { title }]) => ({ url, title }));
  record(draft, shelf.errors);
  work.skipped.push(...tried.filter((url) => !pages.has(url)));
  if (pagesRead.length === 0 && shelf.errors.length > 0) work.obstacle ??= 'pages_unreadable';
  currentIteration(draft).pagesRead = pagesRead;
  draft.usage.pages += pagesRead.length;
  draft.totalSources = pagesSoFar(draft).length;
  return order.flatMap((url) => pages.get(url) ?? []);
}

/** Permanent, because the reader has done the retrying. */
function noReadablePage({ errors }: Shelf): Failure {
  const message = `None of the search results could be read (${errors.length} tried). The first: ${errors[0]?.message}`;
  return new Failure('permanent', 'no_readable_page', message, { details: errors });
}
