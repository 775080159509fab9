import { company } from '@footnote/testbed';
import { expect, test } from '@jest/globals';
import { inBothModes, resultsOf, settled } from './deployments.ts';

inBothModes((d) => {
  test('a list is found, downloaded, and researched by a batch', async () => {
    const { name, founded } = company(1);
    d.testbed.model.reply = ({ prompt }) => {
      const passages = [Number(new RegExp(String.raw`^\[(\d+)\] .*${founded}`, 'm').exec(prompt)?.[1] ?? 1)];
      return { fields: { name: [{ value: name, passages }], founded: [{ value: founded, passages }] } };
    };
    const request = { description: `firms such as ${name}`, limit: 1, fields: 'founded:integer' };
    const { id } = await d.client.lists.create(request);
    const { list } = await d.client.sessions.get(id, { wait: 60 });

    expect(await (await d.client.lists.results(id, 'jsonl')).json()).toEqual(list.items[0]);
    expect(await settled(d.client, list.batchId)).toMatchObject({ status: 'completed', total: 1 });
    expect(await resultsOf(d.client, list.batchId)).toMatchObject([
      { row: { cells: { name } }, fields: { founded: { value: founded } } },
    ]);
  });

  test('rows start from their own sites, with no search', async () => {
    const rows = [{ site: d.testbed.pageUrl('company-1'), question: `When was ${company(1).name} founded?` }];
    const { id } = await d.client.batches.create({ rows, siteColumn: 'site', search: false });
    await settled(d.client, id);
    expect((await resultsOf(d.client, id))[0].finalAnswer).toContain(String(company(1).founded));
    expect(d.testbed.stats.searches).toBe(0);
  });
});
