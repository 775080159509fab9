import type { ServerResponse } from 'node:http';
import { sendJson } from '../http.ts';
import type { JsonSchema } from '../idealReader.ts';
import { TESTBED_KEY } from '../search/searchApi.ts';
import { countTokens } from '../words.ts';
import { type Content, type ModelApi, type ModelRoute, sendEvent, textOf } from './modelApi.ts';

type ChatBody = {
  model: string;
  messages: { content: Content }[];
  stream?: boolean;
  stream_options?: { include_usage?: boolean };
  max_tokens?: number;
  max_completion_tokens?: number;
  response_format?: { json_schema?: { schema: JsonSchema } };
};

const ERROR_CODES: Record<number, string> = { 401: 'invalid_api_key', 404: 'model_not_found' };

function error(
  response: ServerResponse,
  status: number,
  message = `Failed with ${status}`,
  code = ERROR_CODES[status],
) {
  sendJson(response, status, { error: { message, type: 'invalid_request_error', param: null, code: code ?? null } });
}

const chat: ModelRoute = async ({ response, body: json }, standIn, malformed) => {
  const body: ChatBody = JSON.parse(json);
  const prompt = textOf(body.messages.map(({ content }) => content));
  const { contextTokens } = standIn.settings;
  if (countTokens(prompt) > contextTokens) {
    return error(response, 400, `The maximum context length is ${contextTokens} tokens.`, 'context_length_exceeded');
  }

  const head = { id: 'chatcmpl-0', created: 0, model: body.model };
  const sendChunk = (chunk: object) => sendEvent(response, { ...head, object: 'chat.completion.chunk', ...chunk });
  const schema = body.response_format?.json_schema?.schema;
  const call = { prompt, schema, maxOutputTokens: body.max_completion_tokens ?? body.max_tokens, body };
  const { text, cutOff, promptTokens, outputTokens } = await standIn.generate(call, malformed, response, (content) => {
    if (body.stream) sendChunk({ choices: [{ index: 0, delta: { role: 'assistant', content }, finish_reason: null }] });
  });

  const ending = { index: 0, finish_reason: cutOff ? 'length' : 'stop' };
  const total_tokens = promptTokens + outputTokens;
  const usage = { prompt_tokens: promptTokens, completion_tokens: outputTokens, total_tokens };
  if (!body.stream) {
    const choices = [{ ...ending, message: { role: 'assistant', content: text } }];
    return sendJson(response, 200, { ...head, object: 'chat.completion', choices, usage });
  }
  sendChunk({ choices: [{ ...ending, delta: {} }] });
  if (body.stream_options?.include_usage) sendChunk({ choices: [], usage });
  response.end('data: [DONE]\n\n');
};

export const openai: ModelApi = {
  error,
  isAuthorised: ({ request }) => request.headers.authorization === `Bearer ${TESTBED_KEY}`,
  routes: {
    '/v1/chat/completions': chat,
    '/v1/models': ({ response }, { settings }) => {
      const data = settings.names.map((name) => ({ id: name.replace(/:latest$/, ''), object: 'model' }));
      sendJson(response, 200, { object: 'list', data });
    },
    '/v1/embeddings': ({ response, body }, standIn, malformed) => {
      const { model, input, encoding_format } = JSON.parse(body);
      const encode = (vector: number[]) =>
        encoding_format === 'base64' ? Buffer.from(Float32Array.from(vector).buffer).toString('base64') : vector;
      const vectors = malformed ? [] : standIn.embed(input);
      const data = vectors.map((vector, index) => ({ object: 'embedding', index, embedding: encode(vector) }));
      sendJson(response, 200, { object: 'list', model, data });
    },
  },
};
