import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { oneLine, plain, plainJson } from '../src/terminal/plain.ts';

const controls = ['\x00', '\x07', '\x08', '\r', '\x1b', '\x7f', '\x9b', '\x9d', '\u202e', '\u2066'];
const hostileText = fc.string({
  unit: fc.oneof(fc.constantFrom(...controls, '\\', '"', '\n'), fc.string({ unit: 'binary', maxLength: 2 })),
});
const hasControls = (text) => controls.some((control) => text.includes(control));

test('no control character gets through, and JSON keeps its value', () => {
  fc.assert(
    fc.property(hostileText, (text) => {
      const json = plainJson(JSON.stringify({ text }, null, 2));
      expect([plain(text), oneLine(text), json].filter(hasControls)).toEqual([]);
      expect(JSON.parse(json)).toEqual({ text });
    }),
    { seed: 1 },
  );
});

test('writing in any script is left alone', () => {
  const text = 'Größe\t東京\nمی\u200cخواهم 👩\u200d🔬';
  expect(plain(text)).toBe(text);
});

test('a title cannot start a line of its own', () => {
  expect(oneLine(' Title\r\n[2] Forged source\u2028')).toBe('Title [2] Forged source');
});
