import type { StateCounts } from '@footnote/research/records';

export function zeroCounts(): StateCounts {
  return { queued: 0, running: 0, answered: 0, partial: 0, not_found: 0, failed: 0, cancelled: 0 };
}
