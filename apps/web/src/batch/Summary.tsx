import type { BatchSummary } from '@footnote/client';
import { formatDuration } from '@footnote/contract/render';
import { useCallback } from 'preact/hooks';
import { client } from '../api.ts';
import { count, number } from '../format.ts';
import { type Task, useTask } from '../hooks/useTask.ts';
import { troubleText } from '../messages/Trouble.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Facts } from '../ui/Facts.tsx';
import { Pending } from '../ui/Notice.tsx';

/** A summary reads every row, so it is loaded only on request. */
export function Summary({ id, onClose }: { id: string; onClose: () => void }) {
  return (
    <Dialog kind="drawer" title="Summary" onClose={onClose}>
      <Figures id={id} />
    </Dialog>
  );
}

function Figures({ id }: { id: string }) {
  const summary = useTask(
    useCallback<Task<BatchSummary>>(
      async (publish, signal) => publish(await client.batches.summary(id, { signal })),
      [id],
    ),
  );
  if (!summary.value) return <Pending {...summary} />;

  const { batch, fields, failures, searchFallbacks, quotedRows, usage, seconds } = summary.value;
  const rows = (amount: number) => count(amount, 'row');
  const sections: Record<string, [string, string][]> = {
    'Fields with a value': fields.map(({ name, filled }) => [name, `${number(filled)} of ${rows(batch.total)}`]),
    'Failures by cause': failures.map((failure) => [
      failure.code.replaceAll('_', ' '),
      `${rows(failure.rows)}. ${troubleText(failure.example)}`,
    ]),
    'Searches by a fallback provider': searchFallbacks.map((fallback) => [fallback.provider, rows(fallback.rows)]),
    'Without a model': quotedRows > 0 ? [['Answered with quotes', rows(quotedRows)]] : [],
    'Work done': [
      ['Time', formatDuration(seconds)],
      ['Searches', number(usage.searches)],
      ['Pages', number(usage.pages)],
      ['Model calls', number(usage.modelCalls)],
      ['Tokens', `${number(usage.promptTokens)} in, ${number(usage.outputTokens)} out`],
    ],
  };
  return (
    <>
      {Object.entries(sections)
        .filter(([, facts]) => facts.length > 0)
        .map(([title, facts]) => (
          <section key={title} class="stack">
            <h3 class="eyebrow">{title}</h3>
            <Facts facts={facts} />
          </section>
        ))}
    </>
  );
}
