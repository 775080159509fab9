import type { Batch } from '@footnote/client';
import { useRef } from 'preact/hooks';
import { client } from '../api.ts';
import { withParams } from '../state/address.ts';
import { useStored } from '../state/stored.ts';
import { Icon } from '../ui/Icon.tsx';

const tables = { xlsx: 'Excel', csv: 'CSV' };

export function Downloads({ batch, run }: { batch: Batch; run: (action: () => Promise<unknown>) => void }) {
  const menu = useRef<HTMLDivElement>(null);
  const { draft, update } = useStored('download', { valuesOnly: false });
  const path = `/v1/batches/${encodeURIComponent(batch.id)}`;

  /** A browser tells the page nothing of a download that fails, so the batch is asked for first. */
  function download(event: MouseEvent) {
    const link = (event.currentTarget as HTMLElement).cloneNode() as HTMLElement;
    event.preventDefault();
    menu.current?.hidePopover();
    run(() => client.batches.get(batch.id).then(() => link.click()));
  }

  const entry = (label: string, format: string, href: string) => (
    <a key={label} href={href} download onClick={download}>
      {label} <small>.{format}</small>
    </a>
  );

  return (
    <>
      <button type="button" class="button" popovertarget="downloads">
        <Icon name="download" />
        Download
      </button>
      <div ref={menu} id="downloads" class="menu" popover="auto">
        {Object.entries(tables).map(([format, label]) =>
          entry(label, format, withParams(`${path}/results`, { format, valuesOnly: draft.valuesOnly ? 'true' : '' })),
        )}
        <label class="check">
          <input
            type="checkbox"
            checked={draft.valuesOnly}
            onChange={() => update({ valuesOnly: !draft.valuesOnly })}
          />
          Values alone, without evidence
        </label>
        {entry('JSON Lines', 'jsonl', `${path}/results?format=jsonl`)}
        {batch.previousId && batch.status === 'completed' && entry('What changed', 'jsonl', `${path}/diff`)}
      </div>
    </>
  );
}
