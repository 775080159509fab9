import { stopWordsByLanguage } from './stopWords.ts';
import { wordsOf } from './terms.ts';

const SCRIPTS: [language: string, letters: RegExp][] = [
  ['ko', /\p{sc=Hangul}/gu],
  ['zh', /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu],
  ['th', /\p{sc=Thai}/gu],
  ['ar', /\p{sc=Arabic}/gu],
  ['ru', /\p{sc=Cyrillic}/gu],
  ['hi', /\p{sc=Devanagari}/gu],
  ['el', /\p{sc=Greek}/gu],
  ['he', /\p{sc=Hebrew}/gu],
];

/** A rough guess, by script and then by stop words. A script stands for its most used language. */
export function guessLanguage(text: string): string | null {
  for (const [language, letters] of SCRIPTS) {
    if ((text.match(letters)?.length ?? 0) * 4 <= text.length) continue;
    return language === 'zh' && /\p{sc=Hiragana}/u.test(text) ? 'ja' : language;
  }
  const words = wordsOf(text);
  let best: { language: string | null; hits: number } = { language: null, hits: 0 };
  for (const { language, words: stopWords } of stopWordsByLanguage) {
    const hits = words.filter((word) => stopWords.has(word)).length;
    if (hits > best.hits) best = { language, hits };
  }
  return best.language;
}
