import type { Citation, SessionBrief } from '@footnote/contract';
import type { OutputCell, OutputColumn } from './outputCell.ts';
import type { ResultLayout } from './resultLayout.ts';

export const evidenceColumns: OutputColumn[] = [
  { header: 'results_row', width: 14 },
  { header: 'asked', width: 40 },
  { header: 'citation', width: 11 },
  { header: 'supports', width: 20 },
  { header: 'quote', width: 90 },
  { header: 'source', width: 40 },
  { header: 'title', width: 32 },
  { header: 'page', width: 8 },
  { header: 'retrieved', width: 20 },
];

const CHANGED = 'This row changed during the export. Export again to see its evidence.';

/** Row 1 of a sheet is its header. */
const FIRST_ROW = 2;

/**
 * The evidence sheet: a line for each citation. It comes from a second pass over rows that may have changed since
 * the first, so it remembers which version of each row the results sheet shows.
 */
export class Evidence {
  /** The step of each written row, or null if it had no citations. */
  private readonly steps: (number | null)[] = [];

  constructor(private readonly layout: ResultLayout) {}

  noteWritten({ step, citations }: SessionBrief): void {
    this.steps.push(citations.length > 0 ? step : null);
  }

  async *lines(rows: () => AsyncIterable<SessionBrief>): AsyncGenerator<OutputCell[]> {
    if (this.steps.every((step) => step === null)) return;
    let count = 0;
    for await (const session of rows()) {
      const sheetRow = FIRST_ROW + count;
      const step = this.steps[count++] ?? null;
      if (step !== null && step !== session.step) yield [sheetRow, CHANGED];
      if (step !== session.step) continue;
      const claims = this.layout.claimsOf(session);
      for (const citation of session.citations) {
        const supported = claims.filter(({ citations }) => citations.includes(citation)).map(({ header }) => header);
        yield [sheetRow, session.query, citation.index, supported.join(', '), ...citationCells(citation)];
      }
    }
  }
}

function citationCells({ excerpt, sourceUrl, sourceTitle, pageNumber, retrievedAt }: Citation): OutputCell[] {
  return [excerpt, { text: sourceUrl, link: sourceUrl }, sourceTitle, pageNumber, { date: retrievedAt.slice(0, 19) }];
}
