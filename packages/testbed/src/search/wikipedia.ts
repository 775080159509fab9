import { escapeHtml, sendJson, sendText } from '../http.ts';
import type { Site } from '../web.ts';
import { parametersOf, type SearchApi, sendBrokenJson } from './searchApi.ts';

/** Hits carry no URL, so this API is served beside the pages that its titles name. */
export function wikipedia(site: Site): SearchApi {
  return {
    error: (response, status) => sendText(response, status, `Error ${status}`),
    malformed: sendBrokenJson,
    answer(exchange, find) {
      const { request, response } = exchange;
      if (/^(node|undici)?$/.test(request.headers['user-agent'] ?? '')) {
        return sendText(response, 403, 'Please set a user-agent.');
      }
      const { srsearch = '', srlimit = 10 } = parametersOf(exchange);
      const search = find(srsearch, Number(srlimit)).map(({ title, snippet, page }) => ({
        ns: 0,
        ...((page && site.wikiEntry(page)) ?? { title, pageid: 0 }),
        snippet: escapeHtml(snippet).replace(/^\S+/, '<span class="searchmatch">$&</span>'),
        timestamp: '2025-01-01T00:00:00Z',
      }));
      sendJson(response, 200, { batchcomplete: '', query: { searchinfo: { totalhits: search.length }, search } });
    },
  };
}
