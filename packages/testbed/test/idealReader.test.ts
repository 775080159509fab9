import { expect, test } from '@jest/globals';
import { company, generateCorpus, sampleCorpus } from '../src/companies.ts';
import { createIdealReader } from '../src/idealReader.ts';
import { createSearchIndex } from '../src/searchIndex.ts';

const corpus = sampleCorpus();
const reader = createIdealReader(corpus);
const bridge = corpus.questions.find(({ set }) => set === 'multi');
const [first, second] = bridge.evidence.map(({ quote }) => quote);
const promptWith = (...passages: string[]) => [`Question: ${bridge.question}`, ...passages].join('\n');

test('the reader states nothing that it was not shown whole in a passage', () => {
  const prompt = promptWith(first, `[1] ${second.slice(0, 12)}`, `[2] ${second.slice(12)}`);
  expect(reader.reply(prompt)).toMatchObject({ findings: [], complete: false });
});

test('with one page of two, the reader names the other', () => {
  expect(reader.reply(promptWith('[1] Nothing.', `[7] Intro. ${first}`))).toEqual({
    findings: [{ statement: first, passages: [7] }],
    complete: false,
    nextQueries: [company(0).town],
  });
});

test('with every quote, the reader stops', () => {
  expect(reader.reply(promptWith(`[1] ${first}`, `[2] ${second}`))).toMatchObject({ complete: true, nextQueries: [] });
});

test('a question without an answer is never complete', () => {
  const { question } = corpus.questions.find(({ set }) => set === 'none');
  expect(reader.reply(`${question}\n[1] ${first}`)).toMatchObject({ findings: [], complete: false });
});

test('every made-up quote is in its page', () => {
  const texts = new Map(corpus.pages.map(({ id, text }) => [id, text]));
  for (const { page, quote } of corpus.questions.flatMap(({ evidence }) => evidence)) {
    expect(texts.get(page)).toContain(quote);
  }
});

test("among thousands of generated companies, a question finds its company's page first", () => {
  const { pages, questions } = generateCorpus(3_000);
  expect(new Set(pages.map(({ title }) => title)).size).toBe(3_000);
  const hits = createSearchIndex(pages).search(questions[2_345].question, 5);
  expect(hits).toHaveLength(5);
  expect(hits[0]).toBe(pages[2_345]);
});

test('search finds words in scripts without spaces', () => {
  const pages = ['河流经过城市', '这家公司生产自行车'].map((text) => ({ id: text, title: '', lang: 'zh', text }));
  expect(createSearchIndex(pages).search('哪家公司', 5)).toEqual([pages[1]]);
});

test('an earlier finding after the passages is not taken for the last of them', () => {
  const { findings } = reader.reply(promptWith('[1] Nothing.', '', `A. ${first}`, `[2] ${first}`));
  expect(findings).toEqual([{ statement: first, passages: [2] }]);
});

test('asked to plan, the reader lists the questions that the topic holds', () => {
  const parts = corpus.questions.slice(0, 2).map(({ question }) => question);
  expect(reader.reply(`Question: ${parts.join(' ')}`).nextQueries.toSorted()).toEqual(parts.toSorted());
});

test('a field has a value only once its sentence is shown', () => {
  const values = { type: 'array', items: { properties: { value: {}, passages: { items: {} } } } };
  const schema = { properties: { fields: { properties: { town: values, founded: values } } } };
  const reply = reader.reply(`${corpus.questions[0].question}\n[3] ${first}`, schema);
  expect(reply.fields).toEqual({ town: [{ value: company(0).town, passages: [3] }], founded: [] });
});
