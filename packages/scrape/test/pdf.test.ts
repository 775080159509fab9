// Every document here is made up.
import { afterAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { PdfFile } from '../src/formats/pdf/pdfium.ts';
import { inReadingOrder } from '../src/formats/pdf/rightToLeft.ts';
import { surveyOf } from '../src/formats/pdf/survey.ts';
import { createParser } from '../src/parser.ts';
import { makePdf } from './support/files.ts';
import { threadFile } from './support/site.ts';

const parser = createParser({ threadFile });
const parse = (type, content) => parser.parse({ type, bytes: Buffer.from(content) }, new AbortController().signal);
const textOf = async (type, content) => (await parse(type, content)).text;
afterAll(() => parser.close());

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

  test("a ruled table's column that falls in even steps is not taken for a chart's scale", async () => {
    const plans = ['Gold', 'Silver', 'Bronze', 'Iron', 'Tin'].map((name, at) => [name, 50 - 10 * at, 'per seat']);
    const rows = [['Plan', 'Price', 'Note'], ...plans];
    const cell = (text, x, y) => `${x} ${y} 120 20 re S BT /F1 10 Tf ${x + 5} ${y + 6} Td (${text}) Tj ET`;
    const cells = rows.flatMap((row, y) => row.map((text, x) => cell(text, 50 + 120 * x, 680 - 20 * y)));
    expect(await textOf('pdf', makePdf([Buffer.from(cells.join('\n'))]))).toBe(
      rows.map((row) => row.join(' | ')).join('\n'),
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

const row = (y, ...cells) => cells.flatMap((text, index) => (text ? { text, y, x: 50 + 130 * index } : []));
const table = (rows, step = 14) => rows.flatMap((cells, at) => row(700 - step * at, ...cells));
const pageText = (page, options?) => textOf('pdf', makePdf([page], options));
const drawn = (commands) => Buffer.from(commands, 'latin1');

describe('tables', () => {
  test('every figure stays in its row and column, whichever cells are empty and however the page draws them', async () => {
    const figure = fc.option(fc.integer({ min: -9_999, max: 99_999 }).map(String), { nil: '', freq: 4 });
    const figures = fc.tuple(figure, figure, figure).filter((cells) => cells.some(Boolean));
    const property = fc.asyncProperty(
      fc.array(figures, { minLength: 2, maxLength: 8 }),
      fc.boolean(),
      async (body, byColumn) => {
        const rows = [
          ['Item', 'Debit', 'Credit', 'Balance'],
          ...body.map((cells, at) => [`Entry ${'ABCDEFGH'[at]}`, ...cells]),
        ];
        const page = table(rows).sort((a, b) => (byColumn ? a.x - b.x : 0));
        expect(await pageText(page)).toBe(rows.map((cells) => cells.join(' | ').replace(/( \| )+$/, '')).join('\n'));
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 40 });
  });

  test('a table of words is read row by row, however far apart its columns are', async () => {
    const rows = [
      ['Name', 'Role', 'Office'],
      ['Ines Varga', 'Miller', 'Arle'],
      ['Tom Reed', '', 'Dorn'],
    ];
    expect(await pageText(table(rows, 20))).toBe(
      'Name | Role | Office\nInes Varga | Miller | Arle\nTom Reed |  | Dorn',
    );
  });

  test('two columns of prose are not a table', async () => {
    const column = (x, name) =>
      Array.from({ length: 12 }, (_, at) => ({
        x,
        y: 700 - 14 * at,
        text: at % 5 ? `and the ${name} wheel turned all through that year` : `In ${1980 + at}`,
      }));
    const text = await pageText([...column(50, 'left'), ...column(320, 'right')]);
    expect([text.includes('|'), text.lastIndexOf('left') < text.indexOf('right')]).toEqual([false, true]);
  });

  test('close columns stay apart', async () => {
    const close = (y, ...cells) => cells.map((text, at) => ({ text, y, x: at === 0 ? 50 : 60 + 25 * at }));
    expect(
      await pageText([...close(700, 'North', '410', '455', '470'), ...close(686, 'South', '300', '120', '180')]),
    ).toBe('North | 410 | 455 | 470\nSouth | 300 | 120 | 180');
  });

  test('a wrapped label is one cell', async () => {
    const rows = [
      ['Item', 'Price'],
      ['Rent for the mill', '500.00'],
      ['and the yard'],
      ['Oats', '20.00'],
      ['Rye', '9.50'],
    ];
    expect(await pageText(table(rows))).toBe(
      'Item | Price\nRent for the mill and the yard | 500.00\nOats | 20.00\nRye | 9.50',
    );
  });

  test('a header over several columns labels each', async () => {
    const groups = [
      { text: 'Sales', x: 245, y: 714 },
      { text: 'Costs', x: 505, y: 714 },
    ];
    const rows = [
      ['', '2023', '2024', '2023', '2024'],
      ['Rye', '11', '12', '13', '14'],
      ['Oats', '21', '22', '23', '24'],
    ];
    expect(await pageText([...groups, ...table(rows)])).toMatch(
      /^\| Sales 2023 \| Sales 2024 \| Costs 2023 \| Costs 2024\nRye \| 11/,
    );
  });

  test('rows that share a ruled box are not fused', async () => {
    const cells = table([
      ['Year', 'Tons'],
      ['FY23', '12'],
      ['FY24', '15'],
      ['Total', '27'],
    ]);
    const text = cells.map(({ text, x, y }) => `BT /F1 11 Tf ${x} ${y} Td (${text}) Tj ET`).join('\n');
    const rules = [711, 697, 669, 655]
      .map((y) => `45 ${y} m 260 ${y} l S`)
      .concat([45, 170, 260].map((x) => `${x} 711 m ${x} 655 l S`));
    expect(await pageText(drawn(`${text}\n${rules.join('\n')}`))).toBe('Year | Tons\nFY23 | 12\nFY24 | 15\nTotal | 27');
  });

  test('a table reads the same among pages of prose, which keep their order', async () => {
    const rows = [
      ['Year', 'Rye', 'Oats'],
      ['FY23', '12', '7'],
      ['FY24', '15', '9'],
    ];
    const cells = rows.map((cells) => cells.join(' | ')).join('\n');
    const pages = [['The mill opened.'], table(rows), table(rows.slice(0, 2)), ['It grew.'], [], table(rows)];
    const { text, pageStarts } = await parse('pdf', makePdf(pages));
    expect(pageStarts.map((start, at) => text.slice(start, pageStarts[at + 1]).trim())).toEqual([
      'The mill opened.',
      cells,
      'Year | Rye | Oats\nFY23 | 12 | 7',
      'It grew.',
      '',
      cells,
    ]);
  });

  test('digits that one command spreads over columns stay apart', async () => {
    const line = (y, label, digits) => `BT /F1 11 Tf 0 Tc 50 ${y} Td (${label}) Tj 30 Tc 100 0 Td (${digits}) Tj ET`;
    expect(await pageText(drawn(`${line(700, 'North', '412')}\n${line(686, 'South', '307')}`))).toBe(
      'North | 4 | 1 | 2\nSouth | 3 | 0 | 7',
    );
  });

  test('dots that lead to a figure are a gap', async () => {
    expect(await pageText(['Rye flour .................... 12', 'Oat flour .................... 15'])).toBe(
      'Rye flour | 12\nOat flour | 15',
    );
  });

  test('a table on its side reads like any other', async () => {
    const cells = table([
      ['Region', '2023', '2024'],
      ['North', '410', '455'],
      ['Export', '', '180'],
    ]);
    const page = cells.map(({ text, x, y }) => `BT /F1 11 Tf 0 1 -1 0 ${800 - y} ${x} Tm (${text}) Tj ET`).join('\n');
    expect(await pageText(drawn(page))).toBe('Region | 2023 | 2024\nNorth | 410 | 455\nExport |  | 180');
  });
});

describe('ruled lines', () => {
  const across = (y, x1, x2) => ({ x1, y1: y, x2, y2: y });
  test.each([
    ['drawn cell by cell are one', '50 692 m 90 692 l S 90 692 m 200 692 l S', [across(100, 50, 200)]],
    ['follow the scale of their drawing', '2 0 0 2 10 0 cm 20 346 m 95 346 l S', [across(100, 50, 200)]],
    ['are not white fills, clips or slants', '1 g 50 600 90 20 re f 0 0 612 792 re W n 0 0 m 50 50 l S', []],
    [
      'are not the edges of a fill within its like',
      '.9 g 50 672 150 20 re f 55 675 140 12 re f',
      [across(100, 50, 200), across(120, 50, 200)],
    ],
  ])('%s', async (_, commands, expected) => {
    const pdf = await PdfFile.open(makePdf([drawn(commands)]));
    const { rules } = pdf.withPage(1, surveyOf);
    pdf.close();
    expect(rules.filter(({ y1, y2 }) => y1 === y2)).toEqual(expected);
  });
});

describe('figures and words', () => {
  test.each([
    ['an exponent', '(It holds 10) Tj /F1 7 Tf 4 Ts (-6) Tj /F1 11 Tf 0 Ts ( grams.) Tj', 'It holds 10⁻⁶ grams.'],
    ['a footnote mark', '(Staff: 212) Tj /F1 7 Tf 4 Ts (1) Tj', 'Staff: 212¹'],
    ['text printed twice', '(Staff: 1100) Tj 0.4 0 Td (Staff: 1100) Tj', 'Staff: 1100'],
    ['right-to-left text', '(.\\003\\002 1987 \\002\\001) Tj', 'אב 1987 בג.'],
  ])('%s', async (_, commands, text) => {
    expect(await pageText(drawn(`BT /F1 11 Tf 50 700 Td ${commands} ET`))).toBe(text);
  });

  test.each([
    ['.םש 1,212 (Acme Ltd) תרבח', 'חברת (Acme Ltd) 1,212 שם.'],
    ['15%-כ', 'כ-15%'],
    ['It is called ןברוא תרבח in Hebrew', 'It is called חברת אורבן in Hebrew'],
  ])('the glyphs %s are put in reading order', (shown, read) => {
    expect(inReadingOrder([...shown])).toBe(read);
  });

  test.each([
    ['www.arle-', 'mill.example', 'www.arle-mill.example'],
    ['sales@arle-', 'mill.example', 'sales@arle-mill.example'],
    ['model XR-', '200', 'model XR-200'],
    ['the ware-', 'house', 'the warehouse'],
  ])('%s at the end of a line is joined to %s', async (head, tail, whole) => {
    expect(
      await pageText([`The list of all our prices is to be had from ${head}`, `${tail} on any working day.`]),
    ).toContain(whole);
  });

  test('labelled lines are not run together', async () => {
    expect(await pageText(['Founded: 1987', 'Employees: 212'])).toBe('Founded: 1987\nEmployees: 212');
  });

  test("a form's values and ticks stand beside their labels", async () => {
    const box = (x, state) =>
      `/FT /Btn /T (b${x}) /V /${state} /AS /${state} /AP << /N << /Yes 3 0 R >> >> /Rect [${x} 668 ${x + 12} 680]`;
    const fields = ['/FT /Tx /T (staff) /V (212) /Rect [150 695 250 713]', box(150, 'Off'), box(250, 'Yes')];
    const page = [
      { text: 'Employees:', y: 700 },
      { text: 'Certified:', y: 670 },
      { text: 'Yes', x: 166, y: 670 },
      { text: 'No', x: 266, y: 670 },
    ];
    expect((await pageText(page, { fields })).replaceAll(' |', '')).toMatch(/^Employees: 212\s+Certified: ☐ Yes ☒ No$/);
  });

  test('a page that is measured in another unit than the point reads the same', async () => {
    const fields = ['/FT /Tx /T (staff) /V (212) /Rect [150 695 250 713]'];
    const file = makePdf(
      [
        [
          { text: 'Employees:', y: 700 },
          { text: 'The mill is in Arle.', y: 600 },
        ],
      ],
      { fields },
    );
    const doubled = Buffer.from(
      file.toString('latin1').replace('/Type /Page /', '/Type /Page /UserUnit 2 /'),
      'latin1',
    );
    expect((await textOf('pdf', doubled)).replace(' |', '')).toMatch(/^Employees: 212\s+The mill/);
  });

  test('pages past the thousandth are read', async () => {
    const { text, pageStarts } = await parse(
      'pdf',
      makePdf(Array.from({ length: 1_001 }, (_, at) => [`Leaf ${at + 1}.`])),
    );
    expect(text.slice(pageStarts[1_000])).toBe('Leaf 1001.');
  });
});
