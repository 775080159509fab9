import type { StageFunction } from '../ports.ts';
import type { Stage } from '../session.ts';
import { llmStage } from './llm.ts';
import { scrapeStage } from './scrape.ts';
import { searchStage } from './search.ts';

export const stageFunctions: Record<Stage, StageFunction> = { search: searchStage, scrape: scrapeStage, llm: llmStage };
