// A real model behind a proxy that saves its replies. A run that is started again, even on changed code, pays only
// for the requests that are new.
import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { listen } from '@footnote/testbed';
import PQueue from 'p-queue';
import { Agent, fetch } from 'undici';

/** For `parseArgs`. `--host` is the server's address: Ollama's, or one that ends in /v1 for any other. */
export const realModelOptions = {
  host: { type: 'string' },
  model: { type: 'string' },
  journal: { type: 'string' },
} as const;

interface SavedReply {
  request: string;
  contentType: string;
  body: string;
  seconds: number;
}

export type RealModel = NonNullable<Awaited<ReturnType<typeof openRealModel>>>;

/** A request without what changes from run to run: today's date, and the testbed's port. */
function timeless(body: string): string {
  const inWords = new Date().toLocaleDateString('en-US', { month: 'long', day: '2-digit', year: 'numeric' });
  const today = new Date().toISOString().slice(0, 10);
  return body
    .replaceAll(today, 'today')
    .replaceAll(inWords, 'today')
    .replace(/127\.0\.0\.1:\d+/g, 'testbed');
}

/** Null without `--host`. Its `env` goes over the testbed's. */
export async function openRealModel({ host, model, journal }: { host?: string; model?: string; journal?: string }) {
  if (!host) return null;
  if (!model || !journal) throw new Error('With --host, give --model NAME and --journal FILE too.');
  const lines = readFileSync(journal, { encoding: 'utf8', flag: 'a+' }).split('\n').filter(Boolean);
  const saved = new Map<string, SavedReply>(lines.map((line) => JSON.parse(line)));
  const server = new URL(host.includes('://') ? host : `http://${host}`);
  // One at a time, so that a reply's seconds are its own.
  const turns = new PQueue({ concurrency: 1 });
  const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
  const spent = { seconds: 0, promptTokens: 0, outputTokens: 0 };

  const proxy = await listen(async ({ request, response, url, body }) => {
    const generates = /(chat|generate|completions)$/.test(url.pathname);
    const key = createHash('sha256').update(timeless(body)).digest('hex');
    const ask = async () => {
      const start = performance.now();
      const init = { method: request.method, body: body || undefined, headers: { 'content-type': 'application/json' } };
      const answer = await fetch(new URL(url.pathname, server), { ...init, dispatcher });
      const received = { contentType: answer.headers.get('content-type') ?? '', body: await answer.text() };
      const reply = { request: body, ...received, seconds: (performance.now() - start) / 1000 };
      response.statusCode = answer.status;
      if (generates && answer.ok) appendFileSync(journal, `${JSON.stringify([key, reply])}\n`);
      return reply;
    };
    const reply = generates ? (saved.get(key) ?? (await turns.add(ask))) : await ask();
    if (generates) {
      const last = (names: string) =>
        Number([...reply.body.matchAll(new RegExp(`"(?:${names})": ?(\\d+)`, 'g'))].at(-1)?.[1] ?? 0);
      spent.seconds += reply.seconds;
      // llama.cpp's `prompt_n` and Ollama's count leave out what the server had cached.
      spent.promptTokens += last('prompt_n|prompt_eval_count') || last('prompt_tokens');
      spent.outputTokens += last('predicted_n|eval_count|completion_tokens');
    }
    response.setHeader('content-type', reply.contentType).end(reply.body);
  });

  const provider = server.pathname.endsWith('/v1') ? ('openai' as const) : ('ollama' as const);
  const baseUrl = provider === 'openai' ? `${proxy.url}/v1` : proxy.url;
  return {
    options: { provider, model, baseUrl, firstTokenTimeoutMs: 3_600_000 },
    env: {
      FOOTNOTE_MODEL_PROVIDER: provider,
      FOOTNOTE_MODEL: model,
      [provider === 'openai' ? 'OPENAI_BASE_URL' : 'OLLAMA_HOST']: baseUrl,
      // A slow machine should show in the seconds, not in the answers.
      FOOTNOTE_MODEL_TIMEOUT: '1h',
    },
    /** The model's time and tokens for all replies so far, saved ones included. */
    spent: () => ({ ...spent }),
    close: () => Promise.all([proxy.close(), dispatcher.close()]),
  };
}
