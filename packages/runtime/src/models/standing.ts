import { asFailure, type Failure } from '@footnote/contract';
import { ANNOUNCE_EVERY_MS, ANY_MODEL, type ModelCensus, repeat } from '@footnote/engine';
import type { LanguageModel } from '@footnote/research/ports';
import { type LocalModels, plainName } from '../wiring/model.ts';

/** The census's labels for a worker that is set to quotes, and for one whose model does not work just now. */
export const QUOTING = 'quoting';
export const TROUBLED = 'troubled';
/** Its label for a worker whose model works, and was named in its settings rather than found. */
export const NAMED = 'named';

/** A model that works is asked seldom, since hosted ones count requests. */
const TRUSTED_MS = 30_000;
const PROBED_MS = 5_000;
/** A model that is there but fails its calls passes every check, so its worker keeps out for this long. */
const BENCHED_MS = 30_000;
/** Longer than the pause between two tries of a waiting session. */
const LACKING_MS = 15_000;

export interface StandingOptions {
  local: LocalModels;
  checkModel: LanguageModel | null;
  census: ModelCensus;
  isNamed: boolean;
  onError(error: unknown): void;
}

export type Standing = ReturnType<typeof startStanding>;

/** How an llm worker that shares its queue stands among the others: whether its model works, and whether theirs do. */
export function startStanding({ local, checkModel, census, isNamed, onError }: StandingOptions) {
  const findings = new Map<LanguageModel, { trouble: Promise<Failure | null>; at: number; until: number }>();
  let standsAside = false;
  let lackedAt = -Infinity;

  /** Why the model cannot be used here, or null. */
  function troubleWith(model: LanguageModel, trustedMs = TRUSTED_MS): Promise<Failure | null> {
    const known = findings.get(model);
    const now = performance.now();
    if (known && now < known.until && now - known.at < trustedMs) return known.trouble;
    const checks = [model, checkModel].map((each) => each?.check(new AbortController().signal));
    const finding = { trouble: Promise.all(checks).then(() => null, asFailure), at: Infinity, until: Infinity };
    findings.set(model, finding);
    return finding.trouble.then((trouble) => {
      finding.at = performance.now();
      if (trouble) finding.until = finding.at + ANNOUNCE_EVERY_MS / 2;
      return trouble;
    });
  }

  async function examine(trustedMs?: number): Promise<{ model: LanguageModel | null; trouble: Failure | null }> {
    try {
      const model = await local.own();
      return { model, trouble: model && (await troubleWith(model, trustedMs)) };
    } catch (error) {
      return { model: null, trouble: asFailure(error) };
    }
  }

  async function announce(): Promise<void> {
    const { model, trouble } = await examine();
    if (trouble) onError(trouble);
    const works = model !== null && trouble === null;
    const labels = works ? [plainName(model.name), ANY_MODEL] : [trouble ? TROUBLED : QUOTING];
    await census.announce(works && isNamed ? [...labels, NAMED] : labels, model?.name);
    // Where no worker has a model, this one does take jobs, so that each session says what it waits for.
    standsAside = !works && (await census.another(ANY_MODEL)) !== null;
  }

  const first = announce().catch(onError);
  const heartbeat = repeat(ANNOUNCE_EVERY_MS, () => first.then(announce), onError);

  return {
    /** Resolves once the others know of this worker. */
    first,
    troubleWith,
    standsAside: () => standsAside,
    /** A call has failed in a way that no other question would escape. */
    async failed(model: LanguageModel, failure: Failure): Promise<void> {
      const until = performance.now() + BENCHED_MS;
      findings.set(model, { trouble: Promise.resolve(failure), at: Infinity, until });
      await announce();
    },
    worked(model: LanguageModel): void {
      findings.set(model, { trouble: Promise.resolve(null), at: performance.now(), until: Infinity });
    },
    /** It was given work that needs another model. */
    lacked(): void {
      lackedAt = performance.now();
    },
    async isReady(): Promise<boolean> {
      const { trouble } = await examine(PROBED_MS);
      return !trouble && !standsAside && performance.now() - lackedAt > LACKING_MS;
    },
    async stop(): Promise<void> {
      // A check of a silent server is not waited for.
      void heartbeat.stop();
      await census.leave().catch(onError);
    },
  };
}
