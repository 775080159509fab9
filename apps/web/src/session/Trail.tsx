import type { Iteration, Session } from '@footnote/client';
import { inlines } from '@footnote/contract/render';
import { count, number } from '../format.ts';
import { troubleText } from '../messages/Trouble.tsx';
import { useService } from '../shell/service.ts';
import { setParams, useParams } from '../state/address.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Icon } from '../ui/Icon.tsx';
import { placeOf, SourceLink } from '../ui/Source.tsx';
import { Passages } from './Passages.tsx';

/** A longer list of pages starts folded, so that the findings stay in sight. */
const SHORT_LIST = 6;

/** How the answer came about, iteration by iteration. */
export function Trail({ session }: { session: Session }) {
  const { iterations, errors, usage, searchFallbacks, answerMode } = session;
  const model = useService().value?.model;
  const quotesOnly = answerMode ? answerMode === 'quotes' : model === null;
  return (
    <section class="trail">
      <h2 class="eyebrow">Research</h2>
      {iterations.length === 0 && <p class="hint">No search has been answered yet.</p>}
      <ol>
        {iterations.map((iteration) => (
          <Step key={iteration.iterationNumber} iteration={iteration} quotesOnly={quotesOnly} />
        ))}
      </ol>
      {searchFallbacks.length > 0 && (
        <p class="hint">A preferred search provider could not answer, so {searchFallbacks.join(' and ')} did.</p>
      )}
      {errors.length > 0 && (
        <details>
          <summary>{count(errors.length, 'problem')} on the way</summary>
          <ul class="sources">
            {errors.map(({ message, url }, index) => (
              <li key={index}>
                {troubleText(message)}
                {url && <small>{url}</small>}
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
  const params = useParams();
  const open = (passage?: number) => setParams({ iteration: iterationNumber, passage });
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
      <Sources
        label={`${count(pagesRead.length, 'page')} read`}
        sources={pagesRead}
        open={pagesRead.length <= SHORT_LIST}
      />
      {llmAnalysis && (
        <p class="findings" dir="auto">
          {inlines(llmAnalysis).map((part, index) =>
            typeof part === 'string' ? (
              `${part} `
            ) : (
              <button key={index} type="button" class="passage" onClick={() => open(part)}>
                passage {part}
              </button>
            ),
          )}
        </p>
      )}
      {passages.length > 0 && (
        <button type="button" class="link" onClick={() => open()}>
          {passagesLabel}
        </button>
      )}
      {Number(params.iteration) === iterationNumber && (
        <Dialog
          kind="drawer"
          title={`${passagesLabel} in iteration ${iterationNumber}`}
          onClose={() => setParams({ iteration: null, passage: null })}
        >
          <Passages passages={passages} wanted={Number(params.passage)} />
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
