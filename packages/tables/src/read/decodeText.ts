import { Refusal } from '@footnote/contract';
import { quoted } from '@footnote/contract/input';
import { guessEncoding, withoutColourCodes } from '@footnote/text/encoding';
import { decodeBuffer, getEncoding } from 'encoding-sniffer';
import { checkLines } from './checkLines.ts';

/** A text file's content, with `\n` for every line ending, and the encoding that it was read in. */
export async function decodeText(bytes: Buffer, named?: string): Promise<{ text: string; encoding: string }> {
  if (named) checkEncodingName(named);
  // Only a byte order mark overrules it: a <meta charset> in a cell says nothing about the file.
  const options = { userEncoding: named || (await guessEncoding(bytes)), maxBytes: 3 };
  const text = decodeBuffer(bytes, options);
  checkLines(text);
  return {
    text: withoutCodeFence(withoutColourCodes(text).replace(/\r\n?/g, '\n')),
    encoding: getEncoding(bytes, options).toLowerCase(),
  };
}

/** A list copied from a chat often comes inside ``` lines. Their line breaks stay, so line numbers hold. */
function withoutCodeFence(text: string): string {
  return text.startsWith('```') ? text.replace(/^```\w*$/gm, '') : text;
}

/** The decoder passes over a name that it doesn't know. */
function checkEncodingName(encoding: string): void {
  try {
    new TextDecoder(encoding);
  } catch {
    const fix = 'Give --encoding a name such as utf-8, utf-16le, windows-1250 or shift_jis.';
    throw new Refusal('invalid', `${quoted(encoding)} is not a known encoding. ${fix}`, { code: 'encoding_unknown' });
  }
}
