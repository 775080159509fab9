import type { Citation } from '@footnote/client';
import { bySource, type Value } from '@footnote/contract/render';
import { type ComponentChildren, createContext } from 'preact';
import { useContext, useId } from 'preact/hooks';
import { Quote } from '../ui/Quote.tsx';

/** The id of the pop-up that holds each citation, by its number. */
const PopupIds = createContext(new Map<number, string>());

interface QuotesProps {
  citations: Citation[];
  /** What to highlight in a citation's quote. */
  valuesOf?: (index: number) => Value[];
}

/** Lets the marks inside it open their quotes. */
export function Citations({ citations, valuesOf, children }: QuotesProps & { children: ComponentChildren }) {
  const prefix = useId();
  const ids = new Map(citations.map(({ index }) => [index, `${prefix}-quote-${index}`]));
  return (
    <PopupIds value={ids}>
      {children}
      {citations.map((citation) => (
        <div
          key={citation.index}
          id={ids.get(citation.index)}
          class="quote-popup"
          popover="auto"
          role="dialog"
          aria-label={`Quote ${citation.index}`}
        >
          <Quote citation={citation} values={valuesOf?.(citation.index)} />
        </div>
      ))}
    </PopupIds>
  );
}

export function Mark({ index }: { index: number }) {
  const popupId = useContext(PopupIds).get(index);
  if (!popupId) return <>[{index}]</>;
  return (
    <span class="attached">
      <button type="button" class="mark" aria-label={`Quote ${index}`} data-number={index} popovertarget={popupId} />
    </span>
  );
}

export function Notes({ citations, valuesOf }: QuotesProps) {
  if (citations.length === 0) return null;
  return (
    <ol class="notes" aria-label="Quotes">
      {bySource(citations).flatMap((own) =>
        own.map((citation) => (
          <li key={citation.index}>
            <span class="note-number">{citation.index}</span>
            <Quote citation={citation} values={valuesOf?.(citation.index)} namesSource={citation === own.at(-1)} />
          </li>
        )),
      )}
    </ol>
  );
}
