// Every document here is made up.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readJson } from '../src/formats/json.ts';
import { createParser } from '../src/parser.ts';
import { makeDocx, makePdf } from './support/files.ts';
import { threadFile } from './support/site.ts';

const never = new AbortController().signal;
const parser = createParser({ threadFile });
const parse = (type, content, charset?) => parser.parse({ type, bytes: Buffer.from(content), charset }, never);
const textOf = async (type, content, charset?) => (await parse(type, content, charset)).text;
afterAll(() => parser.close());

describe('charsets', () => {
  const latin = (text) => Buffer.from(text, 'latin1');
  test.each([
    ['the header', latin('<p>\x93\xfa\x96\x7b</p>'), 'Shift_JIS', '日本'],
    ['a meta element', latin('<meta charset="windows-1251"><p>\xcc\xe8\xf0</p>'), undefined, 'Мир'],
    ['the header before a meta element', Buffer.from('<meta charset="koi8-r"><p>é</p>'), 'utf-8', 'é'],
    ['a byte order mark before the header', Buffer.from('\ufeff<p>é</p>', 'utf16le'), 'iso-8859-1', 'é'],
    ['Latin-1 as windows-1252', latin('<p>\x93\x80\x94</p>'), 'iso-8859-1', '“€”'],
    ['undeclared UTF-8', Buffer.from('<p>é</p>'), 'no-such-charset', 'é'],
    ['undeclared windows-1252', latin('<p>\xe9</p>'), undefined, 'é'],
  ])('%s', async (_, bytes, charset, text) => {
    expect(await textOf('html', bytes, charset)).toBe(text);
  });

  test('a text file reads the same however Windows saved it', async () => {
    const saved = [
      Buffer.from('\ufeffCafé\r\n\r\nTwo\r\n'),
      Buffer.from('\ufeffCafé\r\n\r\nTwo', 'utf16le'),
      latin('Café\r\rTwo'),
    ];
    for (const bytes of saved) expect(await textOf('text', bytes)).toBe('Café\n\nTwo');
  });

  test('binary data is refused, not read as text', async () => {
    await expect(parse('text', Buffer.alloc(100))).rejects.toMatchObject({ code: 'unsupported_type' });
  });
});

test.each(['\n', '\r\n', '\r'])('Markdown loses its markup and keeps its words, with line ends %j', async (lineEnd) => {
  const source = `---\ntitle: "Mill notes"\n---\nHistory\n===\nIt **opened** in\n[1998](https://mill.example), as a List<String>.\n
* one\n* two\n\n| Year | Tons |\n|---|---|\n| 1998 | 12 |\n`;
  expect(await parse('markdown', source.replaceAll('\n', lineEnd))).toEqual({
    title: 'Mill notes',
    text: '# History\n\nIt opened in 1998, as a List<String>.\n\n- one\n- two\n\nYear | Tons\n1998 | 12',
    pageStarts: null,
  });
});

