import { z } from 'zod';
import { type Adapter, withParameters } from '../adapter.ts';
import { ProviderFault, replyOf } from '../faults.ts';
import { localeOf } from '../language.ts';
import { webQuery } from '../queryText.ts';

const SAFE_SEARCH = { off: 0, moderate: 1, strict: 2 };

const text = z.string().nullish();
const Reply = z.object({
  results: z.array(z.object({ url: text, title: text, content: text, publishedDate: text })),
  unresponsive_engines: z.array(z.array(z.unknown())).default([]),
});

/** `instance` is the address of the instance, or of its search endpoint. */
export function searxng(instance: string): Adapter {
  const url = new URL(instance);
  url.pathname = url.pathname.replace(/(\/search)?\/?$/, '/search');
  return {
    endpoint: url.href,
    timeoutMs: 10_000,
    // An instance passes each query on to public engines, which suspend one that asks much faster.
    perSecond: 1,
    coversWeb: true,
    hasSafeSearch: true,
    async search(request, send) {
      const parameters = {
        q: webQuery(request, { chars: 400 }),
        format: 'json',
        language: request.language ? languageCode(request.language) : undefined,
        safesearch: SAFE_SEARCH[request.safeSearch],
      };
      const response = await send({ url: withParameters(url.href, parameters) });
      if (response.status === 403) {
        const message = 'The instance refuses JSON. Add `json` to `search.formats` in its settings.yml.';
        throw new ProviderFault('refused', 'json_disabled', message);
      }
      const { results, unresponsive_engines: silent } = replyOf(response, Reply);
      if (results.length === 0 && silent.length > 0) {
        const reasons = silent.map((engineAndReason) => engineAndReason.join(': ')).join(', ');
        throw new ProviderFault(
          'down',
          'engines_unresponsive',
          `Its engines did not answer (${reasons.slice(0, 200)}).`,
        );
      }
      return results.map(({ url, title, content, publishedDate }) => ({
        url: url ?? '',
        title: title ?? '',
        snippet: content ?? '',
        date: publishedDate || null,
      }));
    },
  };
}

/** SearXNG takes a language with an optional region, and no script. */
function languageCode(tag: string): string {
  const { language, region } = localeOf(tag);
  return tag.includes('-') && /^[a-z]{2}$/.test(region) ? `${language}-${region.toUpperCase()}` : language;
}
