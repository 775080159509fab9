import type { Contender } from './contender.ts';
import type { PeerReader } from './peerReader.ts';
import { pythonPeer } from './pythonPeer.ts';

function relevantResults(prompt: string, reader: PeerReader): number[] {
  const wanted = reader.relevantTitles(prompt);
  const results = [...prompt.matchAll(/^\[(\d+)\] Engine: .*? \| Title: (.*)$/gm)];
  return results.filter(([, , title]) => wanted.includes(title)).map(([, index]) => Number(index));
}

function reply(prompt: string, reader: PeerReader): string {
  if (prompt.includes('You are a search result filter')) return JSON.stringify(relevantResults(prompt, reader));
  const queryCount = /(\d+) high-quality internet search questions/.exec(prompt)?.[1];
  if (!queryCount) return reader.answer(prompt);
  const queries = reader.queries(prompt, Number(queryCount));
  return queries.map((query) => `Q: ${query}`).join('\n');
}

/**
 * Every setting reads snippets only, which is its default. Its page reader cannot be measured: it refuses loopback
 * unless the egress scope is `private_only`, and that scope refuses SearXNG.
 */
export function localDeepResearch(python: string): Contender[] {
  const at = (setting: string, options: Record<string, unknown>) =>
    pythonPeer({
      peer: 'local-deep-research',
      setting,
      python,
      options,
      reply,
      env: ({ OLLAMA_HOST, OPENAI_BASE_URL = '', SEARXNG_URL, FOOTNOTE_MODEL, FOOTNOTE_MODEL_PROVIDER }) => ({
        ...(FOOTNOTE_MODEL_PROVIDER === 'openai' && {
          LDR_LLM_PROVIDER: 'openai_endpoint',
          LDR_LLM_OPENAI_ENDPOINT_URL: OPENAI_BASE_URL,
          LDR_LLM_OPENAI_ENDPOINT_API_KEY: 'none',
        }),
        LDR_LLM_OLLAMA_URL: OLLAMA_HOST,
        LDR_LLM_MODEL: FOOTNOTE_MODEL,
        // Giving the address in the environment is its documented way to allow a private SearXNG.
        LDR_SEARCH_ENGINE_WEB_SEARXNG_DEFAULT_PARAMS_INSTANCE_URL: SEARXNG_URL,
        LDR_SEARCH_ENGINE_WEB_SEARXNG_DEFAULT_PARAMS_RESULT_FORMAT: 'json',
      }),
    });
  // With ten results or fewer in all, it skips the model call that filters them.
  return [at('default', {}), at('cheapest', { 'search.iterations': 1, 'search.max_results': 5 })];
}
