const REST = String.raw`[^\s<>"“”()[\]]{0,500}`;
const ADDRESS = new RegExp(
  String.raw`(?<![\w.+-])(?:(?:https?://|www\.)${REST}|[\w.+-]{1,64}@[\w-]{1,63}\.${REST}|[\w.-]{1,100}\.(?:com|org|net|io|gov|edu)\b${REST})`,
  'gi',
);

const EMAIL = /(?<![\p{L}\d._%+'-])[\p{L}\d][\p{L}\d._%+'-]{0,63}@(?:[\p{L}\d-]{1,63}\.){1,6}\p{L}{2,24}/gu;

/** The web and mail addresses in a text, less what may differ between two spellings of one. */
export function addressesIn(text: string): string[] {
  return (text.match(ADDRESS) ?? []).map((address) =>
    address.toLowerCase().replace(/^(?:https?:\/\/)?(?:www\.)?|(?:['’]s)?[/.,;:!?'’]{0,9}$/g, ''),
  );
}

export function emailsIn(text: string): string[] {
  return text.match(EMAIL) ?? [];
}

/** Whether a text has the address, or a longer path under it. */
export function isGivenIn(text: string, address: string): boolean {
  const literal = address.replace(/[^\p{L}\p{N}]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
  return new RegExp(String.raw`(?<![\w-])${literal}(?![\w-]|\.\w)`, 'iu').test(text);
}
