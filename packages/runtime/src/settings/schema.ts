import { DEFAULT_CONTEXT_TOKENS, DEFAULT_FIRST_TOKEN_TIMEOUT_MS, DEFAULT_IDLE_TIMEOUT_MS } from '@footnote/llm';
import { isNetwork } from '@footnote/net';
import { DEFAULT_THROTTLE_WAIT_MS, providerNames } from '@footnote/search';
import ms from 'ms';
import { z } from 'zod';
import { duration, httpUrl, listOf, oneOf, rate, size, timeout, wholeNumber } from './kinds.ts';

/** For the manual, which is generated from this file. */
export const settingDocs = z.registry<{ fallback: string; about: string }>();

function optional<Kind extends z.ZodType>(kind: Kind, about: string, fallback = 'none') {
  const setting = kind.optional();
  settingDocs.add(setting, { fallback, about });
  return setting;
}

function preset<Kind extends z.ZodType>(kind: Kind, fallback: string, about: string) {
  const setting = z
    .string()
    .default(fallback)
    .pipe(kind as z.ZodType<z.output<Kind>, string>);
  settingDocs.add(setting, { fallback: `\`${fallback}\``, about });
  return setting;
}

const text = z.string();
const key = text.regex(/^[!-~]+$/, 'must be ASCII without spaces');
const endpoint = (service: string) => optional(httpUrl, `The whole URL of ${service}`, 'the real service');

