import { type List, ListRequest, type Session } from '@footnote/contract';
import { IMPATIENT_OUTAGE_WAIT_MS, withApi } from '../connect.ts';
import type { Context } from '../context.ts';
import { ExitStatus } from '../exitStatus.ts';
import { checkDestination } from '../files/destination.ts';
import type { ExportFlags, ResearchFlags } from '../flags.ts';
import { describeActivity } from '../render/activity.ts';
import { describeUnfinished } from '../render/answer.ts';
import { commandFor } from '../render/hints.ts';
import { checked, researchOptions } from '../requests.ts';
import { exportList, exportResults } from '../results.ts';
import { concludeBatch, watchBatch } from '../runBatch.ts';
import { followSession } from '../runSession.ts';
import { count } from '../terminal/layout.ts';
import { note } from '../terminal/output.ts';
import { startProgress } from '../terminal/progress.ts';

export async function find(
  context: Context,
  description: string,
  flags: ResearchFlags & ExportFlags & { limit?: number },
) {
  const { urls, search, report, ...options } = await researchOptions(flags);
  const request = checked(ListRequest, { description, limit: flags.limit, ...options });
  const destination = await checkDestination(flags);
  const needs = { researches: true, docs: flags.docs, outageWaitMs: IMPATIENT_OUTAGE_WAIT_MS };
  return withApi(context, needs, async (api) => {
    const { client, signal, remote } = api;
    const started = await client.lists.create(request, { signal });
    const progress = startProgress();
    const session = await followSession(api, started, (latest) => progress.show(describeActivity(latest))).finally(
      progress.end,
    );
    const list = session.list as List;
    if (session.status !== 'completed') {
      note(describeUnfinished(session), 'red');
      note(
        `The ${list.items.length} found so far are kept. To carry on: ${commandFor('sessions retry', session, remote)}`,
      );
      signal.throwIfAborted();
      if (list.items.length > 0) await exportList(api, session.id, destination);
      return ExitStatus.failed;
    }

    note(describeList(list, session), list.items.length < list.limit ? 'yellow' : 'green');
    if (!list.batchId) return exportList(api, session.id, destination);
    const batch = await client.batches.get(list.batchId, { signal });
    note(`Batch ${batch.id} researches their fields.`);
    await watchBatch(api, batch);
    await exportResults(api, batch.id, destination);
    return concludeBatch(api, batch.id);
  });
}

function describeList({ items, limit, ranOut }: List, { totalSources, errors }: Session): string {
  const found = `Found ${items.length} of ${limit}, after reading ${count(totalSources, 'page')}.`;
  if (items.length === limit) return found;
  const missed = errors.filter(({ url, code }) => url && !/^http_4(?:04|10)$/.test(code)).length;
  const why = ranOut ? 'The search ran out of sources.' : 'A search failed, so there may be more.';
  return `${found} ${why}${missed > 0 ? ` ${count(missed, 'more page')} could not be read.` : ''}`;
}
