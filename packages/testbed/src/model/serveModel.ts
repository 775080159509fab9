import type { Gate, Stats } from '../controls.ts';
import { type Handler, sendText } from '../http.ts';
import { anthropic } from './anthropic.ts';
import { ollama } from './ollama.ts';
import { openai } from './openai.ts';
import type { StandIn } from './standIn.ts';

const ROUTES = [ollama, openai, anthropic].flatMap((api) =>
  Object.entries(api.routes).map(([path, route]) => ({ api, path, route })),
);
const GENERATES = /(chat|generate|completions|messages)$/;

/** `isDown` is all that listing and describing models heed, so that they use up no counted fault. */
export function serveModel(standIn: StandIn, gate: Gate, stats: Stats, isDown: () => boolean): Handler {
  return async (exchange) => {
    const { response, url, body } = exchange;
    const found = ROUTES.find(({ path }) =>
      path.endsWith('/') ? url.pathname.startsWith(path) : url.pathname === path,
    );
    if (!found) return sendText(response, 404, '404 page not found');
    const { api, path, route } = found;

    const service = GENERATES.test(path) ? 'model' : path.includes('embed') ? 'embed' : null;
    if (isDown() && service !== 'model') return response.socket?.resetAndDestroy();
    const health = service ? await gate(service, response, api) : 'healthy';
    if (health === 'handled') {
      const hangs = !response.writableEnded && !response.socket?.destroyed;
      if (hangs && service === 'model') response.on('close', () => stats.abortedCalls++);
      return;
    }

    if (!api.isAuthorised(exchange)) return api.error(response, 401, 'Invalid API key');
    const model = body && JSON.parse(body).model;
    if (model && !standIn.has(model)) return api.error(response, 404, `model '${model}' not found`);
    return route(exchange, standIn, health === 'malformed');
  };
}
