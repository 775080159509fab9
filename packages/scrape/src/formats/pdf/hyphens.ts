import type { Run } from './page.ts';

/** Stands for a hyphen that ends a line while the page is laid out. LiteParse would delete most of them. */
const HELD = '\uf8f0';
const usualCompound =
  /^(self|well|non|cross|(twen|thir|for|fif|six|seven|eigh|nine)ty)-|-(based|known|owned|term|year|old|scale)$/;
const address = /[@/_\d]|\p{L}\.\p{L}/u;

export function holdHyphen(run: Run): Run {
  return /\S[-‐\u00ad]$/.test(run.text.slice(-2)) ? { ...run, text: run.text.slice(0, -1) + HELD } : run;
}

/** Makes a function that joins the words which `holdHyphen` marked. `texts` is the whole document. */
export function hyphenJoiner(texts: string[]): (text: string) => string {
  let words: Set<string> | undefined;

  /** Tells "exam-ple" from "well-known" by how the rest of the document spells them. */
  function isBrokenWord(before: string, after: string): boolean {
    const head = /\p{L}+$/u.exec(before)?.[0].toLowerCase();
    const tail = /^\p{Ll}+/u.exec(after)?.[0];
    if (!head || !tail || address.test(before + after)) return false;
    words ??= new Set(
      texts
        .join(' ')
        .toLowerCase()
        .replace(brokenWords, ' ')
        .match(/[\p{L}-]+/gu),
    );
    if (words.has(head + tail)) return true;
    const compound = `${head}-${tail}`;
    if (words.has(compound) || usualCompound.test(compound) || before.includes('-')) return false;
    return !(words.has(head) && words.has(tail));
  }

  return (text) =>
    text.replace(heldHyphens, (held: string, at: number) => {
      const before =
        text
          .slice(Math.max(0, at - 60), at)
          .split(/\s/)
          .at(-1) ?? '';
      const [after = ''] = text.slice(at + held.length, at + 60).split(/\s/);
      if (after === '|') return `-${held.slice(1)}`;
      return isBrokenWord(before, after) ? '' : '-';
    });
}

const heldHyphens = new RegExp(`${HELD} ?`, 'g');
const brokenWords = new RegExp(`(?<!\\S)\\S+${HELD}\\s*\\S*`, 'g');
