import { Failure } from '@footnote/contract';
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { awakeTimeout } from '../src/awakeTime.ts';
import { memoryBudget } from '../src/memoryBudget.ts';
import { PageLoader } from '../src/stages/pageLoader.ts';
import { numberOf, pages, sessionFor, stating, urlOf, world } from './support/world.ts';

const FOUNDED = 'When was Acme Tools founded?';
const founded = stating({ '1998': 'Acme Tools was founded in 1998.' });
const failing = (kind, code) => () => Promise.reject(new Failure(kind, code, `It gave ${code}.`));

afterEach(() => void jest.useRealTimers());

describe('waiting for pages', () => {
  /** Each page is named for how long it takes: `a100` takes 100 ms. Gives the time that `use` took, and what came. */
  async function load(urgent, use, progressOf = () => 'asked') {
    jest.useFakeTimers();
    const read = (url) => new Promise((done) => setTimeout(() => done({ url, text: url }), Number(url.slice(1))));
    const call = { signal: new AbortController().signal, urgent };
    const loader = new PageLoader({ reader: { read, progressOf }, scrapeDeadlineMs: 45_000 }, call, () => true);
    const startedAt = Date.now();
    const result = use(loader).then(() => {
      loader.close();
      const missed = loader.misses.map(({ url, failure }) => `${url} ${failure.code}`);
      return {
        seconds: Math.floor((Date.now() - startedAt) / 1000),
        read: [...loader.pagesAt(loader.tried).keys()],
        missed,
      };
    });
    await jest.advanceTimersByTimeAsync(120_000);
    return result;
  }
  const taking =
    (count, ...urls) =>
    (loader) =>
      loader.take(urls, count);

  test('a question goes on without a page that hangs, and the next stands in', async () => {
    expect(await load(true, taking(2, 'a100', 'b99999', 'c100', 'd100'))).toEqual({
      seconds: 1,
      read: ['a100', 'c100'],
      missed: ['b99999 left_behind'],
    });
  });

  test.each([
    [true, 'a1800'],
    [false, 'a9000'],
  ])('the best page gets longer (urgent: %s)', async (urgent, best) => {
    expect((await load(urgent, taking(2, best, 'b100'))).read).toEqual([best, 'b100']);
  });

  test('on a slow link no page is late, and few more are asked for', async () => {
    const urls = [...'abcdefgh'].map((letter, at) => `${letter}${4000 + 1000 * at}`);
    expect(await load(true, taking(2, ...urls))).toMatchObject({
      read: expect.arrayContaining(urls.slice(0, 2)),
      missed: [],
    });
    expect((await load(true, taking(2, ...urls))).read).toHaveLength(4);
  });

  test('time in our own line counts against neither patience nor the deadline', async () => {
    const inLine = (url) => (url === 'b99999' ? 'in_line' : 'asked');
    expect(await load(true, taking(2, 'a100', 'b99999'), inLine)).toMatchObject({ seconds: 99, missed: [] });
  });

  test.each([
    ['stalled', 0],
    ['held', 0],
    ['timed_out', 9],
  ])('a row does not wait long even for its best page once that is %s', async (progress, seconds) => {
    const progressOf = (url) => (url === 'a99999' ? progress : 'asked');
    expect(await load(false, taking(2, 'a99999', 'b100'), progressOf)).toMatchObject({ seconds, read: ['b100'] });
  });

  test('named pages are all waited for, up to the deadline', async () => {
    expect(await load(true, (loader) => loader.takeAll(['a100', 'b30000', 'c99999']))).toEqual({
      seconds: 45,
      read: ['a100', 'b30000'],
      missed: ['c99999 deadline'],
    });
  });

  test('time asleep counts against no timeout', () => {
    jest.useFakeTimers();
    const onTimeout = jest.fn();
    awakeTimeout(10_000, onTimeout);
    const awake = performance.now.bind(performance);
    const clock = jest.spyOn(performance, 'now').mockImplementation(() => awake() + 3_600_000);
    jest.advanceTimersByTime(9_000);
    expect(onTimeout).not.toHaveBeenCalled();
    jest.advanceTimersByTime(2_000);
    expect(onTimeout).toHaveBeenCalledTimes(1);
    clock.mockRestore();
  });
});

