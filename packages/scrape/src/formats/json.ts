import type { Document } from '@footnote/research/ports';

const tokens = /"(?:[^"\\]+|\\.)*"|[^\s"{}[\],:]+|[{}[\]]/g;

/**
 * A line for each value, after the keys that lead to it, and a block for each object. It works on the tokens
 * because `JSON.parse` would rewrite numbers: 1.50 as 1.5, and long identifiers with other digits.
 */
export function readJson(source: string): Document {
  if (!isJson(source)) return { title: '', text: source.trim(), pageStarts: null };
  const open: { isObject: boolean; key: string | null }[] = [];
  const lines: string[] = [];
  for (const [token] of source.matchAll(tokens)) {
    if (token === '{' || token === '[') {
      open.push({ isObject: token === '{', key: null });
      continue;
    }
    if (token === '}' || token === ']') {
      open.pop();
      const endsRecord = token === '}' && !open.at(-1)?.isObject;
      if (endsRecord && lines.at(-1) !== '') lines.push('');
    } else {
      const value: string = token[0] === '"' ? JSON.parse(token) : token;
      const holder = open.at(-1);
      if (holder?.isObject && holder.key === null) {
        holder.key = value;
        continue;
      }
      const path = open.slice(-6).flatMap(({ key }) => key?.slice(0, 100) ?? []);
      if (value !== '') lines.push(path.length > 0 ? `${path.join('.')}: ${value}` : value);
    }
    const holder = open.at(-1);
    if (holder) holder.key = null;
  }
  return { title: '', text: lines.join('\n').trim(), pageStarts: null };
}

function isJson(source: string): boolean {
  try {
    JSON.parse(source);
    return true;
  } catch {
    return false;
  }
}
