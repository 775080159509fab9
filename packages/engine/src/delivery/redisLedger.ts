import type { RateLedger } from '@footnote/research/ports';
import { memoryLedger } from './memoryLedger.ts';
import { NOW, type PromptRedis } from './redis.ts';

const RESERVE = `${NOW}
  local turn = math.max(now + math.max(redis.call('PTTL', KEYS[2]), 0), tonumber(redis.call('GET', KEYS[1]) or 0))
  local wait = math.floor(turn - now)
  if wait > tonumber(ARGV[2]) then return {0, wait} end
  local after = turn + tonumber(ARGV[1])
  redis.call('SET', KEYS[1], string.format('%.3f', after), 'PX', math.ceil(after - now) + 1)
  return {1, wait}`;

const HOLD = "if redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then redis.call('SET', KEYS[1], 1, 'PX', ARGV[1]) end";

const turnKey = (key: string) => `footnote:turn:${key}`;
const holdKey = (key: string) => `footnote:hold:${key}`;
const noteKey = (key: string) => `footnote:note:${key}`;

/** While Redis is away no new job starts, and those in hand keep to the rates within their own process. */
export function redisLedger({ redis, promptly }: PromptRedis): RateLedger {
  const local = memoryLedger();
  return {
    reserve: (key, intervalMs, maxWaitMs) =>
      promptly(async () => {
        const reply = await redis.eval(RESERVE, 2, turnKey(key), holdKey(key), intervalMs, maxWaitMs);
        const [booked, waitMs] = reply as [number, number];
        return { booked: booked === 1, waitMs };
      }).catch(() => local.reserve(key, intervalMs, maxWaitMs)),
    hold: (key, ms) =>
      promptly(async () => void (await redis.eval(HOLD, 1, holdKey(key), Math.max(1, Math.ceil(ms))))).catch(() =>
        local.hold(key, ms),
      ),
    heldFor: (key) => promptly(async () => Math.max(0, await redis.pttl(holdKey(key)))).catch(() => local.heldFor(key)),
    note: (key, text, ms) =>
      promptly(async () => void (await redis.set(noteKey(key), text, 'PX', ms))).catch(() => local.note(key, text, ms)),
    noted: (key) => promptly(() => redis.get(noteKey(key))).catch(() => local.noted(key)),
  };
}
