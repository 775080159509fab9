import type { ServerResponse } from 'node:http';
import { sendJson } from '../http.ts';
import type { JsonSchema } from '../idealReader.ts';
import { TESTBED_KEY } from '../search/searchApi.ts';
import { countTokens } from '../words.ts';
import { type Content, type ModelApi, type ModelRoute, sendEvent, textOf } from './modelApi.ts';

type MessagesBody = {
  model: string;
  system?: Content;
  messages: { content: Content }[];
  stream?: boolean;
  max_tokens: number;
  output_config?: { format?: { schema: JsonSchema } };
};

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

function error(response: ServerResponse, status: number, message = `Failed with ${status}`) {
  sendJson(response, status, { type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } });
}

const messages: ModelRoute = async ({ response, body: json }, standIn, malformed) => {
  const body: MessagesBody = JSON.parse(json);
  const prompt = textOf([body.system, ...body.messages.map(({ content }) => content)]);
  const input_tokens = countTokens(prompt);
  if (input_tokens > standIn.settings.contextTokens) return error(response, 400, 'prompt is too long');

  const head = { id: 'msg_0', type: 'message', role: 'assistant', model: body.model };
  const send = (type: string, event = {}) => sendEvent(response, { type, ...event }, type);
  if (body.stream) {
    send('message_start', { message: { ...head, content: [], usage: { input_tokens, output_tokens: 0 } } });
    send('content_block_start', { index: 0, content_block: { type: 'text', text: '' } });
  }
  const call = { prompt, schema: body.output_config?.format?.schema, maxOutputTokens: body.max_tokens, body };
  const { text, cutOff, outputTokens } = await standIn.generate(call, malformed, response, (piece) => {
    if (body.stream) send('content_block_delta', { index: 0, delta: { type: 'text_delta', text: piece } });
  });

  const stop_reason = cutOff ? 'max_tokens' : 'end_turn';
  const usage = { input_tokens, output_tokens: outputTokens };
  if (!body.stream) return sendJson(response, 200, { ...head, content: [{ type: 'text', text }], stop_reason, usage });
  send('content_block_stop', { index: 0 });
  send('message_delta', { delta: { stop_reason }, usage: { output_tokens: outputTokens } });
  send('message_stop');
  response.end();
};

export const anthropic: ModelApi = {
  error,
  isAuthorised: ({ request }) => request.headers['x-api-key'] === TESTBED_KEY,
  routes: {
    '/anthropic/v1/messages': messages,
    '/anthropic/v1/models': ({ response }, { settings }) => {
      sendJson(response, 200, { data: settings.names.map((id) => ({ type: 'model', id })), has_more: false });
    },
    '/anthropic/v1/models/': ({ response, url }, standIn) => {
      const id = decodeURIComponent(url.pathname.split('/').at(-1) ?? '');
      if (standIn.has(id)) sendJson(response, 200, { type: 'model', id });
      else error(response, 404, `model: ${id}`);
    },
  },
};
