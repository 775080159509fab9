// The long chaos run: npm run bench -- chaos [--sessions 2000] [--faults 57] [--seed 1]
import { parseArgs } from 'node:util';
import { runChaos } from '../test/support/chaos.ts';

const text = (fallback: string) => ({ type: 'string', default: fallback }) as const;
const { values } = parseArgs({ options: { sessions: text('2000'), faults: text('57'), seed: text('1') } });
const sessions = Number(values.sessions);

const result = await runChaos({
  sessions,
  faults: Number(values.faults),
  seed: Number(values.seed),
  modelOutageMs: 120_000,
  modelCallMs: 300,
  log: console.error,
});
console.log('With the stand-in model:', result);
process.exit(result.rightAndInOrder === sessions && result.withAnIterationTwice === 0 ? 0 : 1);
