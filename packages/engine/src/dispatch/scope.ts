import { LRUCache } from 'lru-cache';
import type { Delivery } from '../delivery/delivery.ts';
import { repeat } from '../repeat.ts';
import type { AwakeClock } from '../runner/awakeClock.ts';
import type { ClaimStore, Store } from '../store.ts';

/** Which units of work, batches and single questions, are this process's to run. */
export interface Scope {
  /** This process was asked about the unit. */
  adopt(unit: string): Promise<void>;
  wants(unit: string): boolean;
  /** It wants the unit, and no other living process has it. */
  runs(unit: string): Promise<boolean>;
  /** This process cannot get on with the unit. Its lease is left free for a moment, for one that can. */
  offer(unit: string): Promise<void>;
  close(): Promise<void>;
}

export interface ScopeOptions {
  /** A command keeps to what it was asked about. A server takes on everything. */
  onlyAdopted: boolean;
  /** A process with queues of its own leases what it runs. Those that share a cluster's queues only respect leases. */
  ownQueues: boolean;
  claims: ClaimStore;
  onError(error: unknown): void;
}

const HEARTBEAT_MS = 1_000;
const ALIVE_MS = 4_000;
/** Longer than another process takes to notice. A unit that nobody takes is kept for as long before the next offer. */
const OFFER_MS = 3_000;
const LEASE_MS = 24 * 3_600_000;

/** A lease names a process and lasts while that process's heartbeat does, so one write a second keeps any number. */
export function createScope({ onlyAdopted, ownQueues, claims, onError }: ScopeOptions): Scope {
  const me = crypto.randomUUID();
  const heartbeat = ownQueues ? repeat(HEARTBEAT_MS, () => claims.claim(`alive:${me}`, me, ALIVE_MS), onError) : null;
  const adopted = new Set<string>();
  const recent = new LRUCache<string, boolean>({ max: 10_000, ttl: HEARTBEAT_MS / 2 });
  const offeredAt = new LRUCache<string, number>({ max: 10_000, ttl: 2 * OFFER_MS });

  async function take(key: string): Promise<boolean> {
    const holder = await claims.holder(key);
    if (holder === me) return true;
    if (holder && (await claims.holder(`alive:${holder}`))) return false;
    if (holder) await claims.release(key, holder);
    return !ownQueues || (await claims.claim(key, me, LEASE_MS)) === me;
  }

  const wants = (unit: string) => !onlyAdopted || adopted.has(unit);

  async function runs(unit: string): Promise<boolean> {
    if (!wants(unit) || performance.now() - (offeredAt.get(unit) ?? -Infinity) < OFFER_MS) return false;
    const known = recent.get(unit);
    if (known !== undefined) return known;
    const isMine = await take(`lease:${unit}`);
    recent.set(unit, isMine);
    return isMine;
  }

  return {
    wants,
    runs,
    async adopt(unit) {
      if (onlyAdopted) adopted.add(unit);
      offeredAt.delete(unit);
      await runs(unit);
    },
    async offer(unit) {
      if (offeredAt.has(unit)) return;
      offeredAt.set(unit, performance.now());
      recent.delete(unit);
      await claims.release(`lease:${unit}`, me);
    },
    async close() {
      if (!heartbeat) return;
      await heartbeat.stop();
      await claims.release(`alive:${me}`, me).catch(onError);
    },
  };
}

export interface DispatchContext {
  store: Store;
  delivery: Delivery;
  scope: Scope;
  /** Work on another source is left to the processes that have it. */
  source: string;
  clock?: AwakeClock;
}
