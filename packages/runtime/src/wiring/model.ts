import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, RECOMMENDED_MODEL, Refusal } from '@footnote/contract';
import type { ModelProvider } from '@footnote/llm';
import { createEmbedder, createModel, discoverOllama } from '@footnote/llm';
import type { Embedder, LanguageModel } from '@footnote/research/ports';
import type { Settings } from '../settings.ts';
import { proxyOf } from './proxy.ts';

function serverOf<Provider extends ModelProvider>(settings: Settings, provider: Provider) {
  const [baseUrl, apiKey] = {
    ollama: [settings.OLLAMA_HOST],
    openai: [settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY],
    anthropic: [settings.ANTHROPIC_BASE_URL, settings.ANTHROPIC_API_KEY],
  }[provider];
  const { FOOTNOTE_MODEL_TIMEOUT: firstTokenTimeoutMs, FOOTNOTE_MODEL_IDLE_TIMEOUT: idleTimeoutMs } = settings;
  const workspaceId = settings.ANTHROPIC_WORKSPACE_ID;
  return { provider, baseUrl, apiKey, workspaceId, proxyFor: proxyOf(settings), firstTokenTimeoutMs, idleTimeoutMs };
}

export function embedderOf(settings: Settings): Embedder | null {
  const { FOOTNOTE_EMBED_MODEL: model, FOOTNOTE_MODEL_PROVIDER: provider } = settings;
  return model ? createEmbedder({ ...serverOf(settings, provider === 'openai' ? provider : 'ollama'), model }) : null;
}

/** The model that checks claims, where it is not the one that answers. It is on the same server. */
export function checkModelOf(settings: Settings): LanguageModel | null {
  const {
    FOOTNOTE_CHECK_MODEL: model,
    FOOTNOTE_MODEL_PROVIDER: provider,
    FOOTNOTE_MODEL_CONTEXT: contextTokens,
  } = settings;
  return model ? createModel({ ...serverOf(settings, provider), model, contextTokens }) : null;
}

async function installedModel(settings: Settings, cluster: boolean): Promise<string | null> {
  const ollama = await discoverOllama({ baseUrl: settings.OLLAMA_HOST, proxyFor: proxyOf(settings) });
  if (ollama?.model || !cluster) return ollama?.model ?? null;
  // A cluster uses quotes only when told to.
  const fix = 'For quoted answers without a model, set FOOTNOTE_MODEL=none.';
  if (!ollama) throw new Failure('unavailable', 'model_unavailable', `Ollama does not answer at OLLAMA_HOST. ${fix}`);
  const message = `Ollama has no chat model. Run \`ollama pull ${RECOMMENDED_MODEL}\`. ${fix}`;
  throw new Failure('permanent', 'model_not_found', message, { affectsAll: true });
}

/** While no model is found, Ollama is asked again this often, and waited for this long. */
const LOOK_AGAIN_MS = 1_000;
const LOOK_AGAIN_WAIT_MS = 500;

/** What FOOTNOTE_MODEL asks for: a model's full name, null for quotes, or undefined for whatever Ollama has. */
export function modelSetting({ FOOTNOTE_MODEL: named, FOOTNOTE_MODEL_PROVIDER: provider }: Settings) {
  if (!named) return undefined;
  return named.toLowerCase() === 'none' ? null : `${provider}/${named}`;
}

/** Ollama knows a model with or without its default tag. */
export const plainName = (name: string) => name.replace(/:latest$/, '');

export interface LocalModels {
  /** The model for new work, or null for quotes. Once there is one, it stands for good. */
  own(): Promise<LanguageModel | null>;
  /** The model of that full name, if the settings let this process use it. Its server may still lack it. */
  named(name: string): LanguageModel | null;
}

export function localModels(settings: Settings, cluster: boolean): LocalModels {
  const { FOOTNOTE_MODEL_PROVIDER: provider, FOOTNOTE_MODEL_CONTEXT: contextTokens } = settings;
  const setting = modelSetting(settings);
  const models = new Map<string, LanguageModel>();

  function named(name: string): LanguageModel | null {
    const mayUse = setting === undefined ? name.startsWith('ollama/') : plainName(setting ?? '') === plainName(name);
    if (!mayUse) return null;
    const model =
      models.get(name) ??
      createModel({ ...serverOf(settings, provider), model: name.slice(provider.length + 1), contextTokens });
    models.set(name, model);
    return model;
  }

  let found: string | null | undefined;
  let looking: Promise<string | null> | undefined;
  let lookedAt = -Infinity;

  async function look(): Promise<string | null> {
    try {
      const model = await installedModel(settings, cluster);
      found = model && `ollama/${model}`;
      return found;
    } finally {
      lookedAt = performance.now();
      looking = undefined;
    }
  }

  async function discovered(): Promise<string | null> {
    if (found || (found === null && performance.now() - lookedAt < LOOK_AGAIN_MS)) return found;
    looking ??= look();
    // A host that stays silent must not slow every question that is answered in quotes.
    return found === null ? Promise.race([looking, sleep(LOOK_AGAIN_WAIT_MS, null, { ref: false })]) : looking;
  }

  async function own(): Promise<LanguageModel | null> {
    if (setting === undefined && provider !== 'ollama') {
      throw new Refusal(
        'invalid',
        `FOOTNOTE_MODEL_PROVIDER is ${provider}, so FOOTNOTE_MODEL must name one of its models.`,
      );
    }
    const name = setting === undefined ? await discovered() : setting;
    return name === null ? null : named(name);
  }

  return { own, named };
}
