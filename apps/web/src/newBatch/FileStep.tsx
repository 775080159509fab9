import type { BatchPreview } from '@footnote/client';
import { limits } from '@footnote/contract';
import { cellOf, cellText } from '@footnote/contract/input';
import { useEffect, useState } from 'preact/hooks';
import { clock, count, number } from '../format.ts';
import { setParams } from '../state/address.ts';
import { Icon } from '../ui/Icon.tsx';
import { ErrorNotice, Notice } from '../ui/Notice.tsx';
import { Options } from '../ui/Options.tsx';
import { Scroller } from '../ui/Scroller.tsx';
import type { Draft, DraftProps } from './draft.ts';
import { encodings } from './encodings.ts';
import { forgetFile, keepFile } from './keptFile.ts';
import type { usePreview } from './usePreview.ts';

const SAMPLE_ROWS = 3;
const MEGABYTES = limits.fileBytes / 2 ** 20;

/** Takes a file that is dropped anywhere on the page, and says whether one is over it now. */
function useDrop(onDrop: (file: File | undefined) => void): boolean {
  const [over, setOver] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    function follow(event: DragEvent) {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setOver(event.type === 'dragover');
      if (event.type === 'drop') onDrop(event.dataTransfer.files[0]);
    }
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, follow, controller);
    return () => controller.abort();
  }, [onDrop]);
  return over;
}

export function FileStep({ draft, update, reading }: DraftProps & { reading: ReturnType<typeof usePreview> }) {
  const { file } = draft;
  const { preview, refusal, error, reload } = reading;
  const [oversized, setOversized] = useState<string | null>(null);
  const sheets = preview?.sheets ?? reading.choices ?? draft.sheets;

  /** Another file, sheet or encoding has other columns. */
  function readWith(change: Partial<Draft>) {
    update({ sheets, headerTemplate: draft.template, trial: null, ...change });
    setParams({ row: undefined, at: undefined, column: undefined });
  }

  function choose(chosen: File | undefined) {
    if (!chosen) return;
    if (chosen.size > limits.fileBytes) return setOversized(`${chosen.name} is larger than ${MEGABYTES} MB: split it.`);
    setOversized(null);
    forgetFile(file);
    readWith({ file: keepFile(chosen), sheet: '', sheets: [], encoding: '' });
  }
  const over = useDrop(choose);

  return (
    <>
      <label class={`drop ${file ? 'filled' : ''} ${over ? 'over' : ''}`}>
        <input
          type="file"
          class="unseen"
          accept=".csv,.tsv,.xlsx,.xlsm,.jsonl,.ndjson,.txt"
          onChange={({ currentTarget: input }) => {
            choose(input.files?.[0]);
            // The same file may be chosen again after it was mended.
            input.value = '';
          }}
        />
        <Icon name="table" />
        <strong>{file?.name ?? 'Drop a spreadsheet here'}</strong>
        <span class="hint" role="status">
          {!file && `CSV, TSV, XLSX, JSON Lines or text, up to ${number(limits.rows)} rows and ${MEGABYTES} MB`}
          {file && !reading.key && !error && 'Reading…'}
          {preview?.sheet && `Sheet “${preview.sheet}”: `}
          {preview && `${count(preview.total, 'row')}, ${count(preview.columns.length, 'column')}`}
          {preview?.encoding && `, read as ${preview.encoding}`}
        </span>
        <span class="button">{file ? 'Choose another' : 'Choose a file'}</span>
      </label>
      <ErrorNotice error={oversized} />
      <ErrorNotice error={error} retry={reload} />
      {reading.choices ? <Notice tone="info">{refusal}</Notice> : <ErrorNotice error={refusal} />}
      {sheets.length > 1 && (
        <label class="field short">
          Sheet
          <select
            value={preview?.sheet ?? draft.sheet}
            onChange={(event) => readWith({ sheet: event.currentTarget.value })}
          >
            <option value="" disabled>
              Choose a sheet
            </option>
            <Options names={sheets} />
          </select>
        </label>
      )}
      {preview && <Sample preview={preview} />}
      {file && /\.(csv|tsv|txt|jsonl|ndjson)$/i.test(file.name) && (
        <details open={refusal !== undefined || draft.encoding !== ''}>
          <summary>Read it with another encoding</summary>
          <label class="field short">
            Encoding
            <select value={draft.encoding} onChange={(event) => readWith({ encoding: event.currentTarget.value })}>
              <option value="">Tell from the file</option>
              {Object.entries(encodings).map(([name, script]) => (
                <option key={name} value={name}>
                  {script} ({name})
                </option>
              ))}
            </select>
          </label>
        </details>
      )}
      {file && preview && (
        <p class="hint">This is the file as it was at {clock(file.chosenAt)}. If you edit it, choose it again.</p>
      )}
    </>
  );
}

function Sample({ preview: { columns, rows } }: { preview: BatchPreview }) {
  return (
    <Scroller label="The first rows">
      <table class="plain sample">
        <thead>
          <tr>
            {columns.map(({ name }) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, SAMPLE_ROWS).map(({ index, cells }) => (
            <tr key={index}>
              {columns.map(({ name }) => (
                <td key={name}>{cellText(cellOf(cells, name))}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
