import type { Contender } from './contender.ts';
import type { PeerReader } from './peerReader.ts';
import { pythonPeer } from './pythonPeer.ts';

/** Ollama's own default of 4,096 would cut off most of what it has read. */
const CONTEXT_TOKENS = 32_768;
const AGENT = { server: 'Research Agent', agent_role_prompt: 'You are a research assistant.' };

function reply(prompt: string, reader: PeerReader): string {
  if (prompt.includes('"agent_role_prompt"')) return JSON.stringify(AGENT);
  const queryCount = /^Write (\d+) search queries/m.exec(prompt)?.[1];
  // The snippets in that prompt are Python literals, with their apostrophes escaped.
  if (queryCount) return JSON.stringify(reader.queries(prompt.replaceAll("\\'", "'"), Number(queryCount)));
  return reader.answer(prompt);
}

export function gptResearcher(python: string): Contender[] {
  const at = (setting: string, options: Record<string, unknown>, settings: Record<string, string> = {}) =>
    pythonPeer({
      peer: 'gpt-researcher',
      setting,
      python,
      options,
      reply,
      env: ({
        OLLAMA_HOST,
        OPENAI_BASE_URL = '',
        SEARXNG_URL,
        FOOTNOTE_MODEL,
        FOOTNOTE_MODEL_PROVIDER: provider = 'ollama',
      }) => ({
        RETRIEVER: 'searx',
        SEARX_URL: SEARXNG_URL,
        ALLOW_PRIVATE_URLS: 'true',
        OLLAMA_BASE_URL: OLLAMA_HOST,
        FAST_LLM: `${provider}:${FOOTNOTE_MODEL}`,
        SMART_LLM: `${provider}:${FOOTNOTE_MODEL}`,
        STRATEGIC_LLM: `${provider}:${FOOTNOTE_MODEL}`,
        OPENAI_BASE_URL,
        OPENAI_API_KEY: 'none',
        LLM_KWARGS: JSON.stringify(provider === 'ollama' ? { num_ctx: CONTEXT_TOKENS } : { timeout: 3_600 }),
        // Never called: its default context filter ranks by keyword.
        EMBEDDING: 'ollama:stand-in-embed',
        ...settings,
      }),
    });
  return [
    at('default', {}),
    at(
      'cheapest',
      { agent: AGENT.server, role: AGENT.agent_role_prompt },
      { MAX_ITERATIONS: '1', MAX_SEARCH_RESULTS_PER_QUERY: '3', KEYWORD_MAX_RESULTS: '3' },
    ),
    at('quick search', { quickSearch: true }),
  ];
}
