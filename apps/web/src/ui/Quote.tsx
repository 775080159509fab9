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
      <Words text={excerpt} values={values} />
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

function Words({ text, values }: { text: string; values: Value[] }) {
  return (
    <blockquote dir="auto">
      <span>
        {splitAtValues(text, values).map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))}
      </span>
    </blockquote>
  );
}

/** The inside of a quote's figure, where only its words and its page are known. */
export function Excerpt({ quote, source, value }: { quote: string; source: string; value: Value | null }) {
  // Its lines may be of several pages, and `source` is the first one's.
  const [excerpt = ''] = quote.split('\n');
  return (
    <>
      <Words text={quote} values={value === null ? [] : [value]} />
      <figcaption class="meta">
        <span>{placeOf(source)}</span>
        <OpenSource citation={{ sourceUrl: source, excerpt, pageNumber: null }} />
      </figcaption>
    </>
  );
}

/** Opens the source at the quoted words. A file of a folder has no link. */
function OpenSource({ citation }: { citation: Parameters<typeof linkToQuote>[0] }) {
  const href = linkToQuote(citation);
  if (!href) return null;
  return (
    <a class="open-source" href={href} target="_blank" rel="noopener noreferrer">
      Open source
      <Icon name="out" />
    </a>
  );
}
