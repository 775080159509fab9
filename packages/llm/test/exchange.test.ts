import { afterEach, expect, jest, test } from '@jest/globals';
import { patientExchanges, quickExchange } from '../src/exchange.ts';
import { describeServer } from '../src/server.ts';
import { signal } from './support.ts';

afterEach(() => void jest.useRealTimers());

const options = { provider: 'ollama', model: 'm', firstTokenTimeoutMs: 2_000, idleTimeoutMs: 2_000 } as const;
const server = describeServer(options);

test.each([
  ['a check', () => quickExchange(server, signal, 2_000), false],
  ['the first token', () => patientExchanges(server, options)(signal), false],
  ['the next token', () => patientExchanges(server, options)(signal), true],
])('time asleep does not count against the wait for %s', async (_wait, exchange, hasToken) => {
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
  // As on waking: the clock has jumped, and each timer that is due fires once.
  const sleepAnHour = () => {
    const awake = performance.now.bind(performance);
    jest.spyOn(performance, 'now').mockImplementation(() => awake() + 3_600_000);
    jest.runOnlyPendingTimers();
  };
  const reply = exchange()(async ({ progress }) => {
    if (hasToken) progress();
    sleepAnHour();
    return 'reply';
  });
  await expect(reply).resolves.toBe('reply');
});
