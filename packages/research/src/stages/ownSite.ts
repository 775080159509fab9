import { Failure } from '@footnote/contract';
import { webAddressOf } from '@footnote/contract/input';
import { TimeSlice } from '@footnote/text';
import { quotesFor } from '../answers/quotes.ts';
import { isTooOld } from '../passages/dates.ts';
import { offerPassages } from '../passages/offerPassages.ts';
import type { Call, Ports, StageFunction } from '../ports.ts';
import type { SessionRecord } from '../records.ts';
import { Setback } from '../setback.ts';
import { openTopics } from '../work.ts';
import { type Draft, draftOf, missingFields, pagesSoFar, record } from './draft.ts';
import { noteMissed } from './lastTry.ts';
import { PageLoader } from './pageLoader.ts';
import { asErrors, type Miss, outageBehind } from './readingFailure.ts';
import { LINKS, SiteVisit } from './siteVisit.ts';
import { startAddresses } from './startPages.ts';

const HAS_NOTHING = /^(?:parked_domain|too_old|no_text)$/;

/** Whether the session's next scrape step reads the sites that it was given. */
export function isSiteDue(session: SessionRecord): boolean {
  return !session.list && (session.work?.site?.isDue ?? startAddresses(session).length > 0);
}

/** Sends the session back to its own site, if a link there promises something that is still missing. */
export function returnsToSite(draft: Draft): boolean {
  const { site } = draft.work;
  if (!site || site.next.length === 0 || site.tried.length >= LINKS.inAll) return false;
  // The last round belongs to the search, unless the site's links have had no turn.
  site.isDue = !draft.search || !site.hasFollowed || draft.iterations.length + 1 < draft.maxIterations;
  return site.isDue;
}

/** The scrape stage of a session with pages to start from: those pages, then the links that promise what is missing. */
export const siteStage: StageFunction = async (session, ports, call) => {
  const draft = draftOf(session);
  const loader = new PageLoader(ports, call, ({ publishedAt }) => !isTooOld(draft, publishedAt));
  return readSite(draft, loader, ports, call).finally(() => loader.close());
};

async function readSite(draft: Draft, loader: PageLoader, ports: Ports, call: Call): Promise<SessionRecord> {
  const visit = new SiteVisit(draft, loader, new TimeSlice(call.signal));
  const reading = await visit.read();
  loader.leaveTheLate();
  const { misses } = visit;
  const isFilled = draft.fieldSpecs !== null && missingFields(draft).length === 0;
  const outage = isFilled ? null : await outageBehind(misses, ports, call, !reading);
  const hasOtherPages = pagesSoFar(draft).length > 0;
  const canSearch =
    draft.search && !(draft.subject && /^https?:|\//.test(draft.subject) && webAddressOf(draft.subject));
  if (!reading && !canSearch && !hasOtherPages) throw outage ?? unreadable(misses);

  const goOn = async (): Promise<SessionRecord> => {
    const topics = openTopics(draft.work);
    record(draft, asErrors(misses));
    // A blank that a fault caused must not read as "not found".
    for (const topic of topics)
      noteMissed(
        topic,
        misses.filter(({ failure }) => !HAS_NOTHING.test(failure.code)),
      );
    if (!reading) return { ...draft, stage: hasOtherPages ? 'scrape' : 'search' };
    for (const topic of topics) await offerPassages(draft, topic, reading, ports, call);
    // With no model there is no second round, so a question that these pages say nothing on is searched for now.
    const hasNoLead = !draft.model && !draft.fieldSpecs && topics.every((topic) => !quotesFor(draft, topic).length);
    return { ...draft, stage: hasNoLead && draft.search && draft.maxIterations > 1 ? 'search' : 'llm' };
  };
  if (outage) throw new Setback(outage, goOn);
  return goOn();
}

function unreadable(misses: Miss[]): Failure {
  const [{ url, failure }] = misses as [Miss];
  const message = failure.code === 'parked_domain' ? failure.message : `${url} could not be read. ${failure.message}`;
  // The reader has already tried it again.
  return new Failure('permanent', failure.code, message, { details: asErrors(misses) });
}
