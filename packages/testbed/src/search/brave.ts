import type { ServerResponse } from 'node:http';
import { escapeHtml, sendJson } from '../http.ts';
import { parametersOf, type SearchApi, sendBrokenJson, TESTBED_KEY } from './searchApi.ts';

const ERROR_CODES: Record<number, string> = {
  402: 'QUOTA_LIMITED',
  422: 'SUBSCRIPTION_TOKEN_INVALID',
  429: 'RATE_LIMITED',
};
/** Common codes that Brave spells differently. */
const REFUSED_LANGUAGES = ['ja', 'zh', 'pt', 'en-US'];

function error(response: ServerResponse, status: number, code = ERROR_CODES[status] ?? 'INTERNAL') {
  if (code === 'RATE_LIMITED') {
    response.setHeader('x-ratelimit-remaining', '0, 1000');
    response.setHeader('x-ratelimit-reset', `${response.getHeader('retry-after') ?? 1}, 1419704`);
  }
  sendJson(response, status, { type: 'ErrorResponse', error: { status, code, detail: `Refused: ${code}`, meta: {} } });
}

export const brave: SearchApi = {
  error,
  malformed: sendBrokenJson,
  answer(exchange, find) {
    const { request, response } = exchange;
    if (request.headers['x-subscription-token'] !== TESTBED_KEY) return error(response, 422);
    const { q = '', count = 20, search_lang = 'en', text_decorations } = parametersOf(exchange);
    const badQuery = !q || q.length > 400 || q.split(/\s+/).length > 50;
    if (badQuery || Number(count) > 20 || REFUSED_LANGUAGES.includes(search_lang)) {
      return error(response, 422, 'VALIDATION');
    }
    const results = find(q, Number(count)).map(({ title, url, snippet }) => {
      const plain = escapeHtml(snippet);
      const description = text_decorations === 'false' ? plain : plain.replace(/^\S+/, '<strong>$&</strong>');
      return { title, url, description };
    });
    const web = results.length > 0 ? { type: 'search', results } : undefined;
    sendJson(response, 200, { type: 'search', query: { original: q, more_results_available: false }, web });
  },
};
