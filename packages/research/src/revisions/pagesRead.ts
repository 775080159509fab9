import { createHash } from 'node:crypto';
import { withLinkFacts } from '../passages/linkFacts.ts';
import type { Call, Page, PageReader, Ports } from '../ports.ts';
import type { PageDigest, QuoteCheck, SessionRecord } from '../records.ts';
import { PageLoader } from '../stages/pageLoader.ts';
import { LEFT_BEHIND } from '../stages/readingFailure.ts';
import { newWork } from '../work.ts';
import { citationsNumbered } from './result.ts';

const DIGEST_CHARS = 16;
const GONE = ['http_404', 'http_410'];

/** All that the session could quote from the page. */
function textOf(session: SessionRecord, page: Page): string {
  const { text, facts = [] } = withLinkFacts({ ...session, work: newWork([]) }, page);
  return [text, ...facts.map((fact) => fact.text)].join('\n\n');
}

/** Sees the pages that one step reads through `ports`. */
export class PagesRead {
  readonly ports: Ports;
  readonly #reads = new Map<string, { page: Promise<Page>; signal: AbortSignal }>();
  /** By the address that was asked for, and by the one that answered. */
  readonly #pages = new Map<string, Page>();

  constructor(ports: Ports) {
    const read: PageReader['read'] = (url, call) => {
      const tried = this.#reads.get(url);
      // A page that the step did not wait for has not been tried yet.
      if (tried && tried.signal.reason?.code !== LEFT_BEHIND) return tried.page;
      const page = ports.reader.read(url, call).then((found) => {
        this.#pages.set(url, found).set(found.url, found);
        return found;
      });
      this.#reads.set(url, { page, signal: call.signal });
      return page;
    };
    this.ports = { ...ports, reader: Object.assign(Object.create(ports.reader), { read }) };
  }

  has(url: string): boolean {
    return this.#pages.has(url);
  }

  digests(session: SessionRecord): PageDigest[] {
    return [...new Set(this.#pages.values())].map((page) => {
      const hash = createHash('sha256').update(`${page.title}\n${textOf(session, page)}`);
      return { url: page.url, digest: hash.digest('base64url').slice(0, DIGEST_CHARS) };
    });
  }

  /** Looks for the row's quotes on their pages, and reads those of the pages that the step did not try. */
  async check(row: SessionRecord, call: Call): Promise<QuoteCheck> {
    const urls = [...new Set(row.citations.map(({ sourceUrl }) => sourceUrl))];
    const loader = new PageLoader(this.ports, call, () => true);
    await loader.takeAll(urls.filter((url) => !this.has(url))).finally(() => loader.close());

    const unread = row.citations.map(({ index, sourceUrl }) => {
      const miss = loader.misses.find(({ url }) => url === sourceUrl);
      const { code = '', message = 'It has no text.' } = miss?.failure ?? {};
      return { index, message: `${sourceUrl} could not be read. ${message}`, isGone: GONE.includes(code) };
    });
    return this.recheck(row, { lost: [], unread });
  }

  /** The check, with the unread quotes looked for on the pages that this step did read. */
  recheck(row: SessionRecord, earlier: QuoteCheck): QuoteCheck {
    const check: QuoteCheck = { lost: [...earlier.lost], unread: [] };
    const texts = new Map<Page, string>();
    for (const entry of earlier.unread) {
      const [{ sourceUrl = '', excerpt = '' } = {}] = citationsNumbered(row, [entry.index]);
      const page = this.#pages.get(sourceUrl);
      if (page && !texts.has(page) && (page.text.trim() || page.facts?.length)) texts.set(page, textOf(row, page));
      const text = page && texts.get(page);
      if (text === undefined) check.unread.push(entry);
      else if (!text.includes(excerpt)) check.lost.push(entry.index);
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
