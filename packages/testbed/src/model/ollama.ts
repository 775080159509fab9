import type { ServerResponse } from 'node:http';
import { sendJson } from '../http.ts';
import type { JsonSchema } from '../idealReader.ts';
import { countTokens } from '../words.ts';
import { type ModelApi, type ModelRoute, textOf } from './modelApi.ts';

const DEFAULT_CONTEXT = 4096;

type GenerateBody = {
  model: string;
  messages?: { content: string }[];
  system?: string;
  prompt?: string;
  format?: JsonSchema | string;
  stream?: boolean;
  truncate?: boolean;
  options?: { num_ctx?: number; num_predict?: number };
};

function error(response: ServerResponse, status: number, message = `request failed with ${status}`) {
  sendJson(response, status, { error: message });
}

const remoteOf = (name: string) => (name.endsWith('cloud') ? { remote_host: 'https://cloud.invalid' } : {});

const generate: ModelRoute = async ({ response, body: json, url }, standIn, malformed) => {
  const body: GenerateBody = JSON.parse(json);
  const { model, messages = [], format, stream = true, options } = body;
  let prompt = textOf([body.system, body.prompt, ...messages.map(({ content }) => content)]);
  const context = Math.min(options?.num_ctx ?? DEFAULT_CONTEXT, standIn.settings.contextTokens);
  if (countTokens(prompt) > context) {
    if (body.truncate === false) return error(response, 400, 'the input length exceeds the context length');
    // Like the real server, keep the tail and say nothing.
    prompt = Buffer.from(prompt)
      .subarray(-context * 4)
      .toString();
  }

  const part = (content: string) => ({
    model,
    created_at: new Date().toISOString(),
    ...(url.pathname === '/api/chat' ? { message: { role: 'assistant', content } } : { response: content }),
  });
  response.setHeader('content-type', stream ? 'application/x-ndjson' : 'application/json');
  const schema = typeof format === 'object' ? format : undefined;
  const call = { prompt, schema, maxOutputTokens: options?.num_predict, body };
  const reply = await standIn.generate(call, malformed, response, (piece) => {
    if (stream) response.write(`${JSON.stringify({ ...part(piece), done: false })}\n`);
  });
  const counts = { prompt_eval_count: reply.promptTokens, eval_count: reply.outputTokens };
  const last = { ...part(stream ? '' : reply.text), done: true, done_reason: reply.cutOff ? 'length' : 'stop' };
  response.end(`${JSON.stringify({ ...last, ...counts })}\n`);
};

export const ollama: ModelApi = {
  error,
  isAuthorised: () => true,
  routes: {
    '/api/chat': generate,
    '/api/generate': generate,
    '/api/version': ({ response }) => sendJson(response, 200, { version: '0.24.0' }),
    '/api/tags': ({ response }, { settings }) => {
      const models = settings.names.map((name) => ({ name, model: name, details: {}, ...remoteOf(name) }));
      sendJson(response, 200, { models });
    },
    '/api/show': ({ response, body }, { settings }) => {
      const { model } = JSON.parse(body);
      sendJson(response, 200, {
        capabilities: model.includes('embed') ? ['embedding'] : ['completion'],
        model_info: { 'general.architecture': 'llama', 'llama.context_length': settings.contextTokens },
        ...remoteOf(model),
      });
    },
    '/api/embed': ({ response, body }, standIn, malformed) => {
      const { model, input } = JSON.parse(body);
      sendJson(response, 200, { model, embeddings: malformed ? [] : standIn.embed(input) });
    },
  },
};
