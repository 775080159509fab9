import type { BatchSummary, Session, Usage } from '@footnote/contract';
import { counted } from '@footnote/contract/input';
import { formatDuration } from '@footnote/contract/render';
import { count, table } from '../terminal/layout.ts';
import { oneLine } from '../terminal/plain.ts';

export function summariseBatch(summary: BatchSummary): string {
  const { batch, fields, failures, searchFallbacks, quotedRows, usage, seconds } = summary;
  const { completed, ...unfinished } = batch.counts;
  const rows = Object.entries({ ...batch.outcomes, ...unfinished })
    .filter(([, rows]) => rows > 0)
    .map(([state, rows]) => `${counted(rows)} ${state.replace('_', ' ')}`);
  const fillRates = fields.map(({ name, filled }) => {
    return `${name}: ${counted(filled)} of ${counted(batch.total)} (${Math.floor((100 * filled) / batch.total)}%)`;
  });
  const sections: Record<string, string[]> = {
    Batch: [`${batch.id} (${batch.name}), ${batch.status}`],
    'Rerun of': batch.previousId ? [batch.previousId] : [],
    Reason: batch.pausedReason ? [batch.pausedReason] : [],
    Waiting: batch.waitingFor ? [`for ${batch.waitingFor}`] : [],
    Rows: [`${counted(batch.total)}: ${rows.join(', ')}`],
    Quotes: quotedRows > 0 ? [`${count(quotedRows, 'row')} answered with quotes, without a model`] : [],
    Fields: fillRates,
    Failures: failures.map(({ rows, code, example }) => `${count(rows, 'row')}, ${code}: ${example}`),
    Fallbacks: searchFallbacks.map(({ provider, rows }) => `${count(rows, 'row')} fell back to ${provider} for search`),
    Time: [formatDuration(seconds)],
    Work: [describeUsage(usage)],
  };
  return table(
    Object.entries(sections).flatMap(([label, lines]) =>
      lines.map((line, at) => [at === 0 ? label : '', oneLine(line)]),
    ),
  );
}

export function summariseSession({
  id,
  outcome,
  status,
  createdAt,
  completedAt,
  usage,
  searchFallbacks,
}: Session): string {
  const took = completedAt ? ` in ${formatDuration((Date.parse(completedAt) - Date.parse(createdAt)) / 1000)}` : '';
  const fallbacks = searchFallbacks.map((provider) => `search fell back to ${provider}`);
  const outline = [`${(outcome ?? status).replace('_', ' ')}${took}`, describeUsage(usage), ...fallbacks];
  return `${outline.join(' · ')}
session ${id}`;
}

function describeUsage({ searches, pages, modelCalls, promptTokens, outputTokens }: Usage): string {
  const tokens = modelCalls > 0 ? ` (${counted(promptTokens)} tokens in, ${counted(outputTokens)} out)` : '';
  return `${count(searches, 'search', 'searches')}, ${count(pages, 'page')}, ${count(modelCalls, 'model call')}${tokens}`;
}
