import type { FaultReplies, Gate, Stats } from './controls.ts';
import type { CorpusPage } from './corpus.ts';
import { escapeHtml, type Handler, sendHtml, sendText } from './http.ts';

/** A page as a site would serve it: the article, with a menu and a footer around it. */
export function renderPage({ title, lang, text }: CorpusPage): string {
  const paragraphs = text.split(/\n{2,}/).map((paragraph) => `<p>${escapeHtml(paragraph)}</p>`);
  return `<!doctype html>
<html lang="${lang}"><head><meta charset="utf-8"><title>${escapeHtml(title)}</title></head>
<body><nav><a href="/">Home</a> <a href="/about">About</a> <a href="/contact">Contact</a></nav>
<main><article><h1>${escapeHtml(title)}</h1>
${paragraphs.join('\n')}
</article></main>
<footer><a href="/privacy">Privacy policy</a></footer></body></html>`;
}

export type Site = ReturnType<typeof createSite>;

/** The addresses of a corpus's pages: `/pages/ID`, and Wikipedia's `/wiki/TITLE` and `?curid=N`. */
export function createSite(pages: CorpusPage[]) {
  const byPath = new Map<string, CorpusPage>();
  const wikiEntries = new Map<CorpusPage, { title: string; pageid: number }>();
  const wikiPath = (title: string) => `/wiki/${title.replaceAll(' ', '_')}`;
  for (const [index, page] of pages.entries()) {
    const title = byPath.has(wikiPath(page.title)) ? `${page.title} (${index + 1})` : page.title;
    byPath.set(`/pages/${page.id}`, page).set(wikiPath(title), page);
    wikiEntries.set(page, { title, pageid: index + 1 });
  }
  return {
    pathOf: (id: string) => `/pages/${encodeURIComponent(id)}`,
    wikiEntry: (page: CorpusPage) => wikiEntries.get(page),
    pageAt: (url: URL) =>
      byPath.get(decodeURIComponent(url.pathname)) ?? pages[Number(url.searchParams.get('curid')) - 1],
  };
}

/** Extra paths of the web: HTML, or a handler for anything else. `/robots.txt` may be one. */
export type Routes = Record<string, string | Handler>;

const faultReplies: FaultReplies = {
  error: (response, status) => sendHtml(response, status, `<h1>Error ${status}</h1>`),
  malformed: (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end('not gzip'),
};

export function serveWeb(site: Site, routes: Routes, gate: Gate, stats: Stats): Handler {
  return async (exchange) => {
    const { response, url } = exchange;
    const route = routes[url.pathname];
    const isRobots = url.pathname === '/robots.txt';
    if (isRobots) stats.robots++;
    else if ((await gate('web', response, faultReplies)) === 'handled') return;
    else stats.pages++;

    if (typeof route === 'function') return route(exchange);
    if (isRobots) return sendText(response, 200, route ?? 'User-agent: *\nDisallow: /private/\n');
    const page = site.pageAt(url);
    const html = route ?? (page && renderPage(page));
    sendHtml(response, html === undefined ? 404 : 200, html ?? '<h1>Not found</h1>');
  };
}
