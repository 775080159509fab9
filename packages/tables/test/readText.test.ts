import { limits } from '@footnote/contract';
import { describe, expect, test } from '@jest/globals';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { readTable } from '../src/readTable.ts';
import { read, refusal } from './support.ts';

const seeded = { seed: 5, numRuns: 200 };

describe('CSV', () => {
  const clean = 'company,postcode\nMüller AG,01067\n"Acme, Inc.",12345678901234567890\n';
  const table = [
    ['company', 'postcode'],
    ['Müller AG', '01067'],
    ['Acme, Inc.', '12345678901234567890'],
  ];
  const separatedBy = (delimiter) => `${table.map((cells) => cells.join(delimiter)).join('\n')}\n`;

  test.each([
    ['clean', clean],
    ['semicolons', separatedBy(';')],
    ['tabs', separatedBy('\t')],
    ['pipes', separatedBy('|')],
    ['a sep= line', `sep=~\r\n${separatedBy('~')}`],
    ['a byte order mark', `\ufeff${clean}`],
    ['Windows-1252', Buffer.from(clean, 'latin1')],
    ['UTF-16LE', Buffer.from(`\ufeff${separatedBy('\t')}`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\ufeff${clean}`, 'utf16le').swap16()],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['no last line break', clean.trimEnd()],
    ['empty rows', `\n${clean.replaceAll('\n', '\n\n,\n  \n')}`],
    ['a title', `Our customers\n${clean}`],
    ['colour codes', clean.replace('\n', '\n\x1b[1;32m').replace(/\n$/, '\x1b[0m\n')],
    ['a code fence', `\`\`\`csv\n${clean}\`\`\`\n`],
    ['a padded title', `Our customers,\n,\n${clean}`],
    ['a title with a comma', `Customers, March 2024\n\n${separatedBy(';')}`],
    ['trailing commas', clean.replaceAll('\n', ',,\n')],
    ['a padded header', clean.replace('company,postcode', ' company ,postcode ')],
    ['spaces after commas', 'company, postcode\nMüller AG, 01067\n"Acme, Inc.", "12345678901234567890"\n'],
  ])('with %s gives the same table', async (_, content) => {
    expect(await read(content, 'list.csv')).toEqual(table);
    expect(await read(content, 'LIST.CSV', { template: 'Who founded {Company}?' })).toEqual(table);
  });

  test("reads Windows-1252's own characters, however late the first one comes", async () => {
    const content = Buffer.from(`question\n${'Why?\n'.repeat(60_000)}What\x92s 5 \x80?`, 'latin1');
    expect((await read(content, 'a.csv')).at(-1)).toEqual(['What’s 5 €?']);
  });

  test.each([
    ['windows-1251', '\xc3\xe0\xe7\xef\xf0\xee\xec', 'Газпром'],
    ['shift_jis', '\x83\x67\x83\x88\x83\x5e\x8e\xa9\x93\xae\x8e\xd4', 'トヨタ自動車'],
    ['windows-1250', '\xc8esk\xe1 spo\xf8itelna Plze\xf2', 'Česká spořitelna Plzeň'],
    ['windows-1252', 'Herm\xe8s', 'Hermès'],
    ['windows-1252', '\xa33', '£3'],
    [undefined, 'Herm\xc3\xa8s', 'Hermès'],
  ])('tells and names the encoding %s', async (encoding, saved, company) => {
    const table = await readTable(Buffer.from(`company\n${saved}\n`, 'latin1'), { filename: 'a.csv' });
    expect([table.encoding, table.rows[0].cells]).toEqual([encoding, { company }]);
  });

  test('reads another encoding when told, and refuses an unknown one', async () => {
    const content = Buffer.from('city\n\xcc\xee\xf1\xea\xe2\xe0', 'latin1');
    expect(await read(content, 'a.csv', { encoding: 'windows-1251' })).toEqual([['city'], ['Москва']]);
    await expect(read(content, 'a.csv', { encoding: 'ansi' })).rejects.toMatchObject(refusal('invalid', /"ansi"/));
  });

  test('names the option for UTF-16 without a byte order mark', async () => {
    const content = Buffer.from(clean, 'utf16le');
    await expect(read(content, 'a.csv')).rejects.toMatchObject(refusal('invalid', /--encoding utf-16le/));
    expect(await read(content, 'a.csv', { encoding: 'utf-16le' })).toEqual(table);
  });

  test('keeps decimal commas, quoted line breaks and stray quotes as typed', async () => {
    expect(await read('item;price\r\n5" disk;1,5\r\n"two\r\nlines";2,5\r\n"Dune" book;3,5', 'a.csv')).toEqual([
      ['item', 'price'],
      ['5" disk', '1,5'],
      ['two\nlines', '2,5'],
      ['"Dune" book', '3,5'],
    ]);
  });

  test('keeps odd, blank and repeated headers in their order', async () => {
    const { columns, rows } = await readTable(Buffer.from(',__proto__,2024,note,note\n0,a,b,c,d'), {
      filename: 'a.csv',
    });
    expect(columns).toEqual([
      { name: 'column 1', header: '' },
      { name: '__proto__' },
      { name: '2024' },
      { name: 'note' },
      { name: 'note (2)', header: 'note' },
    ]);
    expect(JSON.stringify(rows[0].cells)).toContain('"__proto__":"a"');
  });

  test("takes pandas's blank index header for a header, not a title", async () => {
    expect((await read(',company\n0,Acme\n1,Apex', 'a.csv'))[0]).toEqual(['column 1', 'company']);
  });

  test('fills a short row with empty cells', async () => {
    expect((await read('company,city\nAcme\nApex\nZenith', 'a.csv')).at(-1)).toEqual(['Zenith', '']);
  });

  test("finds the header below any title by the template's placeholders", async () => {
    const template = 'Who founded {company}?';
    expect(await read('Leads\ncompany\nAcme', 'a.csv', { template })).toEqual([['company'], ['Acme']]);
    expect((await read('Sorted by,Company\ncompany,city,zip\nAcme,Rome,1', 'a.csv', { template })).length).toBe(2);
  });

  const withCommas = [
    'In 1990, who led Acme, Inc.?',
    'Is 1,000 a lot, or not?',
    'Scan, query, or get?',
    'Name a prime, please',
  ];
  test.each([
    ['a header', `question\n${withCommas.join('\n')}`],
    ['no header', withCommas.join('\n')],
    ['quotes', withCommas.map((question) => `"${question}"`).join('\n')],
    ['a title', `My list for today, in full\n\nquestion\n${withCommas.join('\n')}`],
  ])('one column of questions with commas and %s loses nothing', async (_, content) => {
    expect((await read(content, 'a.csv')).flat()).toEqual(['question', ...withCommas]);
  });

  test('one column of names keeps its commas', async () => {
    expect((await read('company\nAcme, Inc.\nApex, Ltd', 'a.csv')).flat()).toEqual([
      'company',
      'Acme, Inc.',
      'Apex, Ltd',
    ]);
  });

  test.each([
    ['a,b\n\n"x\ny",1\nAcme, Inc.,2\n3,4', /Line 5 has 3 cells.*quotes/],
    ['a,b\n1,2\n\n"Acme,3\n4,5', /Line 4 opens a quote/],
    ['a,b\n"Acme,1\nApex,2\n"Zenith",3', /Line 2 opens a quote/],
    [`a,b\n${'"x\ny",1\n\n'.repeat(20)}"Acme,1\n`, /Line 62 opens a quote/],
    ['a,b\n', /no rows/],
    ['\n\n', /no rows/],
    ['', /empty/],
  ])('refuses bad file %# with the cause and line', async (content, message) => {
    await expect(read(content, 'a.csv')).rejects.toMatchObject(refusal('invalid', message));
  });

  test('gives back any table that a CSV library wrote', async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'ab1 ,;\t"\n|é東?') });
    const rows = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 20, size: 'max' });
    const property = fc.asyncProperty(rows, fc.constantFrom(',', ';', '\t'), async (cells, delimiter) => {
      const written = [['id', 'x', 'y', 'z'], ...cells.map((row, at) => [String(at), ...row])];
      expect(await read(stringify(written, { delimiter }), 'a.csv', { template: '{x}' })).toEqual(written);
    });
    await fc.assert(property, seeded);
  });
});

