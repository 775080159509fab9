import { expect, test } from '@jest/globals';
import { batchCall, KEY, replies, scripted } from './support.ts';

async function urlsOf(given, changes) {
  const { search, sent } = scripted(['brave'], { brave: replies.brave(...given) });
  return { urls: (await search('tides', changes)).results.map(({ url }) => url), sent };
}

test('tracking, fragments, repeats, advertisements and other schemes are dropped', async () => {
  const { urls } = await urlsOf([
    'https://a.example/p?utm_source=x&id=a%20b&gclid=1#top',
    'http://www.a.example/p/?id=a%20b',
    'https://a.example/p?id=2',
    'https://www.bing.com/aclick?x=1',
    'file:///notes.txt',
    'not a url',
    'https://app.example/#/about',
  ]);
  expect(urls).toEqual(['https://a.example/p?id=a%20b', 'https://a.example/p?id=2', 'https://app.example/#/about']);
});

test.each([
  ['jina', { data: [{ link: 'https://a.example/' }] }],
  ['searxng', { results: [{ title: 'Tides' }] }],
])('results from %s of which none has an address are a failure, not nothing found', async (provider, json) => {
  await expect(scripted([provider], { [provider]: { json } }).search()).rejects.toMatchObject({
    code: 'search_unavailable',
    message: expect.stringContaining('neither results nor word'),
  });
});

test('a mirror with the same text is dropped, and topK counts what is left', async () => {
  const texts = ['Same words', 'same  WORDS', 'Other', 'More'];
  const results = texts.map((description, index) => ({ url: `https://${index}.example/`, title: 'T', description }));
  const answer = await scripted(['brave'], { brave: { json: { web: { results } } } }).search('tides', { topK: 2 });
  expect(answer.results.map(({ snippet }) => snippet)).toEqual(['Same words', 'Other']);
});

test('domains go into the query, and are enforced on whatever comes back', async () => {
  const given = ['https://bücher.example/', 'https://x.a.example/', 'https://ads.a.example/', 'https://nota.example/'];
  const included = await urlsOf(given, {
    includeDomains: ['*.A.example', 'Bücher.example'],
    excludeDomains: ['ads.a.example'],
  });
  expect(included.urls).toEqual(['https://xn--bcher-kva.example/', 'https://x.a.example/']);
  expect(included.sent[0].parameters.q).toBe('site:a.example OR site:xn--bcher-kva.example tides');
  const excluded = await urlsOf(given, { excludeDomains: ['a.example'] });
  expect(excluded.urls).toEqual(['https://xn--bcher-kva.example/', 'https://nota.example/']);
  expect(excluded.sent[0].parameters.q).toBe('-site:a.example tides');
});

test('every one of a long list of domains is searched', async () => {
  const includeDomains = Array.from({ length: 30 }, (_, index) => `site-${index}.example`);
  const brave = ({ q }) => (q.includes('site-9.example') ? replies.brave('https://site-9.example/') : replies.brave());
  const { search, sent } = scripted(['brave'], { brave });
  expect((await search('tides', { includeDomains })).results).toMatchObject([{ url: 'https://site-9.example/' }]);
  expect(sent.flatMap(({ parameters }) => parameters.q.match(/site-\d+\.example/g)).sort()).toEqual(
    includeDomains.sort(),
  );
});

test('the cache key changes with the provider, its endpoint and each setting, and holds no secret', async () => {
  const keys = [];
  const call = batchCall({ remember: async (_kind, key) => keys.push(JSON.stringify(key)) && [] });
  const changes = [{}, { topK: 6 }, { language: 'it' }, { safeSearch: 'off' }];
  for (const change of [...changes, { includeDomains: ['a.example'] }, { excludeDomains: ['a.example'] }]) {
    await scripted(['brave']).search('tides', change, call);
  }
  await scripted(['brave']).search('waves', {}, call);
  await scripted(['jina']).search('tides', {}, call);
  await scripted(['brave'], {}, { urls: { brave: `http://me:${KEY}@brave.test/` } }).search('tides', {}, call);
  expect(new Set(keys).size).toBe(9);
  expect(keys.join()).not.toContain(KEY);
});
