import { parseArgs } from 'node:util';
import { generateCorpus, sampleCorpus } from './companies.ts';
import { loadCorpus } from './corpus.ts';
import { listen, sendJson } from './http.ts';
import { startTestbed } from './testbed.ts';

// The testbed as a process of its own:
//   node --import tsx packages/testbed/src/main.ts [--corpus DIR | --companies N] [--options JSON]
// It prints one line, `{env, controlUrl}`. GET controlUrl gives the counters, and DELETE zeroes them.
// POST `{faults, latencyMs, model}` changes those settings; a fault of null heals.
const { values } = parseArgs({
  options: { corpus: { type: 'string' }, companies: { type: 'string' }, options: { type: 'string', default: '{}' } },
});
const madeUp = () => (values.companies ? generateCorpus(Number(values.companies)) : sampleCorpus());
const corpus = values.corpus ? await loadCorpus(values.corpus) : madeUp();
const testbed = await startTestbed({ ...JSON.parse(values.options), corpus });

const control = await listen(({ request, response, body }) => {
  if (request.method === 'DELETE') testbed.resetStats();
  const changes = JSON.parse(body || '{}');
  for (const part of ['faults', 'latencyMs', 'model'] as const) Object.assign(testbed[part], changes[part]);
  sendJson(response, 200, testbed.stats);
});
console.log(JSON.stringify({ env: testbed.env, controlUrl: control.url }));
