import type { BatchPreview, UploadRequest } from '@footnote/client';
import { useCallback } from 'preact/hooks';
import { client, explain } from '../api.ts';
import { type Task, useTask } from '../hooks/useTask.ts';
import { isOutage, problemOf } from '../messages/explain.ts';
import { readStored, writeStored } from '../state/stored.ts';
import { bytesOf, type ChosenFile } from './keptFile.ts';

export interface Previewed {
  key?: string;
  preview?: BatchPreview;
  /** Why the file cannot be read, and the sheets that may be chosen instead. */
  refusal?: string;
  choices?: string[] | undefined;
}

type Slot = 'rows' | 'unfit';

/**
 * What the server makes of a file. The tab keeps the reply, so the file is sent again only when it or the request
 * changes, or when the page was left before the reply came.
 */
export function usePreview(slot: Slot, file: ChosenFile | null, request: UploadRequest) {
  const name = `preview:${slot}`;
  const key = JSON.stringify([file, request]);
  const { error, reload } = useTask(
    useCallback<Task<void>>(
      async (publish, signal) => {
        publish();
        if (!file || readStored<Previewed>(name)?.key === key) return;
        try {
          const preview = await client.batches.preview({ ...request, file: await bytesOf(file) }, { signal });
          if (!signal.aborted) writeStored(name, { key, preview });
        } catch (failure) {
          if (signal.aborted || isOutage(failure) || problemOf(failure).status === 401) throw failure;
          writeStored(name, { key, refusal: explain(failure), choices: problemOf(failure).choices });
        }
        publish();
      },
      [name, key],
    ),
  );
  const stored = readStored<Previewed>(name);
  const previewed: Previewed = file && stored?.key === key ? stored : {};
  return { ...previewed, error: previewed.key ? undefined : error, reload };
}

export function forgetPreviews(): void {
  for (const slot of ['rows', 'unfit'] satisfies Slot[]) writeStored(`preview:${slot}`, undefined);
}
