// One batch on a good web and on a bad one, with default settings, and single questions asked meanwhile.
// npm run bench -- badWeb [--rows 120] [--only embedded|cluster]
import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { Client } from '@footnote/client';
import type { Session } from '@footnote/contract';
import { company, generateCorpus, type OtherSite, type PageFault, startTestbed } from '@footnote/testbed';
import { type Env, startCluster, startServer } from '../test/support/footnote.ts';
import { cleanUp } from '../test/support/processes.ts';
import { percentile, timed } from './support/measure.ts';
import { companyQuestions } from './support/work.ts';

const { values: options } = parseArgs({
  options: { rows: { type: 'string', default: '120' }, only: { type: 'string' } },
});
const ROWS = Number(options.rows);
const QUESTIONS = Math.ceil(ROWS / 10);
const QUESTION_EVERY_MS = 6_000;
const ORDINARY_SITES = 24;
const DEAD_HOSTS = 2;
const SLOW_MS = 4_000;
/** Slow enough that the model, and not the CPU, sets the pace. */
const MODEL = { slots: 2, callMs: 400 };
/** Answered from a site of its own before the clock starts, so that no process is cold. */
const WARM_UP = 'Who was at the autumn fair?';
const FIELDS = { founded: 'integer', town: 'string' } as const;

/** The same key always gives the same number, from 0 to 1. */
const chance = (key: string) => createHash('sha256').update(key).digest().readUInt32BE() / 2 ** 32;

function faultOf(path: string): PageFault | undefined {
  if (path === '/robots.txt') return;
  const draw = chance(`fault ${path}`);
  return draw < 0.2 ? 403 : draw < 0.26 ? { slowMs: SLOW_MS } : draw < 0.32 ? 'hang' : undefined;
}

const corpus = generateCorpus(ROWS + QUESTIONS);
const indexOf = new Map(corpus.pages.map(({ title }, index) => [title.split(' ')[0], index]));

/** Six results a company, in an order of its own. Two give its values, and the others only speak of it. */
function resultsFor(index: number) {
  const { title, text } = corpus.pages[index] as { title: string; text: string };
  const kinds = ['own', 'register', 'news', 'blog', 'hanging', 'throttling'];
  const results = kinds.map((kind) => ({
    kind,
    id: `${kind}-${index}`,
    title,
    lang: 'en',
    hasValues: kind === 'own' || kind === 'register',
    text: `${kind === 'own' || kind === 'register' ? text : `${title} was at the autumn fair.`}\n\nThis is the ${kind} page.`,
  }));
  const place = ({ id, hasValues }: (typeof results)[number]) => chance(`place ${id}`) * (hasValues ? 0.4 : 1);
  return results.sort((a, b) => place(a) - place(b));
}

const results = corpus.pages.map((_, index) => resultsFor(index));
const siteNumber = (id: string) => Math.floor(chance(`site ${id}`) * ORDINARY_SITES);

function hasHealthyPage(index: number): boolean {
  return (results[index] ?? []).some(({ id, hasValues }) => {
    const fault = faultOf(`/pages/${id}`);
    return (
      hasValues &&
      siteNumber(id) >= DEAD_HOSTS &&
      (fault === undefined || (typeof fault === 'object' && 'slowMs' in fault))
    );
  });
}

async function startWeb(isBad: boolean) {
  const testbed = await startTestbed({
    corpus: { ...corpus, pages: results.flat() },
    latencyMs: { search: 500, web: 300 },
    model: MODEL,
    onSearch: (query, hits) =>
      query === WARM_UP
        ? hits
        : query
            .split(' ')
            .flatMap((word) => results[indexOf.get(word) ?? -1] ?? [])
            .map(({ id, kind, title, text }) => {
              const site = kind === 'hanging' ? hanging : kind === 'throttling' ? throttling : sites[siteNumber(id)];
              return {
                title,
                snippet: `From the ${kind} page: ${text.slice(0, 100)}`,
                url: `${site?.url}/pages/${id}`,
              };
            }),
  });
  const add = (fault: OtherSite['fault']) => testbed.addSite(isBad ? fault : undefined);
  const sites: OtherSite[] = await Promise.all(Array.from({ length: ORDINARY_SITES }, () => add(faultOf)));
  const [hanging, throttling]: [OtherSite, OtherSite] = [await add('hang'), await add(429)];
  if (isBad) await Promise.all(sites.slice(0, DEAD_HOSTS).map((site) => site.stop()));
  // The default rate for each site, and no Jina Reader to rescue pages.
  const env = {
    ...testbed.env,
    FOOTNOTE_HOST_RATE: undefined,
    JINA_API_KEY: undefined,
    FOOTNOTE_SEARCH_PROVIDERS: 'brave',
  };
  return { testbed, env, hanging, throttling };
}

