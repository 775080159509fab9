import type { Iteration, Session } from '@footnote/client/index';
import { useState } from 'preact/hooks';
import { count, number } from '../format.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Icon } from '../ui/Icon.tsx';
import { placeOf, SourceLink } from '../ui/Source.tsx';

/** How the answer came about, iteration by iteration. */
export function Trail({ session }: { session: Session }) {
  const { iterations, errors, usage, searchFallbacks, answerMode } = session;
  return (
    <section class="trail">
      <h2 class="eyebrow">Research</h2>
      {iterations.length === 0 && <p class="hint">No search has been answered yet.</p>}
      <ol>
        {iterations.map((iteration) => (
          <Step key={iteration.iterationNumber} iteration={iteration} quotesOnly={answerMode === 'quotes'} />
        ))}
      </ol>
      {searchFallbacks.length > 0 && (
        <p class="hint">A preferred search provider could not answer, so {searchFallbacks.join(' and ')} did.</p>
      )}
      {errors.length > 0 && (
        <details>
          <summary>{count(errors.length, 'problem')} on the way</summary>
          <ul class="sources">
            {errors.map(({ stage, message, url }, index) => (
              <li key={index}>
                {message}
                <small>{url ?? stage}</small>
              </li>
            ))}
          </ul>
        </details>
      )}
      <p class="meta">
        <span>{count(usage.searches, 'search', 'searches')}</span>
        <span>{count(usage.pages, 'page')}</span>
        <span>{count(usage.modelCalls, 'model call')}</span>
        <span>{number(usage.promptTokens + usage.outputTokens)} tokens</span>
      </p>
    </section>
  );
}

function Step({ iteration, quotesOnly }: { iteration: Iteration; quotesOnly: boolean }) {
  const { iterationNumber, queries, searchResults, pagesRead, passages, llmAnalysis } = iteration;
  const [open, setOpen] = useState(false);
  const passagesLabel = quotesOnly ? 'The best passages' : 'What the model was given';

  return (
    <li class="step">
      <h3>Iteration {iterationNumber}</h3>
      <ul class="queries" aria-label="Queries">
        {queries.map((query) => (
          <li key={query}>
            <Icon name="search" />
            <bdi>{query}</bdi>
          </li>
        ))}
      </ul>
      <Sources label={`${count(searchResults.length, 'result')} found`} sources={searchResults} />
      <Sources label={`${count(pagesRead.length, 'page')} read`} sources={pagesRead} open />
      {llmAnalysis && (
        <p class="findings" dir="auto">
          {llmAnalysis}
        </p>
      )}
      {passages.length > 0 && (
        <button type="button" class="link" onClick={() => setOpen(true)}>
          {passagesLabel}
        </button>
      )}
      {open && (
        <Dialog kind="drawer" title={`${passagesLabel} in iteration ${iterationNumber}`} onClose={() => setOpen(false)}>
          <Passages passages={passages} />
        </Dialog>
      )}
    </li>
  );
}

function Sources({ label, sources, open }: { label: string; sources: Iteration['pagesRead']; open?: boolean }) {
  if (sources.length === 0) return null;
  return (
    <details open={open}>
      <summary>{label}</summary>
      <ul class="sources inline">
        {sources.map(({ url, title }) => (
          <li key={url}>
            <SourceLink url={url} title={title} />
            <small>{placeOf(url)}</small>
          </li>
        ))}
      </ul>
    </details>
  );
}

function Passages({ passages }: Pick<Iteration, 'passages'>) {
  return (
    <ol class="passages">
      {passages.map((passage) => (
        <li key={passage.number}>
          <code>[{passage.number}]</code>
          <div>
            <p dir="auto">{passage.text}</p>
            <p class="meta">
              <SourceLink url={passage.url} title={passage.title} />
              <span>{placeOf(passage.url)}</span>
            </p>
          </div>
        </li>
      ))}
    </ol>
  );
}
