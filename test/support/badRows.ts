import type { Session } from '@footnote/contract';
import type { Testbed, TestbedOptions } from '@footnote/testbed';

type Hits = Parameters<NonNullable<TestbedOptions['onSearch']>>[1];

const ONE_IN = 50;
const DEAD_SITES = 4;

/** Gives three rows in every fifty a web on which their answer cannot be read, each for a reason of its own. */
export async function badRows(testbed: Testbed) {
  const [throttling, broken] = await Promise.all([testbed.addSite(429), testbed.addSite(500)]);
  const dead = await Promise.all(Array.from({ length: DEAD_SITES }, () => testbed.addSite()));
  await Promise.all(dead.map((site) => site.stop()));

  const at = (site: { url: string }, hit: Hits[number]) => ({ ...hit, url: site.url + new URL(hit.url).pathname });
  const kinds: Record<number, { hits(own: Hits[number], others: Hits): Hits; reason: RegExp }> = {
    7: { hits: (own) => [at(throttling, own)], reason: /^(rate_limited|http_429)$/ },
    17: { hits: (own) => dead.map((site) => at(site, own)), reason: /^no_readable_page$/ },
    27: { hits: (own, others) => [at(broken, own), ...others], reason: /^pages_unreadable$/ },
  };
  const { pages } = testbed.corpus;
  const kindOf = new Map(pages.map(({ title }, index) => [title, kinds[index % ONE_IN]]));

  return {
    /** For the testbed's `onSearch`. Their pages stay out of reach whatever the query. */
    onSearch(query: string, hits: Hits): Hits {
      const readable = hits.filter(({ title }) => !kindOf.get(title));
      const own = hits.find(({ title }) => query.toLowerCase().includes(title.toLowerCase()));
      return (own && kindOf.get(own.title)?.hits(own, readable)) ?? readable;
    },
    isBad: (index: number) => index % ONE_IN in kinds,
    givesTrueReason: ({ status, errors }: Session, index: number) =>
      status === 'failed' && Boolean(kinds[index % ONE_IN]?.reason.test(errors.at(-1)?.code ?? '')),
  };
}
