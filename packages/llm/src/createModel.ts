import type { Embedder, LanguageModel, ModelReply } from '@footnote/research/ports';
import { anthropicChat } from './anthropic.ts';
import { patientExchanges, quickExchange } from './exchange.ts';
import { ollamaChat, ollamaEmbed } from './ollama.ts';
import { openaiChat, openaiEmbed } from './openai.ts';
import { DEFAULT_CONTEXT_TOKENS, type EmbedderOptions, type ModelOptions } from './options.ts';
import { describeServer } from './server.ts';

const CHAT_ADAPTERS = { ollama: ollamaChat, openai: openaiChat, anthropic: anthropicChat };
const EMBED_ADAPTERS = { ollama: ollamaEmbed, openai: openaiEmbed };
/** Added to the output cap of a model that thinks whether we like it or not. */
const THINKING_TOKENS = 4_096;
const TEXTS_A_REQUEST = 64;

/** A token is at least a byte, so more tokens than bytes means that the rest went on thinking. */
function ranOutWhileThinking({ cutOff, outputTokens, text }: ModelReply): boolean {
  return cutOff && outputTokens > Buffer.byteLength(text);
}

/** Makes no request, and loads no SDK, until it is used. Throws a `Refusal` for an address or key that cannot be one. */
export function createModel(options: ModelOptions): LanguageModel {
  const server = describeServer(options);
  const adapter = CHAT_ADAPTERS[options.provider](server);
  const patientExchange = patientExchanges(server, options);
  const wantedContext = options.contextTokens ?? DEFAULT_CONTEXT_TOKENS;
  let checked = false;
  let thinkingTokens = 0;

  const model: LanguageModel = {
    name: `${options.provider}/${options.model}`,
    // Lowered by the first check or call, if the model's own is shorter.
    contextTokens: wantedContext,

    async check(signal) {
      const { contextTokens } = await adapter.inspect(quickExchange(server, signal, options.checkTimeoutMs));
      model.contextTokens = Math.min(wantedContext, contextTokens ?? wantedContext);
      checked = true;
    },

    async generate(request, signal) {
      if (!checked) await model.check(signal);
      const ask = () => {
        const maxOutputTokens = request.maxOutputTokens + thinkingTokens;
        return adapter.generate({ ...request, maxOutputTokens }, model.contextTokens, patientExchange(signal));
      };
      const hadRoom = thinkingTokens > 0;
      const first = await ask();
      if (hadRoom || !ranOutWhileThinking(first)) return first;

      thinkingTokens = Math.min(THINKING_TOKENS, Math.floor(model.contextTokens / 2));
      const second = await ask();
      const promptTokens = first.promptTokens + second.promptTokens;
      return { ...second, promptTokens, outputTokens: first.outputTokens + second.outputTokens };
    },
  };
  return model;
}

export function createEmbedder(options: EmbedderOptions): Embedder {
  const server = describeServer(options);
  const embed = EMBED_ADAPTERS[options.provider](server);
  const patientExchange = patientExchanges(server, options);
  return {
    name: `${options.provider}/${options.model}`,
    async embed(texts, signal) {
      const vectors: number[][] = [];
      for (let start = 0; start < texts.length; start += TEXTS_A_REQUEST) {
        const some = texts.slice(start, start + TEXTS_A_REQUEST);
        await patientExchange(signal)(async (link) => {
          const received = await embed(some, link);
          if (received.length !== some.length) throw new Error(`${received.length} vectors for ${some.length} texts`);
          link.progress();
          vectors.push(...received);
        });
      }
      return vectors;
    },
  };
}
