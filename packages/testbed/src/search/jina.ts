import type { ServerResponse } from 'node:http';
import { type Exchange, sendJson, sendText } from '../http.ts';
import type { Site } from '../web.ts';
import { parametersOf, type SearchApi, sendBrokenJson, TESTBED_KEY } from './searchApi.ts';

const ERROR_NAMES: Record<number, string> = {
  400: 'ParamValidationError',
  401: 'AuthenticationFailedError',
  402: 'InsufficientBalanceError',
  422: 'AssertionFailureError',
  429: 'RateLimitTriggeredError',
  451: 'SecurityCompromiseError',
};

function error(response: ServerResponse, code: number, message = `Request failed with ${code}`) {
  const name = ERROR_NAMES[code] ?? 'InternalServerError';
  const status = code === 422 ? 42206 : code * 100;
  sendJson(response, code, { data: null, code, name, status, message, readableMessage: `${name}: ${message}` });
}

/** Jina answers in JSON only when nothing else is acceptable. */
function send({ request, response }: Exchange, data: object) {
  if (request.headers.accept === 'application/json') return sendJson(response, 200, { code: 200, status: 20000, data });
  const entries = [data].flat().flatMap((item) => Object.entries(item));
  sendText(response, 200, entries.map(([name, value]) => `${name}: ${value}`).join('\n'));
}

export const jina: SearchApi = {
  error,
  malformed: sendBrokenJson,
  answer(exchange, find) {
    const { request, response } = exchange;
    if (request.headers.authorization !== `Bearer ${TESTBED_KEY}`) return error(response, 401, 'Invalid API key');
    const { q = '', num, count = num ?? 10 } = parametersOf(exchange);
    if (Number(count) > 20) return error(response, 400, 'count must be at most 20');
    const hits = find(q, Number(count));
    if (hits.length === 0) return error(response, 422, `No search results available for query ${q}`);
    const withContent = request.headers['x-respond-with'] !== 'no-content';
    const data = hits.map(({ title, url, snippet, page }) => {
      return { title, url, description: snippet, content: (withContent && page?.text) || '' };
    });
    send(exchange, data);
  },
};

/** Reads corpus pages only, and fetches nothing. As with the real one, a missing page is a 200 with a warning. */
export function answerAsJinaReader(exchange: Exchange, site: Site): void {
  const url = parametersOf(exchange).url ?? exchange.request.url?.replace(/^\/reader\//, '') ?? '';
  if (!URL.canParse(url)) error(exchange.response, 400, 'Invalid URL');
  else {
    const page = site.pageAt(new URL(url));
    const warning = page ? undefined : 'Target URL returned error 404: Not Found';
    send(exchange, { title: page?.title ?? '', description: '', url, content: page?.text ?? 'Not found', warning });
  }
}
