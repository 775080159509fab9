import { Failure } from '@footnote/contract';
import { orFallback } from '@footnote/engine';
import { newSession } from '../../src/records.ts';
import { runStage } from '../../src/stages/runStage.ts';

const RETRIEVED_AT = '2026-01-01T00:00:00.000Z';

export const urlOf = (name) => `https://example.test/${name}`;

/** Made-up pages. */
export const pages = {
  acme: {
    title: 'Acme Tools',
    text: 'Acme Tools is a maker of anvils in Dunmore.[3] It was founded in 1998 by Jo Marsh.\n\nThe firm employs 1,200 people.',
  },
  marsh: { title: 'Jo Marsh', text: 'Jo Marsh is an engineer who was born in Kilbride on 4 September 1961.' },
  apex: { title: 'Apex Paints', text: 'Apex Paints sells varnish to boat builders.' },
};

/** The number of the prompt's passage that holds `text`. */
export function numberOf(prompt, text) {
  const line = prompt.split('\n').find((each) => /^\[\d+\] /.test(each) && each.includes(text));
  return line === undefined ? undefined : Number(/\d+/.exec(line)[0]);
}

/** A reply that makes each statement once the prompt shows its cue, and is complete when it has made them all. */
export function stating(statements, rest = {}) {
  return ({ prompt }) => {
    const findings = Object.entries(statements).flatMap(([cue, statement]) => {
      const number = numberOf(prompt, cue);
      return number ? [{ statement, passages: [number] }] : [];
    });
    return { findings, complete: findings.length === Object.keys(statements).length, nextQueries: [], ...rest };
  };
}

/**
 * Ports in memory. `search` gives page names, a page may be a function, and `reply` is a scripted stand-in for
 * the model: null for none. `check` gives the stand-in's verdict on a check's prompt: a probability of yes, or its words.
 */
export function world({
  web = pages,
  search = () => Object.keys(web),
  reply = null,
  check = refusing(),
  contextTokens = 8192,
  stage = runStage,
  ...more
}) {
  const log = { searches: [], reads: [], requests: [], checks: [] };
  const cache = new Map();
  const ports = {
    scrapeDeadlineMs: 30_000,
    embedder: null,
    searcher: {
      async search({ query }) {
        log.searches.push(query);
        const found = search(query);
        const { names, ...answer } = Array.isArray(found) ? { names: found } : found;
        const results = names.map((name) => ({
          title: name,
          url: urlOf(name),
          snippet: '',
          source: 'test',
          date: null,
          retrievedAt: RETRIEVED_AT,
        }));
        return { results, provider: 'test', passedOver: [], ...answer };
      },
    },
    reader: {
      async read(url, call) {
        log.reads.push(url);
        const page = web[url.split('/').at(-1)];
        if (!page) throw new Failure('permanent', 'http_404', 'The page does not exist');
        return {
          url,
          pageStarts: null,
          retrievedAt: RETRIEVED_AT,
          ...(typeof page === 'function' ? await page(call) : page),
        };
      },
    },
    model: reply && {
      name: 'stand-in',
      contextTokens,
      async generate(request) {
        if (request.instructions.startsWith('You check'))
          return verdict(check(request.prompt, log.checks.push(request)));
        const given = reply(request, log.requests.push(request));
        return {
          text: typeof given === 'string' ? given : JSON.stringify(given),
          cutOff: false,
          promptTokens: 100,
          outputTokens: 10,
        };
      },
    },
    ...more,
  };
  const controller = new AbortController();
  const call = {
    signal: controller.signal,
    urgent: false,
    async remember(kind, key, compute) {
      const id = JSON.stringify([kind, key]);
      if (!cache.has(id)) cache.set(id, await compute(controller.signal));
      return cache.get(id);
    },
  };

  /** One step, on a session that has been through the store and may not be changed. */
  const step = (session) => orFallback(session, Infinity, () => stage(frozen(session), ports, call));

  async function runUntil(session, isThere) {
    let current = session;
    while (!isThere(current)) current = await step(current);
    return current;
  }
  const finish = (session) => runUntil(session, ({ status }) => status === 'completed');
  const ask = (query, options = {}) => finish(sessionFor(query, options));
  return { log, controller, step, runUntil, finish, ask };
}

export function sessionFor(query, options = {}) {
  return newSession({ id: query, query, status: 'running', ...options });
}

function frozen(session) {
  return JSON.parse(JSON.stringify(session), (_, value) => Object.freeze(value));
}

function verdict(given) {
  const spent = { cutOff: false, promptTokens: 10, outputTokens: 1 };
  if (typeof given === 'string') return { text: given, ...spent };
  const firstTokens = [
    { token: 'Yes', logprob: Math.log(given) },
    { token: ' no', logprob: Math.log(1 - given) },
  ];
  return { text: given >= 0.5 ? 'Yes' : 'no', firstTokens, ...spent };
}

/** A check that says no to prompts with any of these words, and is fairly sure of the rest. */
export const refusing =
  (...words) =>
  (prompt) =>
    words.some((word) => prompt.includes(word)) ? 0.02 : 0.96;
