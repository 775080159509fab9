import { company } from '@footnote/testbed';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { companyPages } from '../../../test/support/companyPages.ts';
import { footnoteBin } from '../../../test/support/footnote.ts';
import { eventually } from '../../../test/support/processes.ts';
import { questionAbout, useWorkbench, yearOf } from './workbench.ts';

const STRICT = { strictSchema: true, strictTypes: false, validateFormats: false };
const bench = useWorkbench();
let client: Client;
let protocolErrors: Error[];

const call = (name, args, options = {}) => client.callTool({ name, arguments: args }, undefined, options);
const result = async (name, args, options = {}) => (await call(name, args, options)).structuredContent;

beforeEach(async () => {
  // As in Claude Desktop, which knows only JSON Schema 2020-12. The tests below call every tool.
  const jsonSchemaValidator = new AjvJsonSchemaValidator(new Ajv2020(STRICT));
  client = new Client({ name: 'test', version: '1' }, { jsonSchemaValidator });
  protocolErrors = [];
  client.onerror = (error) => protocolErrors.push(error);
  const server = { command: process.execPath, args: [footnoteBin, 'mcp'], env: bench.env, cwd: bench.folder };
  await client.connect(new StdioClientTransport(server));
  // From now on the client checks each result against its tool's output schema.
  await client.listTools();
});
afterEach(() => client.close());

test('every schema is valid both as 2020-12 and as draft-07', async () => {
  const { tools } = await client.listTools();
  const schemas = tools.flatMap(({ inputSchema, outputSchema }) => [inputSchema, outputSchema]);
  expect(schemas.length).toBeGreaterThanOrEqual(12);
  for (const validator of [new Ajv2020(STRICT), new Ajv(STRICT)]) {
    for (const schema of schemas) expect(() => validator.compile(schema)).not.toThrow();
  }
});

test('ask gives a cited answer and reports its progress', async () => {
  bench.testbed.latencyMs.search = 300;
  const messages = [];
  const answer = await result(
    'ask',
    { query: questionAbout(1) },
    { onprogress: ({ message }) => messages.push(message) },
  );

  expect(answer).toMatchObject({
    outcome: 'answered',
    finalAnswer: expect.stringContaining(yearOf(1)),
    citations: [{ sourceUrl: bench.testbed.pageUrl('company-1') }],
  });
  expect(messages).toContainEqual(expect.stringMatching(/^Searching/));
  expect(await result('get_session', { id: answer.id })).toEqual(answer);
});

test('find_list gives each item with its quote', async () => {
  const { name } = company(1);
  bench.testbed.model.reply = () => ({ fields: { name: [{ value: name, passages: [] }] } });
  expect(await result('find_list', { description: `firms such as ${name}`, limit: 1 })).toMatchObject({
    status: 'completed',
    list: { items: [{ name, quote: expect.stringContaining(name) }], ranOut: false },
  });
});

test('a batch gets a column and a correction, is retried in part, and is run again', async () => {
  const pages = companyPages(bench.testbed);
  const rows = [0, 1].map((index) => ({ company: company(index).name }));
  const ended = async (starting) => (await result('get_batch', { id: (await starting).id, waitSeconds: 60 })).batch;
  const { id } = await ended(
    result('start_batch', { rows, template: 'When was {company} founded?', fields: 'founded:integer' }),
  );
  await ended(result('add_fields', { id, fields: 'employees:integer' }));
  const cell = { id, row: 1, field: 'founded' };
  expect((await result('correct_cell', { ...cell, value: 1850 })).fields.founded).toMatchObject({ value: 1850 });
  expect(await call('correct_cell', { ...cell, value: 'soon' })).toMatchObject({ isError: true });
  await ended(result('retry_rows', { id, cell: 'corrected' }));
  expect(await result('get_batch_results', { id, cell: 'corrected' })).toMatchObject({
    total: 1,
    rows: [{ redo: null }],
  });
  expect((await result('correct_cell', { ...cell, remove: true })).fields.founded.corrected).toBe(false);

  pages.setEmployees(1, 77);
  const rerun = await ended(result('rerun_batch', { id }));
  expect(await result('get_batch_diff', { id: rerun.id })).toMatchObject({
    status: 'completed',
    items: [{ row: 2, field: 'employees', before: company(1).employees, after: 77 }],
  });
});

test('a batch is started, waited for with progress, and read page by page', async () => {
  bench.testbed.faults.model = 'down';
  const rows = [0, 1, 2].map((index) => ({ company: company(index).name }));
  const { id } = await result('start_batch', { rows, template: 'When was {company} founded?' });
  expect((await result('get_batch', { id })).batch).toMatchObject({ status: 'running', total: 3 });

  const totals = [];
  const onprogress = ({ total }) => {
    totals.push(total);
    delete bench.testbed.faults.model;
  };
  expect((await result('get_batch', { id, waitSeconds: 50 }, { onprogress })).batch.status).toBe('completed');
  expect(totals[0]).toBe(3);

  const first = await result('get_batch_results', { id, limit: 2 });
  const last = await result('get_batch_results', { id, limit: 2, offset: first.nextOffset });
  expect(last.nextOffset).toBeNull();
  expect([...first.rows, ...last.rows].map((row) => row.finalAnswer)).toEqual(
    [0, 1, 2].map((index) => expect.stringContaining(yearOf(index))),
  );
});

test('cancelling a call or a batch stops its work', async () => {
  bench.testbed.faults.model = 'hang';
  const impatience = new AbortController();
  const options = { signal: impatience.signal, onprogress: () => impatience.abort() };
  await expect(call('ask', { query: questionAbout(1) }, options)).rejects.toThrow();
  await eventually(async () => (await bench.json(['sessions', 'list', '--status', 'cancelled'])).items[0]);

  const { id } = await result('start_batch', { queries: [questionAbout(2)] });
  expect(await result('control_batch', { id, action: 'cancel' })).toMatchObject({ status: 'cancelled' });
});

test('refusals are tool errors that give the reason, and nothing else is written to the protocol stream', async () => {
  const refusals = await Promise.all([
    call('ask', { query: ' ' }),
    call('ask', { query: 'Why?', webhookUrl: bench.testbed.urls.web }),
    call('start_batch', { rows: [{ company: 'Acme' }], template: 'About {firm}' }),
    call('get_batch', { id: 'unknown' }),
  ]);
  expect(refusals).toMatchObject(
    [/empty/, /webhookUrl/, /firm/, /unknown/].map((cause) => ({
      isError: true,
      content: [{ text: expect.stringMatching(cause) }],
    })),
  );
  expect(protocolErrors).toEqual([]);
});

test('the server exits when its input closes', async () => {
  expect(await bench.run(['mcp'])).toMatchObject({ status: 0, stdout: '' });
});
