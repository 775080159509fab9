/** Matches any of the words, which may be patterns, at the start of a word. A space in one is written `_`. */
export function anyOf(words: string): RegExp {
  const choices = words.trim().split(/\s+/).join('|').replaceAll('_', '[ -]?');
  return new RegExp(`(?<![a-zа-я])(?:${choices})`, 'u');
}
