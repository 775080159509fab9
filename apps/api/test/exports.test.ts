import { company } from '@footnote/testbed';
import { expect, test } from '@jest/globals';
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