describe('plain text', () => {
  test('is a question a line, with its commas and quotes', async () => {
    expect((await read('tides\r\n\r\n\t"Dune", by whom? \r\na;b', 'a.txt')).flat()).toEqual([
      'question',
      'tides',
      '"Dune", by whom?',
      'a;b',
    ]);
  });

  test('has a header only if the first line names the column', async () => {
    expect((await read('Question\nWhy?', 'a.txt')).flat()).toEqual(['Question', 'Why?']);
    expect((await read('company\nAcme', 'a.txt', { template: '{company}' })).flat()).toEqual(['company', 'Acme']);
    expect((await read('Why?\nquery\nHow?', 'a.txt')).flat()).toEqual(['question', 'Why?', 'query', 'How?']);
  });

  test("is a table when it is Excel's Unicode Text", async () => {
    expect(await read(Buffer.from('\ufeffcompany\tcity\r\n東芝\t東京\r\n', 'utf16le'), 'a.txt')).toEqual([
      ['company', 'city'],
      ['東芝', '東京'],
    ]);
  });
});

describe('JSON Lines', () => {
  test('keeps types, long ids and the order of keys', async () => {
    const content = '{"b":{"x":1},"2024":true,"id":12345678901234567890}\r\n\r\n{"b":"1234567890123456789","c":1.5}';
    expect(await read(content, 'a.jsonl')).toEqual([
      ['b', '2024', 'id', 'c'],
      [{ x: 1 }, true, '12345678901234567890', undefined],
      ['1234567890123456789', undefined, undefined, 1.5],
    ]);
  });

  test('takes a bare string as a question', async () => {
    expect(await read('"Why?"', 'a.jsonl')).toEqual([['question'], ['Why?']]);
  });

  test.each([
    ['{"a":1}\n\n{"a":', 'invalid', /Line 3 is not valid JSON/],
    ['[\n{"a":1}\n]', 'invalid', /Line 1 starts a JSON array/],
    ['null', 'invalid', /Line 1 is not a JSON object/],
    [`{"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}`, 'too_large', /Line 1 is nested/],
  ])('refuses bad line %#', async (content, reason, message) => {
    await expect(read(content, 'a.jsonl')).rejects.toMatchObject(refusal(reason, message));
  });

  test('gives back any keys in the order that they were typed', async () => {
    const keys = fc.uniqueArray(fc.oneof(fc.string(), fc.nat().map(String)), { minLength: 1 });
    const value = fc.oneof(fc.string(), fc.integer(), fc.array(fc.string()), fc.record({ 7: fc.string() }));
    const property = fc.asyncProperty(keys, value, async (names, cell) => {
      const line = `{${names.map((name) => `${JSON.stringify(name)} : ${JSON.stringify(cell)}`)}}`;
      expect(await read(line, 'a.jsonl')).toEqual([names, names.map(() => cell)]);
    });
    await fc.assert(property, seeded);
  });
});

