const words = new Intl.Segmenter(undefined, { granularity: 'word' });

/** The whole words with which all of the texts begin. Each keeps a word of its own, and equal texts share nothing. */
export function sharedOpening([first = '', ...others]: string[]): string {
  let opening = '';
  for (const { segment, index, isWordLike } of words.segment(first)) {
    if (isWordLike) opening = first.slice(0, index);
    if (!others.every((other) => other.startsWith(segment, index))) return opening;
  }
  return others.some((other) => other !== first) ? opening : '';
}
