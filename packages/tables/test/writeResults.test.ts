import { EventEmitter, once } from 'node:events';
import { PassThrough, Readable, Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { columnsOf, parseFields } from '@footnote/contract/input';
import { defaultOptions, newSession } from '@footnote/research/records';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { readSheet } from 'read-excel-file/node';
import { writeResults } from '../src/writeResults.ts';
import { columnLetters } from '../src/xlsx/columnLetters.ts';
import { read, unzip } from './support.ts';

function batchOf(headers, fields?) {
  return {
    columns: columnsOf(headers),
    options: { ...defaultOptions, fieldSpecs: fields ? parseFields(fields) : null },
  };
}

function citation(index, sourceUrl, excerpt) {
  return { index, sourceUrl, sourceTitle: 'About', excerpt, pageNumber: null, retrievedAt: '2024-03-01T12:00:00.123Z' };
}

function session(index, cells, rest = {}) {
  return newSession({ id: `s${index}`, query: 'Who?', row: { index, cells }, ...rest });
}

function answered(index, cells, rest = {}) {
  return session(index, cells, {
    status: 'completed',
    outcome: 'answered',
    answerMode: 'model',
    finalAnswer: 'Jo did [1].',
    citations: [citation(1, `https://acme.test/${index}`, 'Jo founded Acme.')],
    ...rest,
  });
}

/** Each pass gets the next list of sessions, or the last one again. */
async function written(format, batch, ...passes) {
  const out = new PassThrough();
  async function* rows() {
    yield* passes.length > 1 ? passes.shift() : passes[0];
  }
  const [bytes] = await Promise.all([buffer(out), writeResults(format, batch, rows, out, batch.write)]);
  return bytes;
}

const csvOf = async (batch, rows) => parse(await written('csv', batch, rows), { bom: true });

const batch = batchOf(['company', 'postcode'], 'founded:integer,public:boolean');
const rows = [
  answered(
    0,
    { company: 'Acme', postcode: '01067' },
    {
      outcome: 'partial',
      finalAnswer: 'Jo did [1], in 1998 [2].',
      citations: [
        citation(1, 'https://a.test/', 'Jo founded Acme.'),
        citation(2, 'https://b.test/?x&y', 'Since 1998.'),
      ],
      fields: {
        founded: { value: 1998, citations: [2] },
        public: { value: null, citations: [], reason: 'sources_conflict' },
      },
    },
  ),
  session(1, { company: 'Apex' }, { status: 'failed', errors: [{ stage: 'search', code: 'x', message: 'No luck.' }] }),
  session(2, { company: 'Zenith', postcode: '1' }),
];

describe('CSV', () => {
  test('has the input, then each value beside its source and quote, and why a value is blank', async () => {
    const bytes = await written('csv', batch, rows);
    expect(String(bytes)).toMatch(/^\ufeffcompany,postcode,answer,[^\n]*\r\n/);
    const [acme, apex, zenith] = parse(bytes, { bom: true, columns: true });
    expect(Object.entries(acme)).toEqual([
      ['company', 'Acme'],
      ['postcode', '01067'],
      ['answer', 'Jo did [1], in 1998 [2].'],
      ['answer_source', '[1] https://a.test/\n[2] https://b.test/?x&y'],
      ['answer_quote', '[1] Jo founded Acme.\n[2] Since 1998.'],
      ['short_answer', ''],
      ['founded', '1998'],
      ['founded_source', 'https://b.test/?x&y'],
      ['founded_quote', 'Since 1998.'],
      ['founded_confidence', ''],
      ['founded_candidate', ''],
      ['public', ''],
      ['public_source', ''],
      ['public_quote', ''],
      ['public_confidence', ''],
      ['public_candidate', ''],
      ['corrected', ''],
      ['status', 'completed'],
      ['outcome', 'partial'],
      ['reason', 'public: sources conflict'],
    ]);
    expect(apex).toMatchObject({ company: 'Apex', postcode: '', answer: '', status: 'failed', reason: 'No luck.' });
    expect(zenith).toMatchObject({ status: 'queued', reason: '' });
  });

  test('does not call a field not found when no model looked for it', async () => {
    const [, row] = await csvOf(batch, [answered(0, {}, { answerMode: 'quotes', outcome: 'partial' })]);
    expect(row.at(-1)).toBe('quotes only: no model wrote this answer or filled its fields');
  });

  test.each(['=1+1', '+A1', '-1+2', '@SUM(1)', ' =1', '\t=1', '\0=1', '-cmd|x'])('disarms %j', async (text) => {
    const [header, row] = await csvOf(batchOf(['=x']), [answered(0, { '=x': text }, { finalAnswer: text })]);
    const disarmed = `'${text.replace('\0', '')}`;
    expect([header[0], row[0], row[1]]).toEqual(["'=x", disarmed, disarmed]);
  });

  test.each(['-5', '-1,234.50', '+3%', '-1.5e-3', '-$4', '-', '+49 30 1234', 'a=b'])(
    'leaves %j alone',
    async (text) => {
      expect((await csvOf(batchOf(['x']), [session(0, { x: text })]))[1][0]).toBe(text);
    },
  );

  test("keeps colliding names apart, and the user's own as they were", async () => {
    const colliding = batchOf(['', 'Answer', 'status', 'status', 'constructor'], 'reason');
    const [header, row] = await csvOf(colliding, [answered(0, { Answer: 'mine', status: 'a', 'status (2)': 'b' })]);
    expect(header.slice(0, 6)).toEqual(['', 'Answer', 'status', 'status (2)', 'constructor', 'answer (2)']);
    expect(row.slice(0, 6)).toEqual(['', 'mine', 'a', 'b', '', 'Jo did [1].']);
    expect(new Set(header).size).toBe(header.length);
  });
});

describe('a workbook, opened with another library', () => {
  test('has typed cells', async () => {
    const cells = { day: '2024-03-01', postcode: '01067', id: 1_234_567_890_123_456, sum: '=1+1' };
    const fields = {
      founded: { value: 1998, citations: [1] },
      public: { value: false, citations: [1] },
      listed: { value: '2004-08-19', citations: [1] },
      born: { value: '1865-05-12', citations: [1] },
      owners: { value: ['Jo', 'Al'], citations: [1] },
    };
    const typed = batchOf(Object.keys(cells), 'founded:integer,public:boolean,listed:date,born:date,owners:list');
    const bytes = await written('xlsx', typed, [answered(0, {}, { row: { index: 0, cells, dates: ['day'] }, fields })]);
    const [header, row] = await readSheet(bytes, 'Results');
    expect(Object.fromEntries(header.map((name, at) => [name, row[at]]))).toMatchObject({
      day: new Date('2024-03-01'),
      postcode: '01067',
      id: '1234567890123456',
      sum: '=1+1',
      founded: 1998,
      public: false,
      listed: new Date('2004-08-19'),
      born: '1865-05-12',
      owners: 'Jo; Al',
    });
    expect((await unzip(bytes))['xl/worksheets/sheet1.xml']).not.toContain('<f>');
  });

  test('has a frozen header, clickable sources and a line of evidence for each citation', async () => {
    const bytes = await written('xlsx', batch, rows);
    const parts = await unzip(bytes);
    expect(parts['xl/worksheets/sheet1.xml']).toMatch(/state="frozen".*<hyperlink ref="H2" r:id="rId2"/s);
    const [, column, row] = /<autoFilter ref="A1:([A-Z]+)(\d+)"/.exec(parts['xl/worksheets/sheet1.xml']);
    const filter = `name="_xlnm._FilterDatabase" localSheetId="0" hidden="1">'Results'!$A$1:$${column}$${row}<`;
    expect(parts['xl/workbook.xml']).toContain(filter);
    expect(parts['xl/worksheets/_rels/sheet1.xml.rels']).toMatch(/"rId2"[^>]*Target="https:\/\/b.test\/\?x&amp;y"/);
    const retrieved = new Date('2024-03-01T12:00:00Z');
    expect((await readSheet(bytes, 'Evidence')).slice(1)).toEqual([
      [2, 'Who?', 1, 'answer', 'Jo founded Acme.', 'https://a.test/', 'About', null, retrieved],
      [2, 'Who?', 2, 'answer, founded', 'Since 1998.', 'https://b.test/?x&y', 'About', null, retrieved],
    ]);
  });

  test('shows no evidence that its results sheet does not rest on', async () => {
    const before = [answered(0, {}), session(1, {}), answered(2, {})];
    const after = [answered(0, {}), answered(1, {}, { step: 3 }), answered(2, {}, { step: 9 })];
    const evidence = await readSheet(await written('xlsx', batch, before, after), 'Evidence');
    expect(evidence.slice(1).map((line) => line.slice(0, 2))).toEqual([
      [2, 'Who?'],
      [4, expect.stringContaining('changed during the export')],
    ]);
  });

  test("stays within Excel's limits on text and on what a link may be", async () => {
    const urls = ['javascript:alert(1)', 'file://server/share', `https://a.test/${'x'.repeat(3000)}`];
    const citations = urls.map((url, at) => citation(at + 1, url, 'a\x00b\x1bc'));
    const bytes = await written('xlsx', batchOf(['x']), [answered(0, { x: '😀'.repeat(20_000) }, { citations })]);
    expect((await readSheet(bytes, 'Results'))[1][0]).toBe(`${'😀'.repeat(16_383)}…`);
    const xml = Object.values(await unzip(bytes)).join('');
    expect(xml).toContain('a_x0000_b_x001B_c');
    expect(xml).not.toContain('hyperlink');
  });

  test("has plain text for the sources past Excel's 65,530 links a sheet", async () => {
    const fields = Array.from({ length: 39 }, (_, at) => `f${at}`);
    const values = Object.fromEntries(fields.map((name) => [name, { value: 1, citations: [1] }]));
    const many = Array.from({ length: 1_700 }, (_, index) => answered(index, {}, { fields: values }));
    const sheet = (await unzip(await written('xlsx', batchOf(['x'], fields.join()), many)))['xl/worksheets/sheet1.xml'];
    expect(sheet.match(/<hyperlink /g).length).toBe(65_530);
    expect(sheet.match(/>https:/g).length).toBe(68_000);
  });
});

const named = async (batch, rows) => parse(await written('csv', batch, rows), { bom: true, columns: true });
const valuesOnly = (batch) => ({ ...batch, write: { valuesOnly: true } });
const withSpecs = (...fieldSpecs) => ({ columns: columnsOf(['x']), options: { ...defaultOptions, fieldSpecs } });
const valuesOf = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value, citations: [1] }]));