describe('a page that may have the answer and cannot be read', () => {
  const describing = (descriptions) => ({
    search: async () => ({
      results: Object.entries(descriptions).map(([name, snippet]) => ({ url: urlOf(name), title: '', snippet })),
      passedOver: [],
    }),
  });
  const searcher = describing({ apex: 'Apex Paints sells varnish.', own: 'About Acme Tools' });

  test.each([
    ['transient', 'http_500'],
    ['permanent', 'http_403'],
  ])('is a %s failure after %s, and a retry reads it', async (kind, code) => {
    const web = { apex: pages.apex, own: failing(kind, code) };
    const { runUntil, step, finish } = world({ web, searcher, reply: founded });
    const last = await runUntil(sessionFor(FOUNDED), ({ work }) => work?.topics[0].isLastTry);
    await expect(step(last)).rejects.toMatchObject({ kind, code: 'pages_unreadable' });
    web.own = pages.acme;
    expect(await finish(last)).toMatchObject({ outcome: 'answered', errors: [], totalSources: 2 });
  });

  test('is a failure without a model too', async () => {
    const web = { apex: pages.apex, own: failing('transient', 'http_500') };
    await expect(world({ web, searcher }).ask(FOUNDED)).rejects.toMatchObject({ code: 'pages_unreadable' });
  });

  test('gets its last try within an only iteration', async () => {
    const replies = [failing('transient', 'http_500'), () => pages.acme];
    const web = { apex: pages.apex, own: () => replies.shift()() };
    const session = await world({ web, searcher, reply: founded }).ask(FOUNDED, { maxIterations: 1 });
    expect(session).toMatchObject({ outcome: 'answered', iterations: [{ pagesRead: [{}, { url: urlOf('own') }] }] });
  });

  test('is the reason of a blank beside other values', async () => {
    const web = { acme: pages.acme, own: failing('transient', 'http_500') };
    const reply = ({ prompt }) => ({
      fields: { founded: [{ value: 1998, passages: [numberOf(prompt, '1998')] }], owner: [] },
    });
    const fieldSpecs = [
      { name: 'founded', type: 'integer' },
      { name: 'owner', type: 'string' },
    ];
    const { fields } = await world({ web, reply }).ask('Tell me about Acme Tools', { fieldSpecs });
    expect(fields).toMatchObject({ founded: { value: 1998 }, owner: { value: null, reason: 'pages_unreadable' } });
  });

  test.each([
    ['is about something else', 'Zedland Kites', failing('transient', 'http_500')],
    ['is gone', 'About Acme Tools', failing('permanent', 'http_404')],
  ])('does not count if it %s', async (_, snippet, own) => {
    const results = describing({ apex: 'Apex Paints sells varnish.', own: snippet });
    const { ask } = world({ web: { apex: pages.apex, own }, searcher: results, reply: founded });
    expect((await ask(FOUNDED)).outcome).toBe('not_found');
  });

  test.each([
    ['network', 'network_down', undefined],
    ['site', 'no_readable_page', true],
  ])('is waited for while the %s is down', async (outage, code, affectsOnlyRow) => {
    const read = async (url) => (url === urlOf('apex') ? { url, ...pages.apex } : failing('transient', 'timeout')());
    const reader = { read, outageAt: async () => outage };
    const failure = await world({ reader, searcher, reply: founded })
      .ask(FOUNDED)
      .catch((error) => error);
    expect([failure.kind, failure.code, failure.options.affectsOnlyRow]).toEqual(['unavailable', code, affectsOnlyRow]);
  });
});

test('past the memory limit only the first heavy step grows, and the first question', () => {
  const MB = 2 ** 20;
  const share = memoryBudget(100 * MB);
  const [first, second, light, question] = [share(false), share(false), share(false), share(true)];
  expect(first.hasRoomFor(500 * MB)).toBe(true);
  first.add(500 * MB);
  expect([second.hasRoomFor(10 * MB), light.hasRoomFor(MB), question.hasRoomFor(10 * MB)]).toEqual([false, true, true]);
  first.close();
  expect(second.hasRoomFor(500 * MB)).toBe(true);
});
