import type { ClaimStore } from '../store.ts';

/** A worker announces itself this often, and is believed for three times as long. */
export const ANNOUNCE_EVERY_MS = 2_000;
/** Two places are enough for any worker to tell whether there is another. */
const PLACES = [0, 1];

export type ModelCensus = ReturnType<typeof modelCensus>;

/** What the llm workers of one source can do. A worker is listed under any number of labels, each time with its model. */
export function modelCensus(claims: ClaimStore, source: string) {
  const me = crypto.randomUUID();
  const keysOf = (label: string) => PLACES.map((place) => `model:${place}:${label}:${source}`);
  let held: { key: string; holder: string }[] = [];

  async function enter(label: string, holder: string) {
    for (const key of keysOf(label)) {
      if ((await claims.claim(key, holder, 3 * ANNOUNCE_EVERY_MS)) === holder) return [{ key, holder }];
    }
    return [];
  }

  async function replaceEntries(labels: string[], model: string): Promise<void> {
    const entries = (await Promise.all(labels.map((label) => enter(label, `${me} ${model}`)))).flat();
    const outdated = held.filter((old) => !entries.some(({ key }) => key === old.key));
    held = entries;
    await Promise.all(outdated.map(({ key, holder }) => claims.release(key, holder)));
  }

  let latest = Promise.resolve();
  let hasLeft = false;
  /** Replaces what this worker said before. */
  function announce(labels: string[], model = ''): Promise<void> {
    if (!hasLeft) latest = latest.catch(() => {}).then(() => replaceEntries(labels, model));
    return latest;
  }

  return {
    announce,
    leave(): Promise<void> {
      const left = announce([]);
      hasLeft = true;
      return left;
    },
    /** Another worker that is listed under the label, or null. */
    async another(label: string): Promise<{ model: string } | null> {
      const holders = await Promise.all(keysOf(label).map((key) => claims.holder(key)));
      const other = holders.find((holder) => holder && !holder.startsWith(me));
      return other ? { model: other.slice(me.length + 1) } : null;
    },
  };
}
