import type { Batch } from '@footnote/client';
import { client } from '../api.ts';
import { withParams } from '../state/address.ts';
import { useStored } from '../state/stored.ts';
import { Download, DownloadMenu } from '../ui/DownloadMenu.tsx';

export function Downloads({ batch, run }: { batch: Batch; run: (action: () => Promise<unknown>) => void }) {
  const { draft, update } = useStored('download', { valuesOnly: false });
  const path = `/v1/batches/${encodeURIComponent(batch.id)}`;
  const table = (format: string) =>
    withParams(`${path}/results`, { format, valuesOnly: draft.valuesOnly ? 'true' : '' });
  const stem = batch.name.replace(/\.(csv|tsv|xls[xm]|jsonl|ndjson|txt)$/i, '');
  const guard = (download: () => void) => run(() => client.batches.get(batch.id).then(download));

  return (
    <DownloadMenu>
      <Download format="xlsx" href={table('xlsx')} guard={guard} />
      <Download format="csv" href={table('csv')} guard={guard} />
      <label class="check">
        <input type="checkbox" checked={draft.valuesOnly} onChange={() => update({ valuesOnly: !draft.valuesOnly })} />
        Values alone, without evidence
      </label>
      <Download format="jsonl" href={`${path}/results?format=jsonl`} guard={guard} />
      {batch.previousId && batch.status === 'completed' && (
        <Download
          format="jsonl"
          label="What changed"
          href={`${path}/diff`}
          filename={`${stem}-changes.jsonl`}
          guard={guard}
        />
      )}
    </DownloadMenu>
  );
}