/** How a cell of the first sheet looks, by the workbook's own styles. */
async function looksOf(bytes) {
  const { 'xl/styles.xml': styles, 'xl/worksheets/sheet1.xml': sheet } = await unzip(bytes);
  const [header] = await readSheet(bytes, 'Results');
  return (name, row = 2) => {
    const [, number] = new RegExp(`<c r="${columnLetters(header.indexOf(name))}${row}" s="(\\d+)"`).exec(sheet);
    const style = styles.split('<cellXfs')[1].match(/<xf [^>]*>/g)[number];
    const idOf = (kind) => new RegExp(`${kind}Id="(\\d+)"`).exec(style)[1];
    return {
      fill: /rgb="(\w+)"/.exec(styles.match(/<fill>.*?<\/fill>/g)[idOf('fill')])?.[1],
      format: new RegExp(`numFmtId="${idOf('numFmt')}" formatCode="(.*?)"`).exec(styles)?.[1].replaceAll('&quot;', '"'),
      isLiteral: style.includes('quotePrefix="1"'),
    };
  };
}

describe('confidence, candidates and corrections', () => {
  const asked = batchOf(['company'], 'founded:integer,ceo,city,staff:integer,motto');
  const row = answered(
    0,
    { company: 'Acme' },
    {
      shortAnswer: 'Jo',
      finalAnswer: 'Jo did [1][2], in 1998 [1].',
      citations: [
        citation(1, 'https://a.test/', 'Jo founded Acme in 1998.'),
        citation(2, 'https://b.test/', 'Al runs it.'),
      ],
      fields: {
        founded: { value: 1998, citations: [1], confidence: 'low' },
        ceo: { value: null, citations: [], reason: 'refused', candidate: { value: 'Al', citations: [2] } },
        city: { value: 'Arle', citations: [], confidence: 'low', corrected: true },
        staff: { value: 12, citations: [1], confidence: 'high' },
        motto: { value: null, citations: [], corrected: true, candidate: { value: 'Go', citations: [2] } },
      },
    },
  );

  test('an accepted candidate keeps its quote', async () => {
    const accepted = { ...row, fields: { ...row.fields, ceo: { value: 'Al', citations: [2], corrected: true } } };
    expect((await named(asked, [accepted]))[0]).toMatchObject({
      ceo_confidence: 'corrected',
      ceo_quote: 'Al runs it.',
    });
  });

  test("stand beside their values, and no quote vouches for a person's value", async () => {
    expect((await named(asked, [row]))[0]).toMatchObject({
      short_answer: 'Jo',
      founded_confidence: 'low',
      ceo: '',
      ceo_confidence: '',
      ceo_candidate: 'Al',
      ceo_source: 'https://b.test/',
      ceo_quote: 'Al runs it.',
      city: 'Arle',
      city_confidence: 'corrected',
      city_quote: '',
      motto_candidate: '',
      corrected: 'city; motto',
      reason: 'ceo: refused by the check',
    });
    const evidence = await readSheet(await written('xlsx', asked, [row]), 'Evidence');
    expect(evidence.slice(1).map((line) => line[3])).toEqual(['answer, founded, staff', 'answer, ceo_candidate']);
  });

  test('values alone have no evidence or marks, and still say what a person corrected', async () => {
    expect(await csvOf(valuesOnly(asked), [row])).toEqual([
      'company,answer,short_answer,founded,ceo,city,staff,motto,corrected,status,outcome,reason'.split(','),
      [
        'Acme',
        'Jo did, in 1998.',
        'Jo',
        '1998',
        '',
        'Arle',
        '12',
        '',
        'city; motto',
        'completed',
        'answered',
        'ceo: refused by the check',
      ],
    ]);
    const parts = await unzip(await written('xlsx', valuesOnly(asked), [row]));
    expect(parts['xl/workbook.xml'].match(/(?<=<sheet name=")\w+/g)).toEqual(['Results']);
  });

  test.each([asked, valuesOnly(asked)])('a workbook tints low confidence and corrections (%#)', async (batch) => {
    const lookOf = await looksOf(await written('xlsx', batch, [row]));
    const fills = ['founded', 'staff', 'city', 'motto'].map((name) => lookOf(name).fill);
    expect(fills).toEqual(['FFFFEB9C', undefined, 'FFDDEBF7', 'FFDDEBF7']);
  });

  test("their columns give way to the user's columns and fields, with or without evidence", async () => {
    const clashing = batchOf(['Short_Answer', 'a_candidate'], 'a,a_confidence,corrected,answer_source');
    const fields = valuesOf({ a: 'A', a_confidence: 'B', corrected: 'C', answer_source: 'D' });
    const rows = [answered(0, { Short_Answer: 'mine', a_candidate: 'too' }, { shortAnswer: 'Jo', fields })];
    for (const batch of [clashing, valuesOnly(clashing)]) {
      const [header] = await csvOf(batch, rows);
      expect(new Set(header.map((name) => name.toLowerCase())).size).toBe(header.length);
      expect((await named(batch, rows))[0]).toMatchObject({
        Short_Answer: 'mine',
        a_candidate: 'too',
        'short_answer (2)': 'Jo',
        a_confidence: 'B',
        corrected: 'C',
        'answer_source (2)': 'D',
      });
    }
  });

  test('a row that is being redone, or whose redo failed, shows its earlier result', async () => {
    const redo = { kind: 'retry', askedAt: '2024-03-02T12:00:00Z', failure: null };
    const rows = await named(batchOf(['company'], 'founded:integer,ceo,added'), [
      { ...row, status: 'running', outcome: null, redo },
      { ...row, status: 'failed', outcome: null, redo: { ...redo, failure: 'No luck' } },
      { ...row, redo: { ...redo, failure: 'No luck' } },
    ]);
    const earlier = { founded: '1998', founded_source: 'https://a.test/' };
    const reason = 'the earlier result is shown; ceo: refused by the check';
    expect(rows).toMatchObject([
      { ...earlier, status: 'running', reason },
      { ...earlier, status: 'failed', reason: `No luck; ${reason}` },
      { ...earlier, status: 'completed', reason: `No luck; ${reason}` },
    ]);
  });

  test('a row that page data filled without a model names just its blanks', async () => {
    const rows = [answered(0, {}, { answerMode: 'quotes', fields: valuesOf({ founded: 1998 }) })];
    expect((await named(batch, rows))[0].reason).toBe('public: no model');
  });
});

describe('the workbook of a rerun', () => {
  const rerun = batchOf(['company', 'founded'], 'founded:integer');
  const change = {
    row: 2,
    field: 'founded',
    before: 1998,
    after: 1999,
    query: 'Who?',
    beforeQuote: 'Since 1998.',
    beforeSource: 'https://a.test/',
    afterQuote: '=Since 1999.',
    afterSource: 'https://b.test/',
  };
  const changesOf = async (changes, options = {}) =>
    readSheet(
      await written('xlsx', { ...rerun, write: { changes: Readable.from(changes), ...options } }, rows),
      'Changes',
    );

  test('has a line for each changed cell, with both quotes', async () => {
    const gone = { ...change, row: 3, after: null, afterQuote: null, afterSource: null };
    expect(await changesOf([change, gone])).toEqual([
      'results_row,asked,column,before,after,before_quote,before_source,after_quote,after_source'.split(','),
      [3, 'Who?', 'founded (2)', 1998, 1999, 'Since 1998.', 'https://a.test/', '=Since 1999.', 'https://b.test/'],
      [4, 'Who?', 'founded (2)', 1998, null, 'Since 1998.', 'https://a.test/', null, null],
    ]);
  });

  test('has the values alone when asked, and the header alone when nothing changed', async () => {
    expect((await changesOf([change], { valuesOnly: true }))[1]).toEqual([3, 'Who?', 'founded (2)', 1998, 1999]);
    expect(await changesOf([])).toHaveLength(1);
  });
});

describe('kinds of value', () => {
  test.each(['+1 414 555 0100', '+14145550100', '+1 414-555-0100', '+33.1.23.45.67.89', '+44 (0)20 7946 0958'])(
    'the phone number %s opens as text',
    async (phone) => {
      const phones = withSpecs({ name: 'phone', type: 'phone' });
      const rest = {
        shortAnswer: phone,
        fields: valuesOf({ phone }),
        citations: [citation(1, 'https://a.test/', phone)],
      };
      const rows = [answered(0, { x: phone }, rest)];
      const text = `'${phone}`;
      expect((await named(phones, rows))[0]).toMatchObject({ phone: text, phone_quote: text, short_answer: text });
      const bytes = await written('xlsx', valuesOnly(phones), rows);
      expect((await readSheet(bytes, 'Results'))[1].slice(2, 4)).toEqual([phone, phone]);
      const lookOf = await looksOf(bytes);
      expect([lookOf('x').isLiteral, lookOf('phone').isLiteral]).toEqual([true, true]);
    },
  );

  test('addresses are links, and a number shows its unit and stays a number', async () => {
    const typed = valuesOnly(
      withSpecs(
        { name: 'site', type: 'url' },
        { name: 'mail', type: 'email' },
        { name: 'length', type: 'number', unit: 'm' },
        { name: 'revenue', type: 'integer' },
      ),
    );
    const values = { site: 'https://a.test/b', mail: 'jo?cc=x@a.test', length: 12.5, revenue: 383_285_000_000 };
    const rows = [answered(0, { x: 'a' }, { fields: valuesOf(values) })];
    expect((await named(typed, rows))[0]).toMatchObject({ site: values.site, length: '12.5', length_unit: 'm' });
    const bytes = await written('xlsx', typed, rows);
    expect((await readSheet(bytes, 'Results'))[1].slice(3, 8)).toEqual([
      values.site,
      values.mail,
      12.5,
      'm',
      values.revenue,
    ]);
    const links = (await unzip(bytes))['xl/worksheets/_rels/sheet1.xml.rels'].match(/(?<=Target=")[^"]*/g);
    expect(links).toEqual([values.site, 'mailto:jo%3Fcc=x@a.test']);
    const lookOf = await looksOf(bytes);
    expect([lookOf('length').format, lookOf('revenue').format]).toEqual(['General" m"', '0']);
    expect((await read(bytes, 'a.xlsx', { template: '{x}' }))[1][5]).toBe(12.5);
  });
});

test('any text comes back from a workbook as it went in', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'a<&"\' \n\t\x01_=😀', '_x0041', ']]>', '&amp;') });
  const property = fc.asyncProperty(fc.array(text, { minLength: 1 }), async (texts) => {
    const sessions = texts.map((x, index) => session(index, { x }));
    const table = await read(await written('xlsx', batchOf(['x']), sessions), 'a.xlsx', { template: '{x}' });
    expect(table.slice(1).map(([x]) => x)).toEqual(texts);
  });
  await fc.assert(property, { seed: 5, numRuns: 40 });
});

describe.each(['csv', 'xlsx'])('writing %s', (format) => {
  test('waits for a reader that has stalled, and lets go of the rows when it leaves', async () => {
    let taken = 0;
    const out = new Writable({ write() {} });
    const source = new EventEmitter();
    const closed = once(source, 'closed');
    async function* endless() {
      try {
        for (;;) yield answered(taken++, { company: crypto.randomUUID().repeat(2) });
      } finally {
        source.emit('closed');
      }
    }
    const writing = writeResults(format, batch, endless, out);
    for (let before = -1; taken === 0 || taken !== before; await setTimeout(200)) before = taken;
    expect(taken).toBeLessThan(20_000);
    out.destroy();
    await expect(writing).rejects.toMatchObject({ code: 'ERR_STREAM_PREMATURE_CLOSE' });
    await closed;
  });

  test('fails, and does not end the file, when the rows fail', async () => {
    async function* failing() {
      yield rows[0];
      throw new Error('The store is down');
    }
    const out = new PassThrough().resume();
    await expect(writeResults(format, batch, failing, out)).rejects.toThrow('The store is down');
    expect([out.destroyed, out.writableFinished]).toEqual([true, false]);
  });
});