async function askMeanwhile(client: Client) {
  const asked = companyQuestions(QUESTIONS, ROWS).map(async (query, at) => {
    await sleep((at + 0.5) * QUESTION_EVERY_MS);
    const { ms } = await timed(() => client.ask({ query }));
    return { seconds: ms / 1000, isAnswerable: hasHealthyPage(ROWS + at) };
  });
  return Promise.all(asked);
}

async function measure(isBad: boolean, start: (env: Env) => Promise<{ client: Client }>) {
  const { testbed, env, hanging, throttling } = await startWeb(isBad);
  const { client } = await start(env);
  await client.ask({ query: WARM_UP, maxIterations: 1, topK: 3 });
  testbed.resetStats();
  const rows = Array.from({ length: ROWS }, (_, index) => ({ company: company(index).name }));
  const fields = Object.entries(FIELDS)
    .map((field) => field.join(':'))
    .join();
  let batch = await client.batches.create({ rows, template: 'When was {company} founded?', fields });
  const asking = askMeanwhile(client);
  const { ms } = await timed(async () => {
    for await (batch of client.batches.watch(batch.id));
  });
  const busy = testbed.stats.slotBusyMs / (ms * MODEL.slots);
  const questions = await asking;
  const lines = (await (await client.batches.results(batch.id, 'jsonl')).text()).trim().split('\n');
  const sessions: Session[] = lines.map((line) => JSON.parse(line));
  await cleanUp();
  await testbed.close();
  const times = (isAnswerable: boolean) =>
    questions.filter((each) => !isBad || each.isAnswerable === isAnswerable).map(({ seconds }) => seconds);
  const [answerable, hopeless] = [times(true), isBad ? times(false) : []];
  const rate = (ROWS * 3_600_000) / ms;
  const report = [
    `${Math.round(rate)} rows an hour, ${batch.status}, ${batch.counts.failed} failed`,
    `model ${Math.round(100 * busy)}% busy with ${testbed.stats.modelCalls} calls`,
    `a question in ${percentile(answerable, 0.5).toFixed(1)} s, worst ${percentile(answerable, 1).toFixed(1)} s of ${answerable.length}`,
    ...hopeless.map((seconds) => `one with no healthy page in ${seconds.toFixed(1)} s`),
    `${hanging.requests.length} and ${throttling.requests.length} requests to the two popular sites`,
  ];
  return { rate, sessions, report: report.join('; ') };
}

/** One web after the other: two clusters that start together would leave a small machine no CPU for a question. */
async function compare(name: string, start: (env: Env) => Promise<{ client: Client }>): Promise<void> {
  if (options.only && options.only !== name) return;
  const good = await measure(false, start);
  const bad = await measure(true, start);
  const valuesOf = (session?: Session) =>
    Object.keys(FIELDS)
      .map((field) => session?.fields?.[field]?.value ?? null)
      .join();
  const healthy = bad.sessions.flatMap((_, index) => (hasHealthyPage(index) ? index : []));
  const same = healthy.filter((index) => valuesOf(bad.sessions[index]) === valuesOf(good.sessions[index]));
  const answered = good.sessions.filter(({ outcome }) => outcome === 'answered');
  const notFound = bad.sessions.filter(({ fields }) =>
    Object.values(fields ?? {}).some(({ reason }) => reason === 'not_found'),
  );
  console.log(`${name}, good web: ${good.report}; ${answered.length} of ${ROWS} rows answered`);
  console.log(`${name}, bad web: ${bad.report}`);
  console.log(
    `${name}: ${Math.round((100 * bad.rate) / good.rate)}% of the good web's rate; the same values in ${same.length} of the ${healthy.length} rows that a healthy page answers; ${notFound.length} rows say "not found"`,
  );
}

await compare('embedded', startServer);
await compare('cluster', startCluster);
process.exit(0);
