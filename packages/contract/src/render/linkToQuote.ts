import type { Citation } from '../session.ts';

/** Enough to tell a place on a page from others, and few enough to miss a note's mark that was left out of the quote. */
const EDGE_WORDS = 6;
/** A browser matches each term inside one block, and an excerpt marks the ends of blocks and cells in these ways. */
const BLOCK_END = /\n|(?:^| )\|(?: |$)|…/;

/** The dash is part of the directive's own syntax. */
const term = (text: string) => encodeURIComponent(text.replace(/\p{Cs}/gu, '')).replaceAll('-', '%2D');

/** Where each word starts and ends, in scripts without spaces too. */
function wordSpans(text: string): [number, number][] {
  const words = new Intl.Segmenter(undefined, { granularity: 'word' });
  return [...words.segment(text)].flatMap(({ index, segment, isWordLike }): [number, number][] =>
    isWordLike ? [[index, index + segment.length]] : [],
  );
}

function edge(text: string, side: 'start' | 'end'): string {
  const spans = side === 'start' ? wordSpans(text).slice(0, EDGE_WORDS) : wordSpans(text).slice(-EDGE_WORDS);
  return text.slice(spans[0]?.[0], spans.at(-1)?.[1]);
}

function textDirectives(excerpt: string): string[] {
  const blocks = excerpt
    .split(BLOCK_END)
    .map((block) => block.trim())
    .filter((block) => wordSpans(block).length > 0);
  const [first, last] = [blocks[0], blocks.at(-1)];
  if (!first || !last) return [];
  if (blocks.length === 1 && wordSpans(first).length <= 2 * EDGE_WORDS) return [term(first)];
  const [start, end] = [edge(first, 'start'), edge(last, 'end')];
  // Each directive is matched by itself, so a long edge still leads there when the other has changed on the page.
  const spares = [start, end].filter((text) => wordSpans(text).length === EDGE_WORDS);
  return [`${term(start)},${term(end)}`, ...spares.map(term)];
}

/** The source's address with a PDF's page, or with a text fragment that scrolls to the quote. Null unless it is on the web. */
export function linkToQuote({
  sourceUrl,
  excerpt,
  pageNumber,
}: Pick<Citation, 'sourceUrl' | 'excerpt' | 'pageNumber'>): string | null {
  const url = URL.parse(sourceUrl);
  if (!url || !/^https?:$/.test(url.protocol)) return null;
  const [page, anchor = ''] = url.href.split(':~:')[0]?.split('#') ?? [];
  if (pageNumber) return addressOfQuote({ sourceUrl: url.href, pageNumber });
  if (/^page=\d+$/.test(anchor)) return url.href;
  const directives = textDirectives(excerpt).map((directive) => `text=${directive}`);
  return directives.length > 0 ? `${page}#${anchor}:~:${directives.join('&')}` : url.href;
}

/** Where only an address is kept, it names a PDF's page itself. */
export function addressOfQuote({ sourceUrl, pageNumber }: Pick<Citation, 'sourceUrl' | 'pageNumber'>): string {
  return pageNumber ? `${sourceUrl.split('#')[0]}#page=${pageNumber}` : sourceUrl;
}
