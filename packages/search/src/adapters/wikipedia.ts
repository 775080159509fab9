import { isWantedHost } from '@footnote/research/domains';
import { z } from 'zod';
import { type Adapter, type Hit, type Send, withParameters } from '../adapter.ts';
import { highlightedText } from '../cleanHits.ts';
import { jsonOf, ProviderFault, replyOf, statusFault } from '../faults.ts';
import { guessLanguage, localeOf, spelledFor } from '../language.ts';
import { fit, keywordsOf } from '../queryText.ts';

const EDITIONS = `af ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gl gu he hi hr hu hy id is it ja ka kk
  kn ko la lt lv mk ml mn mr ms my ne nl nn no pa pl pt ro ru si sk sl sq sr sv sw ta te th tr uk ur uz vi zh`;
const QUERY_CHARS = 300;
/** Everything else may be an operator to CirrusSearch: `?` and `*` are wildcards, `word:` is a filter. */
const WORD = /[\p{L}\p{N}\p{M}]+(?:['’.,][\p{L}\p{N}\p{M}]+)*/gu;

const Page = z.object({ title: z.string(), snippet: z.string().default(''), timestamp: z.string().nullish() });
const Reply = z.object({ query: z.object({ search: z.array(Page) }) });
const ErrorReply = z.object({ error: z.object({ code: z.string().regex(/^[\w-]{1,60}$/) }) });

/** `{language}` in the endpoint stands for the edition. */
export function wikipedia(hasContact: boolean, endpoint = 'https://{language}.wikipedia.org/w/api.php'): Adapter {
  return {
    endpoint,
    timeoutMs: 5_000,
    perSecond: 2,
    // Wikimedia's limit for a client whose User-Agent names no contact. With one, it is 200.
    perMinute: hasContact ? undefined : 10,
    coversWeb: false,
    hasSafeSearch: false,
    async search(request, send) {
      const locale = localeOf(request.language ?? guessLanguage(request.query));
      const api = endpoint.replace('{language}', spelledFor(EDITIONS, { nb: 'no', fil: 'tl' }, locale) ?? 'en');
      if (!isWantedHost(new URL(api).hostname, request)) return [];

      // In lower case, AND, OR and NOT are words.
      const keywords = keywordsOf(request.query.match(WORD) ?? []).map((word) => word.toLowerCase());
      const words = fit(keywords, { chars: QUERY_CHARS });
      const hits = await find(api, words.join(' '), request.topK, send);
      if (hits.length > 0 || words.length < 2) return hits;
      // An article must hold every word, and a question often has one that the article lacks.
      let anyWord = words.join(' OR ');
      if (anyWord.length > QUERY_CHARS) anyWord = anyWord.slice(0, anyWord.lastIndexOf(' OR ', QUERY_CHARS));
      return find(api, anyWord, request.topK, send);
    },
  };
}

async function find(api: string, srsearch: string, srlimit: number, send: Send): Promise<Hit[]> {
  const url = withParameters(api, { action: 'query', list: 'search', format: 'json', srsearch, srlimit });
  const response = await send({ url });
  if (response.status === 403 || response.status === 429) {
    const { code, message, retryAfterMs } = statusFault(response);
    const advice = 'Wikipedia allows more to those who set FOOTNOTE_CONTACT.';
    throw new ProviderFault(
      response.status === 429 ? 'throttled' : 'blocked',
      code,
      `${message} ${advice}`,
      retryAfterMs,
    );
  }
  // The API reports its errors under status 200.
  const error = jsonOf(response, ErrorReply)?.error.code;
  if (error) throw apiFault(error);
  return replyOf(response, Reply).query.search.map(({ title, snippet, timestamp }) => ({
    title,
    url: `${url.origin}/wiki/${encodeURI(title.replaceAll(' ', '_')).replace(/[?#]/g, encodeURIComponent)}`,
    snippet: highlightedText(snippet),
    date: timestamp ?? null,
  }));
}

function apiFault(code: string): ProviderFault {
  const message = `The API answered "${code}".`;
  if (/ratelimited|maxlag|too-busy/.test(code)) return new ProviderFault('throttled', 'rate_limited', message);
  return new ProviderFault(
    /too-long|invalid|parse|missingparam/.test(code) ? 'rejected' : 'down',
    'api_error',
    message,
  );
}
