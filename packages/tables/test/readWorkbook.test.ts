import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import writeExcelFile from 'write-excel-file/node';
import { readTable } from '../src/readTable.ts';
import { columnLetters, columnPosition } from '../src/xlsx/columnLetters.ts';
import { isoOfSerial, serialOfIso } from '../src/xlsx/serialDate.ts';
import { read, refusal, unzip, zip } from './support.ts';

/** A workbook that another library wrote, from rows by sheet name. */
function workbook(sheets) {
  return writeExcelFile(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();
}

async function edited(bytes, edits) {
  const parts = await unzip(bytes);
  for (const [path, edit] of Object.entries(edits)) parts[path] = edit(parts[path]);
  return zip(parts);
}

const companies = [['company'], ['Acme']];
const template = 'Who founded {company}?';

test('cells keep their types, and dates read as dates', async () => {
  const bytes = await workbook({
    Sheet1: [
      ['name', 'staff', 'public', 'day', 'moment', 'time', 'postcode', 'share', 'height', 'empty'],
      [
        'A & <B>\n東京',
        -12,
        false,
        { value: new Date('2024-03-01'), format: 'dd/mm/yyyy' },
        { value: new Date('2024-03-01T09:30:00Z'), format: '[$-409]d\\-mmm\\-yy h:mm' },
        { value: 0.75, format: 'h:mm' },
        { value: 1067, format: '00000' },
        0.1 + 0.2,
        { value: 3, format: '[Red]0 "yards"' },
        null,
      ],
    ],
  });
  expect((await readTable(bytes, { filename: 'a.xlsx' })).rows).toEqual([
    {
      index: 0,
      cells: {
        name: 'A & <B>\n東京',
        staff: -12,
        public: false,
        day: '2024-03-01',
        moment: '2024-03-01T09:30:00',
        time: '18:00:00',
        postcode: '01067',
        share: 0.3,
        height: 3,
        empty: '',
      },
      dates: ['day', 'moment'],
    },
  ]);
});

test('a percentage stays one', async () => {
  const shares = [
    { value: 0.15, format: '0%' },
    { value: 0.075, format: '0.00%' },
    { value: 15, format: '0"%"' },
  ];
  expect((await read(await workbook({ Sheet1: [['a', 'b', 'c'], shares] }), 'a.xlsx'))[1]).toEqual(['15%', '7.5%', 15]);
});

test('a merged cell fills its rows, and a merged title is no header', async () => {
  const Sheet1 = [
    [{ value: 'Our tools', columnSpan: 2 }, null],
    ['company', 'product'],
    [{ value: 'Acme', rowSpan: 2 }, 'plane'],
    [null, 'chisel'],
    [null, 'saw'],
  ];
  expect(await read(await workbook({ Sheet1 }), 'a.xlsx')).toEqual([
    ['company', 'product'],
    ['Acme', 'plane'],
    ['Acme', 'chisel'],
    ['', 'saw'],
  ]);
});

test('links that the text does not spell out get a column', async () => {
  const cell = (at, text, formula = '') => `<c r="${at}" t="str">${formula}<v>${text}</v></c>`;
  const parts = await unzip(await workbook({ Sheet1: companies }));
  parts['xl/worksheets/sheet1.xml'] = `<worksheet><sheetData><row>${cell('A1', 'company')}${cell('B1', 'site')}</row>
    <row>${cell('A2', 'Acme')}${cell('B2', 'acme.example')}</row>
    <row>${cell('A3', 'Apex', '<f>HYPERLINK("https://apex.example","Apex")</f>')}</row><row>${cell('A4', 'Arle')}</row></sheetData>
    <hyperlink ref="A2" r:id="a"/><hyperlink ref="B2" r:id="a"/><hyperlink ref="A4" location="Sheet1!A1"/></worksheet>`;
  parts['xl/worksheets/_rels/sheet1.xml.rels'] =
    '<Relationship Id="a" Type="hyperlink" Target="https://acme.example/"/>';
  expect(await read(await zip(parts), 'a.xlsx')).toEqual([
    ['company', 'site', 'company link'],
    ['Acme', 'acme.example', 'https://acme.example/'],
    ['Apex', '', 'https://apex.example'],
    ['Arle', '', ''],
  ]);
});

test('dates that count from 1904 are the same days', async () => {
  const bytes = await edited(await workbook({ Sheet1: [['day'], [{ value: 43_890, format: 'yyyy-mm-dd' }]] }), {
    'xl/workbook.xml': (xml) => xml.replace('<sheets', '<workbookPr date1904="1"/><sheets'),
  });
  expect(await read(bytes, 'a.xlsx')).toEqual([['day'], ['2024-03-01']]);
});

test('a title, margins and empty rows are passed over', async () => {
  const Sheet1 = [
    [null, 'Our customers'],
    [],
    [null, 'company', 'city'],
    [null, 'Acme', 'Rome'],
    [],
    [null, 'Apex', 'Oslo'],
  ];
  expect(await read(await workbook({ Sheet1 }), 'a.xlsx')).toEqual([
    ['company', 'city'],
    ['Acme', 'Rome'],
    ['Apex', 'Oslo'],
  ]);
});

test('rich text, formula results, long ids, prefixes and missing references are read', async () => {
  const rich = '<x:r><x:t>東</x:t></x:r><x:r><x:t>京_x000D_\n</x:t></x:r><x:rPh><x:t>トウキョウ</x:t></x:rPh>';
  const bytes = await edited(await workbook({ Sheet1: companies }), {
    'xl/worksheets/sheet1.xml': () => `<x:worksheet><x:sheetData>
      <x:row><x:c><x:v>1</x:v></x:c><x:c><x:v>2</x:v></x:c><x:c><x:v>3</x:v></x:c></x:row>
      <x:row><x:c t="inlineStr"><x:is>${rich}</x:is></x:c><x:c t="str"><x:f>A1</x:f><x:v>done</x:v></x:c>
      <x:c><x:v>12345678901234567890</x:v></x:c></x:row></x:sheetData></x:worksheet>`,
  });
  expect((await read(bytes, 'a.xlsx'))[1]).toEqual(['東京\n', 'done', '12345678901234567890']);
});

test('the sheet is the one with the columns that are needed', async () => {
  const bytes = await workbook({ Notes: [['Read me'], ['first']], Empty: [], Leads: companies });
  expect(await read(bytes, 'a.xlsx', { template })).toEqual(companies);
});

test('two sheets that fit are refused until --sheet settles it, by name or number', async () => {
  const bytes = await workbook({ North: [['company'], ['Apex']], South: companies });
  await expect(read(bytes, 'a.xlsx', { template })).rejects.toMatchObject(
    refusal('invalid', /"North", "South".*--sheet/),
  );
  await expect(read(bytes, 'a.xlsx', { sheet: 'East' })).rejects.toMatchObject(refusal('invalid', /no sheet "East"/));
  expect(await read(bytes, 'a.xlsx', { sheet: 'south' })).toEqual(companies);
  expect(await read(bytes, 'a.xlsx', { sheet: '2' })).toEqual(companies);
});

test('a workbook names the sheet that was read, and a refusal the sheets to choose from', async () => {
  const bytes = await workbook({ North: companies, Empty: [], South: companies });
  const sheets = ['North', 'Empty', 'South'];
  const reading = (sheet) => readTable(bytes, { filename: 'a.xlsm', sheet });
  expect(await reading('3')).toMatchObject({ sheet: 'South', sheets });
  await expect(reading()).rejects.toMatchObject({ facts: { code: 'sheet_needed', choices: ['North', 'South'] } });
  await expect(reading('East')).rejects.toMatchObject({ facts: { code: 'sheet_unknown', choices: sheets } });
});

test('a hidden sheet is not picked unasked', async () => {
  const bytes = await edited(await workbook({ Old: [['company'], ['Apex']], New: companies }), {
    'xl/workbook.xml': (xml) => xml.replace('name="Old"', 'name="Old" state="hidden"'),
  });
  expect(await read(bytes, 'a.xlsx', { template })).toEqual(companies);
});

test('a small workbook that unpacks to a huge one is refused', async () => {
  const bytes = await edited(await workbook({ Sheet1: companies }), {
    'xl/sharedStrings.xml': () => Buffer.alloc(60 * 1024 * 1024, ' '),
  });
  await expect(read(bytes, 'a.xlsx')).rejects.toMatchObject(refusal('too_large', /unpacks/));
});

test('half a workbook, and a zip of something else, are refused as such', async () => {
  const half = (await workbook({ Sheet1: companies })).subarray(0, 900);
  await expect(read(half, 'a.xlsx')).rejects.toMatchObject(refusal('invalid', /damaged or incomplete/));
  await expect(read(await zip({ 'a.txt': 'a' }), 'a.xlsx')).rejects.toMatchObject(refusal('invalid', /not an Excel/));
});

test('a workbook with a byte changed is read or refused, and never crashes the reader', async () => {
  const whole = await workbook({ Sheet1: companies });
  const property = fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
    const outcome = await read(whole.with(at, byte), 'a.xlsx').catch((error) => error);
    expect(Array.isArray(outcome) ? 'Table' : outcome.name).toMatch(/^(Table|Refusal)$/);
  });
  await fc.assert(property, { seed: 5, numRuns: 200 });
});

test('column letters and serial dates convert both ways', () => {
  expect([columnLetters(702), isoOfSerial(1, false), serialOfIso('2024-03-01')]).toEqual(['AAA', '1900-01-01', 45_352]);
  const property = fc.property(fc.nat(16_383), fc.integer({ min: 61, max: 2_958_465 }), (position, serial) => {
    expect(columnPosition(`${columnLetters(position)}12`)).toBe(position);
    expect(serialOfIso(isoOfSerial(serial, false))).toBe(serial);
  });
  fc.assert(property, { seed: 5 });
});
