import type { Stage } from '@footnote/contract';
import { finish } from '../answers/finish.ts';
import { readListPages } from '../lists/readListPages.ts';
import { takeItems } from '../lists/takeItems.ts';
import type { StageFunction } from '../ports.ts';
import { openTopics } from '../work.ts';
import { draftOf } from './draft.ts';
import { llmStage } from './llm.ts';
import { isSiteDue, siteStage } from './ownSite.ts';
import { scrapeStage } from './scrape.ts';
import { searchStage } from './search.ts';

/** A row whose fields were all declared by its pages ends here, and waits for no model. */
const readingStage: StageFunction = async (session, ports, call) => {
  const next = await (isSiteDue(session) ? siteStage : scrapeStage)(session, ports, call);
  if (next.stage !== 'llm' || !next.work || openTopics(next.work).length > 0) return next;
  const isDeclared = next.work.claims.every(({ basis }) => basis === 'declared' || basis === 'shown');
  return { ...(await finish(draftOf(next), [])), answerMode: isDeclared ? 'declared' : 'model' };
};

const stageFunctions: Record<Stage, StageFunction> = { search: searchStage, scrape: readingStage, llm: llmStage };

const listStages: Record<Stage, StageFunction> = { search: searchStage, scrape: readListPages, llm: takeItems };

/** Runs the stage that the session is at. */
export const runStage: StageFunction = (session, ports, call) =>
  (session.list ? listStages : stageFunctions)[session.stage](session, ports, call);
