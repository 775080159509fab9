import { sendJson, sendText } from '../http.ts';
import { parametersOf, type SearchApi, sendBrokenJson } from './searchApi.ts';

const PAGE_SIZE = 20;

export const searxng: SearchApi = {
  error: (response, status) => sendText(response, status, `Error ${status}`),
  malformed: sendBrokenJson,
  answer(exchange, find) {
    const { q = '', format, pageno = 1 } = parametersOf(exchange);
    if (!q) return sendText(exchange.response, 200, 'SearXNG');
    if (format !== 'json') return sendText(exchange.response, 403, 'Forbidden');
    const end = Number(pageno) * PAGE_SIZE;
    const hits = find(q, end).slice(end - PAGE_SIZE);
    const results = hits.map(({ title, url, snippet }) => ({ title, url, content: snippet }));
    const rest = { answers: [], corrections: [], infoboxes: [], suggestions: [], unresponsive_engines: [] };
    sendJson(exchange.response, 200, { query: q, results, ...rest });
  },
};
