import type { Batch } from '@footnote/client';
import { formatDuration, formatRate } from '@footnote/contract/render';
import { number } from '../format.ts';
import { Chart } from './Chart.tsx';
import { finishedRows, rowsIn, shownStates } from './counts.ts';
import { useProgress } from './useProgress.ts';

export function Progress({ batch }: { batch: Batch }) {
  const { samples, pace } = useProgress(batch);
  const finished = finishedRows(batch);
  const running = batch.status === 'running';

  return (
    <section class="card progress" aria-label="Progress">
      <div class="stats">
        <Stat value={number(finished)} label={`of ${number(batch.total)} finished`} />
        {running && <Stat value={pace ? formatRate(pace.rowsPerSecond) : '–'} label="recent pace" />}
        {running && <Stat value={pace ? formatDuration(pace.secondsLeft) : '–'} label="left at this pace" />}
      </div>
      {running && <Chart batch={batch} samples={samples} secondsLeft={pace?.secondsLeft} />}
      <div
        class="bar"
        role="progressbar"
        aria-label="Rows finished"
        aria-valuenow={finished}
        aria-valuemax={batch.total}
      >
        {shownStates.map(
          (state) =>
            rowsIn(batch, state) > 0 && <i key={state} data-state={state} style={{ flexGrow: rowsIn(batch, state) }} />,
        )}
      </div>
    </section>
  );
}

function Stat({ value, label }: { value: string; label: string }) {
  return (
    <p>
      <strong>{value}</strong> {label}
    </p>
  );
}