describe('JSON', () => {
  test('is a line a value and a block a record, with numbers as written', async () => {
    const source = '{"mills":[{"name":"Caf\\u00e9","price":1.50},{"id":12345678901234567890,"tags":["a","b"]}]}';
    expect(await textOf('json', source)).toBe(
      'mills.name: Café\nmills.price: 1.50\n\nmills.id: 12345678901234567890\nmills.tags: a\nmills.tags: b',
    );
  });

  test('keeps every value', () => {
    const leaves = (value) => (value && typeof value === 'object' ? Object.values(value).flatMap(leaves) : [value]);
    const property = fc.property(fc.json(), (source) => {
      const { text } = readJson(source);
      for (const leaf of leaves(JSON.parse(source))) expect(text).toContain(String(leaf).trim());
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('Word', () => {
  const paragraph = (text, style = '') =>
    `<w:p>${style && `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>`}<w:r><w:t>${text}</w:t></w:r></w:p>`;

  test('keeps headings, paragraphs and tables', async () => {
    const table = `<w:tbl><w:tr><w:tc>${paragraph('1998')}</w:tc><w:tc>${paragraph('12')}</w:tc></w:tr></w:tbl>`;
    const file = makeDocx(paragraph('Arle Mill', 'Heading1') + paragraph('Rye &amp; oats.') + table);
    expect(await parse('docx', file)).toMatchObject({
      title: 'Arle Mill',
      text: '# Arle Mill\n\nRye & oats.\n\n1998 | 12',
    });
  });

  test('a locked or damaged file says so', async () => {
    await expect(parse('docx', Buffer.from('d0cf11e0a1b11ae1', 'hex'))).rejects.toMatchObject({ code: 'encrypted' });
    await expect(parse('docx', 'not a zip')).rejects.toMatchObject({ kind: 'permanent', code: 'damaged_document' });
  });
});

describe('PDF', () => {
  test('joins lines into paragraphs, and says where each page starts', async () => {
    const first = [
      { text: 'Annual report', size: 20 },
      { text: 'The mill was founded in the spring of 1998 by', y: 700 },
      'Ines Varga, who had come from an inter-',
      'national firm of millers and was well-',
      'known in the trade.',
      { text: 'It employs 12 people.', y: 620 },
    ];
    const { title, text, pageStarts } = await parse('pdf', makePdf([first, [], ['Profit doubled.']]));
    expect(title).toBe('Annual report');
    expect(pageStarts.map((start, index) => text.slice(start, pageStarts[index + 1]).trim())).toEqual([
      '# Annual report\n\nThe mill was founded in the spring of 1998 by Ines Varga, who had come from an international firm of millers and was well-known in the trade.\n\nIt employs 12 people.',
      '',
      'Profit doubled.',
    ]);
  });

  test('follows a sentence into the next column, but not out of a running header', async () => {
    const page = [
      { text: 'Report', y: 730 },
      { text: 'and so the wheel was mended.', y: 700 },
      'The stones came by barge from',
      { text: 'a quarry in the north.', x: 320, y: 700 },
    ];
    expect(await textOf('pdf', makePdf([page]))).toBe(
      'Report\n\nand so the wheel was mended. The stones came by barge from a quarry in the north.',
    );
  });

  test('keeps the rows of a table apart', async () => {
    const row = (y, ...cells) => cells.map((text, index) => ({ text, y, x: 50 + 150 * index }));
    expect(await textOf('pdf', makePdf([[...row(700, 'Year', 'Tons'), ...row(686, '1998', '12')]]))).toBe(
      'Year | Tons\n1998 | 12',
    );
  });

  test.each([
    ['scanned_pdf', makePdf([Buffer.from('0 0 100 100 re f')])],
    ['encrypted', makePdf([['Secret.']], { encrypted: true })],
    ['damaged_document', Buffer.from('%PDF-1.4 and then nothing')],
  ])('fails as %s instead of being empty', async (code, file) => {
    await expect(parse('pdf', file)).rejects.toMatchObject({ kind: 'permanent', code });
  });
});

describe('threads', () => {
  // Answers with its input, unless the input tells it to misbehave.
  const unruly = new URL(
    `data:text/javascript,${encodeURIComponent(`
    import { parentPort } from 'node:worker_threads';
    parentPort.on('message', ({ bytes }) => {
      const text = Buffer.from(bytes).toString();
      const hoard = [];
      while (text === 'spin');
      while (text === 'hoard' && hoard.length < 400) hoard.push(Buffer.alloc(2 ** 20, 1)), Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
      if (text === 'exit') process.exit();
      setTimeout(() => parentPort.postMessage({ document: { text } }), text === 'slow' ? 300 : 0);
    });`)}`,
  );

  async function withParser(options, use) {
    const own = createParser({ threadFile: unruly, threads: 1, ...options });
    await use((text, type = 'html', signal = never) => own.parse({ type, bytes: Buffer.from(text) }, signal)).finally(
      own.close,
    );
  }

  test.each([
    ['spin', 'parse_timeout', { timeoutMs: 2_000 }],
    ['hoard', 'parse_memory', { memoryMb: 64 }],
    ['exit', 'parser_stopped', {}],
    ['a long page', 'too_large', { maxTextBytes: 5 }],
  ])('after %s fails as %s, the next document is parsed', (text, code, options) =>
    withParser(options, async (ask) => {
      await expect(ask(text)).rejects.toMatchObject({ code });
      await expect(ask('next')).resolves.toEqual({ text: 'next' });
    }),
  );

  test('pages do not wait for a stuck PDF, and aborting it frees its thread', () =>
    withParser({}, async (ask) => {
      const leaving = new AbortController();
      const stuck = ask('spin', 'pdf', leaving.signal);
      await expect(ask('page')).resolves.toEqual({ text: 'page' });
      leaving.abort('left');
      await expect(stuck).rejects.toBe('left');
      await expect(ask('next', 'pdf')).resolves.toEqual({ text: 'next' });
    }));

  test('time in the queue is not parse time', () =>
    withParser({ timeoutMs: 2_500 }, async (ask) => {
      expect(await Promise.all(Array.from({ length: 10 }, () => ask('slow')))).toHaveLength(10);
    }));

  test('an idle parser does not keep its process alive', async () => {
    const script = `
      import { createParser } from ${JSON.stringify(new URL('../src/parser.ts', import.meta.url))};
      const parser = createParser({ threadFile: new URL(${JSON.stringify(threadFile)}), idleMs: 600_000 });
      console.log((await parser.parse({ type: 'text', bytes: Buffer.from('done') }, new AbortController().signal)).text);`;
    const args = ['--import', 'tsx', '--input-type=module', '--eval', script];
    expect((await promisify(execFile)(process.execPath, args, { timeout: 50_000 })).stdout).toBe('done\n');
  });
});
