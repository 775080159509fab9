import type { BatchPreview } from '@footnote/client';
import { addressInCell, cellOf, cellText } from '@footnote/contract/input';
import { Notice } from '../ui/Notice.tsx';
import { Options } from '../ui/Options.tsx';
import type { DraftProps } from './draft.ts';

/** The columns whose first filled cells are mostly web addresses. One that shows names for its links stands for them. */
function addressColumns({ columns, rows }: BatchPreview): string[] {
  const found = columns.filter(({ name }) => {
    const filled = rows.map(({ cells }) => cellText(cellOf(cells, name)).trim()).filter(Boolean);
    // A question or a note may mention an address without being one.
    const addresses = filled.filter((text) => 2 * (addressInCell(text)?.length ?? 0) >= text.length);
    return 2 * addresses.length > filled.length;
  });
  return [...new Set(found.map(({ name, linkOf }) => linkOf ?? name))];
}

/** Offers a column of addresses as the place where each row's research starts. */
export function OwnSite({ draft, update, preview }: DraftProps & { preview: BatchPreview }) {
  const { siteColumn, options } = draft;
  const [offered] = addressColumns(preview);
  // Without a site, a row has nothing to read but what a search finds.
  const choose = (name: string) =>
    update({ siteColumn: name, options: { ...options, search: options.search || !name } });

  const picker = (
    <div class="own-site">
      <label class="field">
        Each row’s own site
        <select value={siteColumn} onChange={(event) => choose(event.currentTarget.value)}>
          <option value="">None: search for each row</option>
          <Options names={preview.columns.map(({ name }) => name)} />
        </select>
      </label>
      {siteColumn && (
        <>
          <label class="check">
            <input
              type="checkbox"
              checked={options.search}
              onChange={() => update({ options: { ...options, search: !options.search } })}
            />
            Search the web too
          </label>
          <p class="hint">
            That page is read first, then the pages of its site that promise what is missing
            {options.search ? '. A search looks for the rest.' : ', and nothing else.'}
          </p>
        </>
      )}
    </div>
  );

  if (siteColumn) return picker;
  if (!offered) {
    return (
      <details>
        <summary>Start from each row’s own site</summary>
        {picker}
      </details>
    );
  }
  const accept = (
    <button type="button" class="button" onClick={() => choose(offered)}>
      Use as each row’s site
    </button>
  );
  return (
    <Notice tone="info" title={`“${offered}” holds web addresses.`} action={accept}>
      Research can start from them, and needs no search for what they say.
    </Notice>
  );
}
