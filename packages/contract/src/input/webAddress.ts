/** A host name with a dot, or an IP address, then perhaps a port and a path. */
const BARE = /^(?:(?:[\p{L}\p{N}-]+\.)+(?:\p{L}{2,}|xn--[a-z\d-]+)|\d{1,3}(?:\.\d{1,3}){3})\.?(?::\d+)?(?:[/?#]|$)/iu;
const IN_TEXT = /\bhttps?:\/\/[^\s<>"“”]+/gi;

/** The URL that a person means by `example.com/about` or by a whole URL. Null for anything else. */
export function webAddressOf(typed: string): string | null {
  const text = typed.trim().replace(/^\/\//, '');
  const url = URL.parse(BARE.test(text) ? `https://${text}` : text);
  return url && /^https?:$/.test(url.protocol) ? url.href : null;
}

/** The URLs that are written out in a sentence, less the punctuation that follows them. */
export function urlsIn(text: string): string[] {
  return [...text.matchAll(IN_TEXT)].flatMap(([found]) => {
    const closers = found.includes('(') ? '' : ')';
    let end = found.length;
    while (`.,;:!?'’]}。，？${closers}`.includes(found.charAt(end - 1))) end--;
    return webAddressOf(found.slice(0, end)) ?? [];
  });
}

/** The address in a sheet's cell, as it was typed: the first, if the cell holds several or other words too. */
export function addressInCell(text: string): string | null {
  const words = text.split(/[\s<>|]+|[,;](?=\s|$|www\.|https?:)/).filter((word) => webAddressOf(word) !== null);
  // A whole URL may have spaces in its path.
  return /^https?:\/\/[^\s/]+\/[^,;|]*$/i.test(text) && words.length === 1 ? text : (words[0] ?? null);
}
