import { unescape as decodeUrlPart } from 'node:querystring';
import { Refusal } from '@footnote/research/failure';
import { parseOllamaHost } from './ollamaHost.ts';
import type { ServerOptions } from './options.ts';

const PROVIDERS = {
  ollama: { title: 'Ollama', setting: 'OLLAMA', usualUrl: '' },
  openai: { title: 'The model server', setting: 'OPENAI', usualUrl: 'https://api.openai.com/v1' },
  anthropic: { title: 'Anthropic', setting: 'ANTHROPIC', usualUrl: 'https://api.anthropic.com' },
};

/** Where a model lives, and how messages speak of it. */
export interface Server {
  /** Holds no password. */
  baseUrl: string;
  authHeaders: Record<string, string>;
  /** Never to be repeated, even when the server echoes them. */
  secrets: string[];
  /** Such as "Ollama at localhost:11434". */
  label: string;
  model: string;
  advice: { unreachable: string; refused: string; missing: string };
}

export function describeServer({ provider, model, baseUrl, apiKey }: ServerOptions): Server {
  const { title, setting, usualUrl } = PROVIDERS[provider];
  const isOllama = provider === 'ollama';
  const urlSetting = isOllama ? 'OLLAMA_HOST' : `${setting}_BASE_URL`;
  const url = URL.parse(isOllama ? parseOllamaHost(baseUrl) : baseUrl || usualUrl);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Refusal('invalid', `${urlSetting} must be an http(s) URL.`);

  const authHeaders: Record<string, string> = {};
  const password = decodeUrlPart(url.password);
  const login = url.username && Buffer.from(`${decodeUrlPart(url.username)}:${password}`).toString('base64');
  if (login) authHeaders.authorization = `Basic ${login}`;
  if (apiKey) {
    if (!/^[!-~]+$/.test(apiKey))
      throw new Refusal('invalid', `${setting}_API_KEY holds a space or a stray character.`);
    if (provider === 'anthropic') authHeaders['x-api-key'] = apiKey;
    else authHeaders.authorization = `Bearer ${apiKey}`;
  }

  return {
    baseUrl: `${url.origin}${url.pathname}`.replace(/\/$/, ''),
    authHeaders,
    secrets: [apiKey ?? '', password, login].filter(Boolean),
    label: `${title} at ${url.host}`,
    model,
    advice: {
      unreachable: isOllama ? `Start it with \`ollama serve\`, or check ${urlSetting}.` : `Check ${urlSetting}.`,
      refused: `Check ${isOllama ? urlSetting : `${setting}_API_KEY`}.`,
      missing: isOllama ? `Run: ollama pull ${model}` : `Check the model's name and ${urlSetting}.`,
    },
  };
}
