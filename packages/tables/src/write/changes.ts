import type { Change } from '@footnote/contract';
import type { OutputCell, OutputColumn } from './outputCell.ts';
import type { ResultLayout } from './resultLayout.ts';
import { valueCell } from './valueCells.ts';

/** The sheet of a rerun's changed cells. */
export function changesSheet(layout: ResultLayout, changes: AsyncIterable<Change>, hasEvidence: boolean) {
  const columns: OutputColumn[] = [
    { header: 'results_row', width: 14 },
    { header: 'asked', width: 40 },
    { header: 'column', width: 20 },
    { header: 'before', width: 28 },
    { header: 'after', width: 28 },
  ];
  for (const side of hasEvidence ? ['before', 'after'] : []) {
    columns.push({ header: `${side}_quote`, width: 56 }, { header: `${side}_source`, width: 32 });
  }
  const link = (url: string | null) => (url === null ? null : { text: url, link: url });

  async function* lines(): AsyncGenerator<OutputCell[]> {
    for await (const change of changes) {
      const { header, spec = { type: 'string' as const } } = layout.columnOf(change.field);
      // The header is the first row of `Results`.
      const place = [change.row + 1, change.query, header];
      const values = [valueCell(change.before, spec), valueCell(change.after, spec)];
      const evidence = [change.beforeQuote, link(change.beforeSource), change.afterQuote, link(change.afterSource)];
      yield [...place, ...values, ...(hasEvidence ? evidence : [])];
    }
  }
  return { columns, lines: lines() };
}
