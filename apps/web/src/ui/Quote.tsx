import type { Citation } from '@footnote/client';
import { linkToQuote, placeInSource, splitAtValues, type Value } from '@footnote/contract/render';
import { day, pageDate } from '../format.ts';
import { Icon } from './Icon.tsx';
import { placeOf, SourceLink } from './Source.tsx';

interface QuoteProps {
  citation: Citation;
  /** Highlighted where the quote states them. */
  values?: Value[] | undefined;
  /** Quotes of one page that follow each other name it once, after the last. */
  namesSource?: boolean;
}

export function Quote({ citation, values = [], namesSource = true }: QuoteProps) {
  const { excerpt, sourceUrl, sourceTitle, publishedAt, retrievedAt } = citation;
  const place = placeInSource(citation);
  return (
    <figure class="quote">
      <blockquote dir="auto">
        <span>
          {splitAtValues(excerpt, values).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))}
        </span>
      </blockquote>
      <figcaption class="meta">
        {namesSource && <SourceLink url={sourceUrl} title={sourceTitle} />}
        {namesSource && <span>{placeOf(sourceUrl)}</span>}
        {place && <bdi>{place}</bdi>}
        {namesSource && publishedAt && <time dateTime={publishedAt}>published {pageDate(publishedAt)}</time>}
        {namesSource && <time dateTime={retrievedAt}>read {day(retrievedAt)}</time>}
        <OpenSource citation={citation} />
      </figcaption>
    </figure>
  );
}

/** Opens the source at the quoted words. A file of a folder has no link. */
export function OpenSource({ citation }: { citation: Citation }) {
  const href = linkToQuote(citation);
  if (!href) return null;
  return (
    <a class="open-source" href={href} target="_blank" rel="noopener noreferrer">
      Open source
      <Icon name="out" />
    </a>
  );
}
