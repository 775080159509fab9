// The long chaos run: npm run bench -- chaos [--sessions 2000] [--faults 54] [--seed 1]
import { parseArgs } from 'node:util';
import { runChaos } from '../test/support/chaos.ts';

const text = (fallback: string) => ({ type: 'string', default: fallback }) as const;
const { values } = parseArgs({ options: { sessions: text('2000'), faults: text('54'), seed: text('1') } });
const sessions = Number(values.sessions);

const result = await runChaos({
  sessions,
  faults: Number(values.faults),
  seed: Number(values.seed),
  outageMs: 120_000,
  modelCallMs: 300,
  log: console.error,
});
console.log('With the stand-in model:', JSON.stringify(result, null, 2));
process.exit(result.rows === sessions && result.lostOrUntrue.length === 0 && result.withAnIterationTwice === 0 ? 0 : 1);
