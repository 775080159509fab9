/** In valid JSON: a string, with its colon if it is a key; a number; or a bracket. */
export const JSON_TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d[\d.eE+-]*|[{}[\]]/g;

function quoteLongInteger(token: string): string {
  return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
}

/** `JSON.parse`, except that a long id becomes a string: as a number it would lose its last digits. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  return /\d{16}/.test(text) ? JSON.parse(text.replace(JSON_TOKEN, quoteLongInteger)) : value;
}