describe('any file', () => {
  test.each([
    ['a.xls', 'anything', /old Excel file as .xlsx/],
    ['a.ods', 'anything', /Save it as .csv/],
    ['a.xlsx', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /old .xls file or has a password/],
    ['a.xlsx', 'a,b\n1,2', /rename it to end in .csv/],
    ['a.csv', 'PK\x03\x04', /rename it to end in .xlsx/],
    ['a.csv', '<!DOCTYPE html><title>Sign in</title>', /web page/],
  ])('named %s is refused for what it really is (%#)', async (filename, content, message) => {
    await expect(read(content, filename)).rejects.toMatchObject(refusal('invalid', message));
  });

  test('may have exactly the most rows', async () => {
    const { rows } = await readTable(Buffer.from(`question\n${'Why?\n'.repeat(limits.rows)}`), { filename: 'a.txt' });
    expect(rows.at(-1).index).toBe(limits.rows - 1);
  });

  test.each([
    ['a.txt', () => 'Why?\n'.repeat(limits.rows + 1), /100,000 rows/],
    ['a.csv', () => `${'a,'.repeat(limits.columns)}a\n1`, /1,000 columns/],
    ['a.csv', () => `a,b\n1,${'x'.repeat(limits.rowChars)}`, /Line 2 has more than 100,000/],
    ['a.csv', () => `a,b\n1,"${'x\n'.repeat(limits.rowChars * 4)}`, /Line 2 has more than 100,000.*quote/],
    ['a.txt', () => '\n'.repeat(5_000_001), /5,000,000 lines/],
    ['a.csv', () => `a,b\n1,${','.repeat(limits.rowChars * 7)}`, /Line 2 has more than 100,000/],
    ['a.csv', () => new Uint8Array(limits.fileBytes + 1), /100 MB/],
  ])('past a limit is refused (%#)', async (filename, content, message) => {
    await expect(read(content(), filename)).rejects.toMatchObject(refusal('too_large', message));
  });

  test('is read or refused, and never crashes the reader', async () => {
    const content = fc.string({ unit: fc.constantFrom(...'a1 ,;\t"\n\r{}:?', 'question', 'sep='), maxLength: 40 });
    const property = fc.asyncProperty(content, fc.constantFrom('a.csv', 'a.txt', 'a.jsonl'), async (text, filename) => {
      const outcome = await read(text, filename).catch((error) => error);
      expect(Array.isArray(outcome) ? 'Table' : outcome.name).toMatch(/^(Table|Refusal)$/);
    });
    await fc.assert(property, { ...seeded, numRuns: 1000 });
  });
});

test("Python's NaN is an empty cell of JSON Lines, and text that spells it stays", async () => {
  expect(await read('{"name": "NaN \\" NaN", "staff": NaN, "most": -Infinity}', 'a.jsonl')).toEqual([
    ['name', 'staff', 'most'],
    ['NaN " NaN', null, '-Infinity'],
  ]);
});

test('a list of sites without a header keeps its first site', async () => {
  const sites = ['apex.example', 'https://arle.example/about'];
  expect(await read(sites.join('\n'), 'a.csv')).toEqual([['question'], ...sites.map((site) => [site])]);
  expect(await read(['website', ...sites].join('\n'), 'a.csv')).toEqual([['website'], ...sites.map((site) => [site])]);
  expect(await read('company.name\nApex Looms', 'a.csv')).toEqual([['company.name'], ['Apex Looms']]);
});
