import type { ClaimStore } from '@footnote/research/store';
import { LRUCache } from 'lru-cache';
import { repeat } from '../repeat.ts';

/** Which units of work, batches and single questions, are this process's to run. */
export interface Scope {
  /** This process was asked about the unit. */
  adopt(unit: string): Promise<void>;
  wants(unit: string): boolean;
  /** It wants the unit, and no other living process has it. */
  runs(unit: string): Promise<boolean>;
  close(): Promise<void>;
}

export interface ScopeOptions {
  /** A command keeps to what it was asked about. A server takes on everything. */
  onlyAdopted: boolean;
  /** Where processes with queues of their own agree on who runs what. A cluster shares its queues and needs none. */
  claims: ClaimStore | null;
  onError(error: unknown): void;
}

const HEARTBEAT_MS = 1_000;
const ALIVE_MS = 4_000;
const LEASE_MS = 24 * 3_600_000;

/** A lease names a process and lasts while that process's heartbeat does, so one write a second keeps any number. */
function leases(claims: ClaimStore, onError: (error: unknown) => void) {
  const me = crypto.randomUUID();
  const beat = () => claims.claim(`alive:${me}`, me, ALIVE_MS);
  const heartbeat = repeat(HEARTBEAT_MS, beat, onError);
  const recent = new LRUCache<string, boolean>({ max: 10_000, ttl: HEARTBEAT_MS / 2 });

  async function take(key: string): Promise<boolean> {
    const holder = await claims.holder(key);
    if (holder === me) return true;
    if (holder && (await claims.holder(`alive:${holder}`))) return false;
    if (holder) await claims.release(key, holder);
    return (await claims.claim(key, me, LEASE_MS)) === me;
  }

  return {
    async holds(unit: string): Promise<boolean> {
      const known = recent.get(unit);
      if (known !== undefined) return known;
      const held = await take(`lease:${unit}`);
      recent.set(unit, held);
      return held;
    },
    async close() {
      await heartbeat.stop();
      await claims.release(`alive:${me}`, me).catch(onError);
    },
  };
}

export function createScope({ onlyAdopted, claims, onError }: ScopeOptions): Scope {
  const adopted = new Set<string>();
  const leased = claims && leases(claims, onError);
  const wants = (unit: string) => !onlyAdopted || adopted.has(unit);
  return {
    async adopt(unit) {
      if (onlyAdopted) adopted.add(unit);
      await leased?.holds(unit);
    },
    wants,
    runs: async (unit) => wants(unit) && (leased?.holds(unit) ?? true),
    close: async () => leased?.close(),
  };
}
