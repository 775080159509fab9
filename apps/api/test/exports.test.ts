import { company } from '@footnote/testbed';
import { expect, test } from '@jest/globals';
import { readSheet } from 'read-excel-file/node';
import { inBothModes, settled } from './deployments.ts';

const template = 'When was {company} founded?';
const rows = [{ company: company(0).name }];

inBothModes((d) => {
  test.each([
    ['Müller & Söhne, Q1.csv', 'Müller & Söhne, Q1-results.csv'],
    ['顧客 (100%).xlsx', '顧客 (100%)-results.csv'],
    ['ä/b: "c".csv', 'ä_b_ _c_-results.csv'],
  ])('the download of %s is named %s', async (name, expected) => {
    const { id } = await d.client.batches.create({ rows, template, name });
    await settled(d.client, id);
    const response = await d.client.batches.results(id, 'csv');
    await response.arrayBuffer();
    const [, encoded] = response.headers.get('content-disposition').split("filename*=UTF-8''");
    expect(decodeURIComponent(encoded)).toBe(expected);
  });

  test("a correction is marked in every export, and only a rerun's workbook has a sheet of changes", async () => {
    const { id } = await d.client.batches.create({ rows, template, fields: 'founded:integer' });
    await settled(d.client, id);
    await d.client.batches.correct(id, 1, 'founded', { value: 1850 });
    const rerun = await d.client.batches.rerun(id);
    await settled(d.client, rerun.id);
    const bytesOf = async (id, format, options = {}) =>
      Buffer.from(await (await d.client.batches.results(id, format, options)).arrayBuffer());

    expect(String(await bytesOf(id, 'csv'))).toContain(',1850,,,corrected,,founded,completed,');
    expect(String(await bytesOf(rerun.id, 'csv', { valuesOnly: true }))).toContain(',1850,founded,completed,');
    expect(JSON.parse(String(await bytesOf(id, 'jsonl'))).fields.founded).toMatchObject({
      value: 1850,
      corrected: true,
    });
    expect(await readSheet(await bytesOf(rerun.id, 'xlsx'), 'Changes')).toEqual([
      expect.arrayContaining(['before_quote']),
    ]);
    await expect(readSheet(await bytesOf(id, 'xlsx'), 'Changes')).rejects.toThrow(/Changes/);
  });

  test('values alone come as a table, and are refused as JSON Lines', async () => {
    const { id } = await d.client.batches.create({ rows, template, fields: 'founded:integer' });
    await settled(d.client, id);
    const [header, line] = (await (await d.client.batches.results(id, 'csv', { valuesOnly: true })).text()).split(
      '\r\n',
    );
    expect(header).toBe('company,answer,short_answer,founded,corrected,status,outcome,reason');
    expect(line).toMatch(new RegExp(`,${company(0).founded},,completed,answered,$`));
    await expect(d.client.batches.results(id, 'jsonl', { valuesOnly: true })).rejects.toMatchObject({ status: 400 });
  });
});
