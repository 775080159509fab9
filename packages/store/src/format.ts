import { Refusal } from '@footnote/contract';
import type { BatchRecord, SessionHead, SessionRecord } from '@footnote/research/records';

/** Raise it with any change that an older program would misread, and add the migration and a fixture. */
export const FORMAT = 2;

export function requireKnownFormat(found: number, where: string): void {
  if (found <= FORMAT) return;
  throw new Refusal(
    'invalid',
    `${where} was written by a newer Footnote (format ${found}; this one knows up to ${FORMAT}). ` +
      'Upgrade Footnote to open it. Nothing was changed.',
  );
}

// A record of format 1 is upgraded as it is read, and stays as it is until it is next written. Its `model` stays
// absent, which means that it is not known, where null means that there was none.

const addedOptions = () => ({ urls: [], search: true, since: null, effort: 'normal' as const });

export function upgradeHead<Head extends SessionHead>(stored: Head): Head {
  if (stored.corrections) return stored;
  const { status, completedAt, updatedAt } = stored;
  const revision = status === 'completed' ? { number: 1, model: null, completedAt: completedAt ?? updatedAt } : null;
  const added = { shortAnswer: null, list: null, revision, redo: null, corrections: [], previous: null, choice: null };
  return Object.assign(addedOptions(), added, stored);
}

/** A head may have been written since, without its trail. */
export function upgradeSession(stored: SessionRecord): SessionRecord {
  const record = upgradeHead(stored);
  return record.pageDigests ? record : { ...record, draft: null, pageDigests: [] };
}

export function upgradeBatch(stored: BatchRecord): BatchRecord {
  if (stored.previousId !== undefined) return stored;
  const added = { siteColumn: null, previousId: null, failedRedos: 0, unaskable: null, hasRedos: false };
  const options = Object.assign(addedOptions(), stored.options);
  return Object.assign(added, { choice: null, added: null }, stored, { options });
}
