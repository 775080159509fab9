import { createHash } from 'node:crypto';
import type { Citation } from '@footnote/contract';
import type { Call, Page, Ports } from '../ports.ts';
import type { PageDigest, QuoteCheck } from '../records.ts';
import { PageLoader } from '../stages/pageLoader.ts';

const DIGEST_CHARS = 16;
const GONE = ['http_404', 'http_410'];

function textOf({ text, facts = [] }: Page): string {
  return [text, ...facts.map((fact) => fact.text)].join('\n\n');
}

/** Sees the pages that one step reads, through `ports`. */
export class PagesRead {
  readonly ports: Ports;
  readonly #reads = new Map<string, Promise<Page>>();
  /** By the address that was asked for, and by the one that answered. */
  readonly #pages = new Map<string, Page>();

  constructor(ports: Ports) {
    const read = (url: string, call: Call) => {
      const reading = ports.reader.read(url, call).then((page) => {
        this.#pages.set(url, page).set(page.url, page);
        return page;
      });
      this.#reads.set(url, reading);
      return reading;
    };
    this.ports = { ...ports, reader: Object.assign(Object.create(ports.reader), { read }) };
  }

  get digests(): PageDigest[] {
    return [...new Set(this.#pages.values())].map((page) => ({
      url: page.url,
      digest: createHash('sha256')
        .update(`${page.title}\n${textOf(page)}`)
        .digest('base64url')
        .slice(0, DIGEST_CHARS),
    }));
  }

  /** Looks for earlier quotes on their pages, and reads those of the pages that the step did not try. */
  async check(citations: Citation[], call: Call): Promise<QuoteCheck> {
    const urls = [...new Set(citations.map(({ sourceUrl }) => sourceUrl))].filter((url) => !this.#pages.has(url));
    const read = (url: string, within: Call) => this.#reads.get(url) ?? this.ports.reader.read(url, within);
    const loader = new PageLoader({ ...this.ports, reader: { read } }, call, () => true);
    await loader.take(urls, urls.length).finally(() => loader.close());

    const check: QuoteCheck = { lost: [], unread: [] };
    for (const { index, sourceUrl, excerpt } of citations) {
      const { failure } = loader.misses.find(({ url }) => url === sourceUrl) ?? {};
      const page = this.#pages.get(sourceUrl);
      const text = page && !failure ? textOf(page).trim() : '';
      if (!text) {
        const message = `${sourceUrl} could not be read again. ${failure?.message ?? ''}`.trim();
        check.unread.push({ index, message, isGone: GONE.includes(failure?.code ?? '') });
      } else if (!text.includes(excerpt)) check.lost.push(index);
    }
    return check;
  }
}

/** One digest for each address. The first that is given wins. */
export function joinDigests(...lists: PageDigest[][]): PageDigest[] {
  return [
    ...new Map(
      lists
        .flat()
        .reverse()
        .map((each) => [each.url, each]),
    ).values(),
  ].reverse();
}
