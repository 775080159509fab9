import type { Ollama } from 'ollama';
import { z } from 'zod';
import type { Exchange, Link } from './adapter.ts';
import { tolerate } from './exchange.ts';
import type { Server } from './server.ts';

const Listing = z.object({ models: z.array(z.object({ name: z.string(), remote_host: z.string().optional() })) });

const Description = z.object({
  capabilities: z.array(z.string()).nullish(),
  model_info: z.record(z.string(), z.unknown()).nullish(),
});

export interface OllamaModel {
  chats: boolean;
  thinks: boolean;
  architecture?: string;
  contextTokens?: number;
}

/** One client an exchange: the SDK has no signal for a single call. */
export async function ollamaClient(server: Server, link: Link): Promise<Ollama> {
  const { Ollama } = await import('ollama');
  return new Ollama({ host: server.baseUrl, fetch: link.fetch });
}

export function listModels(server: Server, exchange: Exchange) {
  return exchange(async (link) => Listing.parse(await (await ollamaClient(server, link)).list()).models);
}

/** Undefined when the server lacks the model, or is a proxy that does not pass `/api/show` on. */
export function showModel(server: Server, model: string, exchange: Exchange): Promise<OllamaModel | undefined> {
  return exchange(async (link) => {
    const client = await ollamaClient(server, link);
    const { capabilities, model_info: info } = Description.parse(await client.show({ model }));
    const architecture = info?.['general.architecture'] as string | undefined;
    return {
      chats: capabilities?.includes('completion') ?? !model.includes('embed'),
      thinks: capabilities?.includes('thinking') ?? false,
      architecture,
      contextTokens: Number(info?.[`${architecture}.context_length`]) || undefined,
    };
  }).catch(tolerate('model_not_found'));
}
