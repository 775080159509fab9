import type { Check } from '@footnote/contract';
import { messageOf, RECOMMENDED_MODEL } from '@footnote/contract';
import { tryModel } from '@footnote/research';
import type { Embedder, LanguageModel } from '@footnote/research/ports';
import type { Settings } from './settings.ts';
import type { Backend } from './wiring/backend.ts';
import type { Source } from './wiring/source.ts';

export interface Dependencies extends Pick<Backend, 'mode' | 'store' | 'delivery'> {
  settings: Settings;
  source: Source;
  chooseModel(): Promise<LanguageModel | null>;
  checkModel: LanguageModel | null;
  embedder: Embedder | null;
}

type Finding = Omit<Check, 'name'>;

const SMALLEST_GOOD_CONTEXT = 4_096;

const ok = (detail: string): Finding => ({ status: 'ok', detail, fix: null });
const warning = (detail: string, fix: string): Finding => ({ status: 'warning', detail, fix });

async function check(name: string, fix: string, examine: () => Promise<Finding>): Promise<Check> {
  try {
    return { name, ...(await examine()) };
  } catch (error) {
    return { name, status: 'failed', detail: messageOf(error), fix };
  }
}

async function trial(model: LanguageModel, checkModel: LanguageModel, signal: AbortSignal): Promise<Finding> {
  const { questions, claims } = await tryModel(model, checkModel, signal);
  const detail = `Answered ${questions.right} of ${questions.of} built-in questions rightly, and judged ${claims.right} of ${claims.of} claims rightly.`;
  const isFlawless = questions.right === questions.of && claims.right === claims.of;
  return isFlawless
    ? ok(detail)
    : warning(detail, `A stronger model makes fewer mistakes: try ${RECOMMENDED_MODEL}, or a larger one.`);
}

async function modelChecks({ chooseModel, checkModel, settings }: Dependencies, signal: AbortSignal): Promise<Check[]> {
  const ollama = settings.FOOTNOTE_MODEL_PROVIDER === 'ollama';
  const fix = ollama
    ? `Start Ollama (\`ollama serve\`), check OLLAMA_HOST, and run \`ollama pull ${settings.FOOTNOTE_MODEL ?? RECOMMENDED_MODEL}\`.`
    : "Check FOOTNOTE_MODEL, and the provider's key and base URL.";
  const presence = await check('model', fix, async () => {
    const model = await chooseModel();
    await model?.check(signal);
    const install = `For written answers, install Ollama, run \`ollama pull ${RECOMMENDED_MODEL}\`, and leave FOOTNOTE_MODEL unset.`;
    return model ? ok(`${model.name} is there.`) : warning('No model is in use, so answers are quotes.', install);
  });
  const model = presence.status === 'ok' ? await chooseModel() : null;
  if (!model) return [presence];

  const context = `${model.contextTokens} tokens.`;
  const roomy = model.contextTokens >= SMALLEST_GOOD_CONTEXT;
  const widen = `Use a model, and a FOOTNOTE_MODEL_CONTEXT, of ${SMALLEST_GOOD_CONTEXT} or more.`;
  return [
    presence,
    { name: 'model context', ...(roomy ? ok(context) : warning(`${context} Fewer passages will fit.`, widen)) },
    await check('model answers', 'Update the model server, or choose a model that supports structured output.', () =>
      trial(model, checkModel ?? model, signal),
    ),
  ];
}

function embedderCheck(embedder: Embedder, signal: AbortSignal): Promise<Check> {
  return check('embedding model', 'Pull the model named in FOOTNOTE_EMBED_MODEL, or unset it.', async () => {
    const [vector = []] = await embedder.embed(['test'], signal);
    return ok(`${embedder.name} gives vectors of ${vector.length} numbers.`);
  });
}

function backendChecks({ mode, store, delivery, settings }: Dependencies): Promise<Check>[] {
  const cluster = mode === 'cluster';
  const fix = cluster ? 'Start MongoDB, and check MONGODB_URI.' : 'Free some disk space, or set FOOTNOTE_DATA_DIR.';
  const storeCheck = check('store', fix, async () => {
    await store.claims.claim('doctor', 'doctor', 1);
    return ok(`${cluster ? 'MongoDB' : `SQLite in ${settings.FOOTNOTE_DATA_DIR}`} can be written to.`);
  });
  if (!cluster) return [storeCheck];
  const queueCheck = check('queues', 'Start Redis, and check REDIS_URL.', async () => {
    const pools = await delivery.pools();
    const frozen = pools.filter((pool) => pool.frozen > 0).map((pool) => pool.stage);
    if (frozen.length > 0)
      return warning(`A worker of ${frozen.join(' and one of ')} has stopped responding.`, 'Restart it.');
    const idle = pools.filter((pool) => pool.workers === 0).map((pool) => pool.stage);
    if (idle.length === 0) return ok('Redis answers, and each queue has a worker.');
    const commands = idle.map((stage) => `\`footnote worker ${stage}\``).join(', ');
    return warning(`Redis answers, but no worker takes ${idle.join(' or ')} jobs.`, `Start ${commands}.`);
  });
  return [storeCheck, queueCheck];
}

/** Tries each thing that research depends on, for real, as this process sees it. */
export async function diagnose(dependencies: Dependencies, signal: AbortSignal): Promise<Check[]> {
  const { embedder, source } = dependencies;
  const groups = await Promise.all([
    modelChecks(dependencies, signal),
    embedder ? embedderCheck(embedder, signal) : [],
    source.checks(signal),
    Promise.all(backendChecks(dependencies)),
  ]);
  return groups.flat();
}
