import { z } from 'zod';
import { type Adapter, withParameters } from '../adapter.ts';
import { jsonOf, keyRefused, quotaSpent, replyOf } from '../faults.ts';
import { localeOf, spelledFor } from '../language.ts';
import { webQuery } from '../queryText.ts';

const LANGUAGES = `af am ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gl gu ha hi hr hu hy id is it ja
  ka kk km kn ko ky lo lt lv mk ml mn mr ms mt ne nl nn no pa pl ps pt ro ru si sk sl so sq sr sv sw ta te tg th tr uk
  ur uz vi yo zu`;

const text = z.string().nullish();
const Reply = z.object({ data: z.array(z.object({ url: text, title: text, description: text, date: text })) });
const NoHits = z.object({ message: z.string().startsWith('No search results available') });

export function jina(apiKey: string, endpoint = 'https://s.jina.ai/'): Adapter {
  // Any wider Accept gets plain text, and without `no-content` Jina reads every hit before it answers.
  const headers = { authorization: `Bearer ${apiKey}`, accept: 'application/json', 'x-respond-with': 'no-content' };
  return {
    endpoint,
    timeoutMs: 10_000,
    perSecond: 100 / 60,
    coversWeb: true,
    hasSafeSearch: false,
    async search(request, send) {
      const url = withParameters(endpoint, {
        q: webQuery(request, { chars: 600 }),
        num: request.topK,
        hl: request.language ? languageCode(request.language) : undefined,
      });
      const response = await send({ url, headers });
      if (response.status === 401) throw keyRefused('JINA_API_KEY');
      if (response.status === 402) throw quotaSpent();
      if (response.status === 422 && jsonOf(response, NoHits)) return [];
      return replyOf(response, Reply).data.map(({ url, title, description, date }) => ({
        url: url ?? '',
        title: title ?? '',
        snippet: description ?? '',
        date: date || null,
      }));
    },
  };
}

function languageCode(tag: string): string | undefined {
  const locale = localeOf(tag);
  const zh = locale.isTraditionalChinese ? 'zh-tw' : 'zh-cn';
  const pt = locale.region === 'br' ? 'pt-br' : 'pt-pt';
  return spelledFor(LANGUAGES, { zh, pt, he: 'iw', nb: 'no', fil: 'tl' }, locale);
}
