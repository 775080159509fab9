// Users choose the keys of metadata, cells and fields. MongoDB and its driver give meaning to a leading `$`,
// a dot, a NUL and `_bsontype`, so those characters are stored percent-encoded. Other keys stay queryable as typed.

function mapKeys(value: unknown, rename: (key: string) => string): unknown {
  if (Array.isArray(value)) return value.map((item) => mapKeys(item, rename));
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [rename(key), mapKeys(item, rename)]));
}

function escapeKey(key: string): string {
  return key.replace(/^[$_]|[.%\0]/g, (char) => `%${char.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function unescapeKey(key: string): string {
  return key.replace(/%([0-9a-f]{2})/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

function within(parts: string[], rename: (key: string) => string) {
  return <T extends object>(record: T): T => {
    const renamed = { ...record } as Record<string, unknown>;
    for (const part of parts) if (renamed[part]) renamed[part] = mapKeys(renamed[part], rename);
    return renamed as T;
  };
}

const userKeyedParts = ['metadata', 'row', 'fields', 'options', 'work', 'draft'];

export const escapeUserKeys = within(userKeyedParts, escapeKey);
export const unescapeUserKeys = within(userKeyedParts, unescapeKey);