const server = {
  HOST: preset(text, '127.0.0.1', 'Address to listen on. One other than loopback needs keys'),
  PORT: preset(wholeNumber(0, 65_535), '3000', 'Port of the API and the web app'),
  FOOTNOTE_API_KEYS: optional(
    listOf(key),
    'Keys that the server accepts, separated by commas. All have the same rights',
  ),
  FOOTNOTE_API_KEY_FILE: optional(text, 'A file with one more key. If it is missing, it is made with a random one'),
  FOOTNOTE_WEBHOOK_SECRET: optional(
    text.regex(
      /^whsec_(?=.{32,88}$)([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?$/,
      'must be whsec_ and the base64 of 24 to 64 bytes',
    ),
    'Signs webhooks',
    'made once and stored: `footnote webhook-secret`',
  ),
  FOOTNOTE_WORKER_PORT: optional(wholeNumber(0, 65_535), 'Port on which a worker serves `/metrics` and its probes'),
  FOOTNOTE_LOG_LEVEL: preset(
    oneOf(['debug', 'info', 'warn', 'error', 'silent']),
    'info',
    'Of `serve`, `api` and `worker`: debug, info, warn, error or silent',
  ),
};

const commandLine = {
  FOOTNOTE_URL: optional(
    httpUrl.refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'must not hold a password: put the key in FOOTNOTE_API_KEY'),
    'The server that commands talk to. Without it, each command runs its own engine',
  ),
  FOOTNOTE_API_KEY: optional(key, "One of that server's keys"),
};

const storage = {
  FOOTNOTE_DATA_DIR: optional(text, 'Holds the SQLite files and folder indexes', "the platform's data folder"),
  REDIS_URL: optional(
    z.url({ protocol: /^rediss?$/, error: 'must be a URL that starts with redis:// or rediss://' }),
    'With `MONGODB_URI`, turns on cluster mode. `rediss://` uses TLS',
  ),
  MONGODB_URI: optional(
    text.regex(/^mongodb(\+srv)?:\/\//, 'must start with mongodb:// or mongodb+srv://'),
    'Any MongoDB connection string. The database is `footnote` unless it names one',
  ),
  FOOTNOTE_CACHE_TTL: preset(
    duration,
    '24h',
    'How long searches, pages and model replies are reused. 0 turns that off',
  ),
  FOOTNOTE_CACHE_SIZE: preset(size, '2GB', 'The most that the cache holds, compressed. Its oldest entries make room'),
  FOOTNOTE_OUTAGE_WAIT: optional(
    duration,
    'How long a session waits out an outage before it fails, or its batch pauses',
    '`1h`; `20s` for `ask`',
  ),
  FOOTNOTE_SHUTDOWN_WAIT: preset(
    duration,
    '5s',
    'How long a stopping server lets steps finish before handing them back',
  ),
};

const model = {
  FOOTNOTE_MODEL: optional(
    text,
    '`none` gives quoted answers',
    "Ollama's `qwen3` or `mistral`, else its first local chat model",
  ),
  FOOTNOTE_CHECK_MODEL: optional(text, 'Another model on the same server, for checking claims', '`FOOTNOTE_MODEL`'),
  FOOTNOTE_MODEL_PROVIDER: preset(oneOf(['ollama', 'openai', 'anthropic']), 'ollama', 'Or `openai`, `anthropic`'),
  OLLAMA_HOST: optional(text, 'As Ollama itself reads it', '`localhost:11434`'),
  OPENAI_BASE_URL: optional(httpUrl, 'Any OpenAI-compatible server', 'OpenAI'),
  OPENAI_API_KEY: optional(text, 'Local servers need none'),
  ANTHROPIC_BASE_URL: optional(httpUrl, 'Another address for the Anthropic API', 'Anthropic'),
  ANTHROPIC_API_KEY: optional(text, 'For the provider `anthropic`'),
  ANTHROPIC_WORKSPACE_ID: optional(key, 'For a key that spans workspaces'),
  FOOTNOTE_EMBED_MODEL: optional(text, 'Adds vector ranking. With the provider `anthropic`, Ollama serves it'),
  FOOTNOTE_MODEL_CONCURRENCY: preset(wholeNumber(1, 1_000), '2', 'Calls in flight for each llm worker'),
  FOOTNOTE_MODEL_CONTEXT: preset(
    wholeNumber(1_024, 2_000_000),
    String(DEFAULT_CONTEXT_TOKENS),
    "Tokens of context. A model's own length lowers it",
  ),
  FOOTNOTE_MODEL_TIMEOUT: preset(
    timeout,
    ms(DEFAULT_FIRST_TOKEN_TIMEOUT_MS),
    'Until the first token, loading included',
  ),
  FOOTNOTE_MODEL_IDLE_TIMEOUT: preset(timeout, ms(DEFAULT_IDLE_TIMEOUT_MS), 'Between tokens'),
};

const search = {
  FOOTNOTE_SEARCH_PROVIDERS: optional(
    listOf(oneOf(providerNames)),
    'In order of preference, separated by commas',
    `\`${providerNames.join(',')}\`, less those without their key or URL`,
  ),
  JINA_API_KEY: optional(text, 'Turns on Jina search, and Jina Reader as the last resort for a page'),
  BRAVE_API_KEY: optional(text, 'Turns on Brave'),
  SERPER_API_KEY: optional(text, "Turns on Serper, which gives Google's results"),
  TAVILY_API_KEY: optional(text, 'Turns on Tavily'),
  SEARXNG_URL: optional(httpUrl, 'Turns on a SearXNG server that has JSON enabled'),
  FOOTNOTE_JINA_SEARCH_URL: endpoint('Jina search'),
  FOOTNOTE_JINA_READER_URL: endpoint('Jina Reader'),
  FOOTNOTE_BRAVE_URL: endpoint("Brave's web search"),
  FOOTNOTE_SERPER_URL: endpoint("Serper's search"),
  FOOTNOTE_TAVILY_URL: endpoint("Tavily's search"),
  FOOTNOTE_DUCKDUCKGO_URL: endpoint("DuckDuckGo's HTML page"),
  FOOTNOTE_WIKIPEDIA_URL: endpoint("Wikipedia's `api.php`"),
  FOOTNOTE_SEARCH_RATE: optional(
    rate,
    'Requests a second for each provider, across all workers',
    "each provider's own",
  ),
  FOOTNOTE_SEARCH_TIMEOUT: optional(timeout, 'For one request to a provider', "each provider's own"),
  FOOTNOTE_THROTTLE_WAIT: preset(
    duration,
    ms(DEFAULT_THROTTLE_WAIT_MS),
    'A throttle up to this long is waited out before falling to the next provider',
  ),
  FOOTNOTE_SEARCH_CONCURRENCY: preset(wholeNumber(1, 1_000), '16', 'Sessions at once for each search worker'),
};

const reading = {
  FOOTNOTE_HOST_RATE: preset(rate, '2', 'Requests a second to one site, across all workers'),
  FOOTNOTE_ALLOW_NETWORKS: optional(
    listOf(text.refine(isNetwork, 'must be CIDR ranges, such as 10.1.0.0/16')),
    'Private ranges that the address guard lets through, separated by commas',
  ),
  FOOTNOTE_CONTACT: optional(
    text,
    'Your e-mail address or URL, sent in the User-Agent. Without one, Wikipedia allows 10 searches a minute',
  ),
  FOOTNOTE_BROWSER_PATH: optional(
    text,
    'Chromium, for pages that need scripts',
    "found on `PATH` or in Playwright's install",
  ),
  FOOTNOTE_PAGE_TIMEOUT: preset(timeout, '10s', 'For one request for a page'),
  FOOTNOTE_FILE_TIMEOUT: preset(timeout, '40s', 'For the whole download of a PDF or Office file'),
  FOOTNOTE_BROWSER_TIMEOUT: preset(timeout, '10s', 'For one page in the browser'),
  FOOTNOTE_PARSE_TIMEOUT: preset(timeout, '30s', 'For parsing one page or file'),
  FOOTNOTE_SCRAPE_DEADLINE: preset(
    timeout,
    '45s',
    'The most time that a site gets for one page, retries included. Time in our own lines does not count',
  ),
  FOOTNOTE_SCRAPE_CONCURRENCY: preset(
    wholeNumber(1, 1_000),
    '128',
    'The most sessions at once for each scrape worker. Those with long pages also wait for memory',
  ),
};

/** Other programs read these in lower case too, and prefer that. */
export const proxySettings = {
  HTTPS_PROXY: optional(text, 'The proxy for https, such as `http://USER:PASSWORD@proxy:3128`', '`HTTP_PROXY`'),
  HTTP_PROXY: optional(text, 'The proxy for plain http'),
  NO_PROXY: optional(text, 'Names, addresses and CIDR ranges to reach directly, separated by commas; or `*`'),
};

export const settingGroups = {
  Model: model,
  Search: search,
  'Reading pages': reading,
  Proxy: proxySettings,
  'Storage and waiting': storage,
  Server: server,
  'Command line': commandLine,
};

export const SettingsSchema = z.object({
  ...model,
  ...search,
  ...reading,
  ...proxySettings,
  ...storage,
  ...server,
  ...commandLine,
  PATH: text.default(''),
});
