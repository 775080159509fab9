import type { Batch, Session } from '@footnote/contract';
import { counted } from '@footnote/contract/input';
import { type Estimate, formatDuration, formatRate } from '@footnote/contract/render';
import { count } from '../terminal/layout.ts';

const BAR_WIDTH = 20;

/** What a running session is doing now. */
export function describeActivity({ status, stage, iterations, waitingFor, report, query, list }: Session): string {
  if (waitingFor) return `Waiting for ${waitingFor}`;
  if (status === 'queued') return 'Starting';
  if (list && stage !== 'search') return `Found ${list.items.length} of ${list.limit}`;
  const latest = iterations.at(-1);
  if (stage === 'search') return `Searching for “${latest?.refinedQuery ?? latest?.queries[0] ?? query}”`;
  if (stage === 'scrape') return `Reading the best of ${count(latest?.searchResults.length ?? 0, 'result')}`;
  if (report && !latest) return 'Planning the report';
  return `Answering from ${count(latest?.pagesRead.length ?? 0, 'page')}`;
}

export function endedRows({ counts }: Batch): number {
  return counts.completed + counts.failed + counts.cancelled;
}

/** Such as `120/500 · 14 rows/min · 27 min 8 s left`. */
export function describeProgress(batch: Batch, pace: Estimate | null = null): string {
  const parts = [`${counted(endedRows(batch))}/${counted(batch.total)}`];
  if (batch.counts.failed > 0) parts.push(`${counted(batch.counts.failed)} failed`);
  if (batch.waitingFor) parts.push(`waiting for ${batch.waitingFor}`);
  else if (batch.status === 'paused') parts.push('paused');
  else if (pace) parts.push(formatRate(pace.rowsPerSecond), `${formatDuration(Math.ceil(pace.secondsLeft))} left`);
  return parts.join(' · ');
}

export function progressBar(batch: Batch): string {
  return '█'.repeat(Math.floor((BAR_WIDTH * endedRows(batch)) / batch.total)).padEnd(BAR_WIDTH, '░');
}
