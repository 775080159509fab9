import { escapeHtml, sendHtml } from '../http.ts';
import { type Hit, parametersOf, type SearchApi } from './searchApi.ts';

const CHALLENGE = '<form id="challenge-form"><div class="anomaly-modal__title">Prove you are human.</div></form>';
const NO_HITS = '<div class="result result--no-result"><div class="no-results">No results.</div></div>';

/** Links alternate between the two forms that occur: direct, and through the redirector. */
function render({ title, url, snippet }: Hit, index: number): string {
  const href = escapeHtml(index % 2 ? `//duckduckgo.com/l/?uddg=${encodeURIComponent(url)}&rut=0` : url);
  return `<div class="result results_links results_links_deep web-result"><div class="links_main result__body">
<h2 class="result__title"><a rel="nofollow" class="result__a" href="${href}">${escapeHtml(title)}</a></h2>
<a class="result__snippet" href="${href}">${escapeHtml(snippet).replace(/^\S+/, '<b>$&</b>')}</a></div></div>`;
}

export const duckduckgo: SearchApi = {
  // The fault 202 is DuckDuckGo's way of blocking.
  error: (response, status) => sendHtml(response, status, status === 202 ? CHALLENGE : `<h1>Error ${status}</h1>`),
  malformed: (response) => sendHtml(response, 200, '<html><body><p>A new layout</p></body></html>'),
  answer(exchange, find) {
    const results = find(parametersOf(exchange).q ?? '', 10).map(render);
    const links = `<div id="links" class="results">${results.join('\n') || NO_HITS}</div>`;
    sendHtml(exchange.response, 200, `<!doctype html><html><body>${links}</body></html>`);
  },
};
