import type { RateLedger } from '@footnote/research/ports';
import { type Outage, outages } from './faults.ts';

type Status = Outage | 'up';

const STATUSES = ['up', ...Object.keys(outages)] as Status[];
const REMEMBERED_MS = 5 * 60_000;
const REPOST_MS = 2_000;

/**
 * Shares what workers last saw of a provider with processes that never search, such as a cluster's API.
 * Each status is a ledger hold of the same length, so the one with the most time left is the newest.
 */
export function statusBoard(ledger: RateLedger, provider: string) {
  const keyOf = (status: Status) => `search-status:${provider}:${status}`;
  let posted = { status: '', at: 0 };
  return {
    async post(status: Status): Promise<void> {
      if (status === posted.status && Date.now() - posted.at < REPOST_MS) return;
      posted = { status, at: Date.now() };
      await ledger.hold(keyOf(status), REMEMBERED_MS);
    },
    async latest(): Promise<Status> {
      const left = await Promise.all(STATUSES.map((status) => ledger.heldFor(keyOf(status))));
      return STATUSES[left.indexOf(Math.max(...left))] ?? 'up';
    },
  };
}
